import type { Clock } from "../ports/clock.ts";
import { onAbort } from "../support/abort.ts";
import type { Listeners } from "../support/listeners.ts";
import type { ActivityTracker } from "./activity.ts";
import type { AppInput } from "./app_input.ts";
import type { FrameTracker } from "./frame_tracker.ts";
import type { InputQueue, Typing } from "./input_queue.ts";
import type { PromptTracker } from "./prompt_tracker.ts";
import type { TerminalRequest, WaitOutcome } from "./request.ts";
import type { ScreenModel } from "./screen_model.ts";
import { TerminalError } from "./terminal_error.ts";
import type { Monitor, MonitorContext } from "./wait/monitor.ts";
import type { CompiledCondition } from "./wait/monitors.ts";
import type { SentText } from "./wait/new_text.ts";
import { monitorStillness } from "./wait/stillness.ts";

/** What a request needs of its terminal. */
export interface RequestTarget {
  readonly clock: Clock;
  readonly readingClock: Clock;
  readonly model: ScreenModel;
  readonly frames: FrameTracker;
  readonly input: AppInput;
  readonly queue: InputQueue;
  readonly prompts: PromptTracker;
  readonly activity: ActivityTracker;
  /** Whether the app is still there to take input. */
  readonly isRunning: boolean;
  /** Whether it has ended, and all of its output is on the screen. */
  readonly hasExited: boolean;
  readonly exits: Listeners;
  readonly failures: Listeners<[error: unknown]>;
}

export interface RequestHandlers {
  /** Called at the very point in the output where the request ended. */
  onEnd(outcome: WaitOutcome): void;
  onFailure(error: unknown): void;
}

/** One request from its first input to its outcome. Exactly one of its handlers is called, once. */
export class RequestRun {
  #target: RequestTarget;
  #request: TerminalRequest;
  #conditions: readonly (CompiledCondition | undefined)[];
  #handlers: RequestHandlers;
  #scope = new DisposableStack();
  /** `refused` says that the app had ended before it could take the inputs. */
  #stage: "typing" | "waiting" | "refused" = "typing";
  #typing: Typing | undefined;
  #sent: SentText | undefined;
  /** At the index of each condition, once it is being followed. */
  #monitors: (Monitor | undefined)[] = [];
  #stillness: Monitor | undefined;
  #deadline = Infinity;

  /** @param conditions Those of the request, compiled. */
  constructor(
    target: RequestTarget,
    request: TerminalRequest,
    conditions: readonly (CompiledCondition | undefined)[],
    handlers: RequestHandlers,
  ) {
    this.#target = target;
    this.#request = request;
    this.#conditions = conditions;
    this.#handlers = handlers;
  }

  start(): void {
    const { clock, model, frames, exits, failures } = this.#target;
    const { inputs = [], timeoutMs, signal, gate, onlyNew } = this.#request;
    const scope = this.#scope;
    scope.use(onAbort(signal, () => this.#fail(signal!.reason)));
    scope.use(failures.add((error) => this.#fail(error)));
    if (this.#conditions.some(Boolean)) scope.use(model.failures.add((error) => this.#fail(error)));
    scope.use(exits.add(() => this.#attempt(() => this.#onExit())));
    scope.use(frames.changes.add(() => this.#attempt(() => this.#onOutput(true))));
    if (gate) scope.use(model.changes.add(() => this.#attempt(() => this.#onOutput(false))));
    if (timeoutMs !== undefined) {
      this.#deadline = clock.now() + timeoutMs;
      scope.use(clock.after(timeoutMs, () => this.#timeOut()));
    }

    this.#attempt(() => {
      if (inputs.length > 0) return this.#type();
      if (onlyNew) this.#sent = { text: "", line: this.#target.queue.lastLine };
      const begin = () => this.#beginToWait(["answer", "last input", "typed"]);
      if (this.#conditions.some(Boolean)) frames.whenWhole(() => this.#attempt(begin));
      else begin();
    });
    if (this.#target.hasExited) this.#attempt(() => this.#onExit());
  }

  #type(): void {
    if (!this.#target.isRunning) return void (this.#stage = "refused");
    const { inputs = [], encode } = this.#request;
    const beforeAnswer = (sent: SentText) => {
      this.#sent = sent;
      this.#startMonitors(["answer"]);
    };
    const readsText = this.#conditions.some((each) => each && each.starts !== "typed");
    this.#typing = {
      ...{ inputs, encode, scope: this.#scope, typed: 0 },
      beforeAnswer: readsText ? beforeAnswer : undefined,
      beforeLast: () => this.#startMonitors(["last input"]),
    };
    this.#target.queue.type(this.#typing).then(
      () => this.#attempt(() => this.#beginToWait(["typed"])),
      (error) => {
        // Input for an app that is ending is lost on any terminal. Its exit is what to report.
        const isEnding = !this.#target.isRunning || this.#indexOf("exit") >= 0;
        if (error instanceof TerminalError && isEnding) this.#stage = "refused";
        else this.#fail(error);
      },
    );
  }

  #beginToWait(starts: CompiledCondition["starts"][]): void {
    const { settleMs } = this.#request;
    if (settleMs) this.#stillness = monitorStillness(this.#context, settleMs);
    this.#startMonitors(starts);
    if (!this.#target.frames.isOpen) this.#stillness?.check();
    this.#stage = "waiting";
    this.#decide();
  }

  #startMonitors(starts: CompiledCondition["starts"][]): void {
    const { queue: { lastLine }, input, frames, prompts, activity } = this.#target;
    const inputState = () => input.state();
    const history = { sent: this.#sent, lastLine, prompts, activity, inputState };
    for (const [index, condition] of this.#conditions.entries()) {
      if (!condition || !starts.includes(condition.starts)) continue;
      const monitor = this.#monitors[index] = condition.monitor(this.#context, history);
      if (!frames.isOpen) monitor.check();
    }
  }

  get #context(): MonitorContext {
    const { model, readingClock: clock, frames } = this.#target;
    return {
      ...{ screen: model.screen, clock, frames, scope: this.#scope },
      attempt: (step) => this.#attempt(step),
      // Within a write, the next whole frame decides: the screen that is reported has to be one.
      onMet: () => model.isWriting || this.#decide(),
    };
  }

  #onOutput(isWholeFrame: boolean): void {
    // A flood can keep the timer from firing.
    if (this.#target.clock.now() >= this.#deadline) return this.#timeOut();
    if (isWholeFrame) {
      // First, or a condition would be judged by the stillness of the screen before this one.
      this.#stillness?.check();
      for (const monitor of this.#monitors) if (!this.#scope.disposed) monitor?.check();
    }
    this.#decide();
  }

  #decide(): void {
    const { model, frames } = this.#target;
    const { gate } = this.#request;
    if (this.#stage !== "waiting" || this.#scope.disposed) return;
    if (this.#stillness?.holds === false) return;
    const index = this.#monitors.findIndex((each) => this.#stillness ? each?.holds : each?.hasHeld);
    if (index < 0 && this.#conditions.length > 0) return;
    if (gate ? model.isWriting || !gate() : frames.isOpen && index >= 0) return;
    this.#end(index < 0 ? { kind: "met" } : { kind: "met", index });
  }

  /** The screen will never change again, so whatever only needed time now holds. */
  #onExit(): void {
    const { settleMs, gate } = this.#request;
    const held = this.#stage === "refused"
      ? -1
      : this.#monitors.findIndex((each, index) =>
        each && !this.#is(index, "idleMs") &&
        (each.holds || each.holdsAtExit() || (each.hasHeld && !settleMs))
      );
    const candidates = [
      held >= 0 && (gate?.() ?? true) ? held : -1,
      this.#indexOf("exit"),
      this.#stage === "waiting" ? this.#indexOf("idleMs") : -1,
    ];
    const index = candidates.find((each) => each >= 0);
    const tookInput = this.#stage === "waiting";
    this.#end(index === undefined ? { kind: "exited", tookInput } : { kind: "met", index });
  }

  #timeOut(): void {
    if (this.#scope.disposed) return;
    const typed = this.#stage === "typing" ? this.#typing?.typed : undefined;
    this.#scope.dispose();
    this.#target.frames.whenWhole(() => this.#handlers.onEnd({ kind: "timeout", typed }));
  }

  #is(index: number, kind: "exit" | "idleMs"): boolean {
    return kind in this.#request.until![index];
  }

  #indexOf(kind: "exit" | "idleMs"): number {
    return this.#conditions.findIndex((_, index) => this.#is(index, kind));
  }

  #attempt(step: () => void): void {
    try {
      if (!this.#scope.disposed) step();
    } catch (error) {
      this.#fail(error);
    }
  }

  #end(outcome: WaitOutcome): void {
    this.#scope.dispose();
    this.#handlers.onEnd(outcome);
  }

  #fail(error: unknown): void {
    if (this.#scope.disposed) return;
    this.#scope.dispose();
    this.#handlers.onFailure(error);
  }
}
