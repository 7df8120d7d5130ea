import { isKey } from "../../keys/chord.ts";
import type { Clock } from "../../ports/clock.ts";
import { renderAnsi } from "../../screen/render/ansi.ts";
import { renderSvg } from "../../screen/render/svg.ts";
import { DureError, TimeoutError, UsageError } from "../../support/errors.ts";
import type { AppInput } from "../../terminal/app_input.ts";
import { InputQueue, type TypingHooks } from "../../terminal/input_queue.ts";
import type { ScreenModel } from "../../terminal/screen_model.ts";
import { describeUntil, type Until } from "../../terminal/wait/until.ts";
import { CONFIRM_MS, createWatcher, type Watcher } from "../../terminal/wait/watcher.ts";
import type { Message, PeekFormat } from "../protocol/messages.ts";

export type Answer = Omit<Message<"done">, "type" | "request">;

/** Each cell becomes an object, and a supervisor that ran out of heap would take its app along. */
export const MAX_PEEKED_CELLS = 5_000_000;

/** What a driver needs of its session. */
export interface Driven {
  readonly id: number;
  readonly clock: Clock;
  readonly mirror: ScreenModel;
  readonly input: AppInput;
  /** Set once the app has ended and all of its output is in the model. */
  readonly exitCode: number | undefined;
  /** Calls `listener` then, or at once if that time has passed. */
  onExit(listener: (code: number) => void): Disposable;
}

/** Carries out what scripts ask of a session: type, wait, look. The model must be ready. */
export class Driver {
  #session: Driven;
  #typist: InputQueue;

  constructor(session: Driven) {
    this.#session = session;
    this.#typist = new InputQueue(session.clock, session.mirror, session.input);
  }

  peek(format: PeekFormat, history: boolean): string {
    const { screen } = this.#session.mirror;
    if (format === "text") return screen.text({ history });
    if (history && screen.historyRows * screen.size.columns > MAX_PEEKED_CELLS) {
      throw new UsageError(
        `The history has over ${MAX_PEEKED_CELLS} cells, which is too many for ${format}\n` +
          "Ask for it as text, or for the screen alone",
      );
    }
    const render = { ansi: renderAnsi, svg: renderSvg, json: JSON.stringify }[format];
    return render(screen.frame({ history }));
  }

  /**
   * Types, then waits.
   *
   * @param scope Holds what the request listens to. Disposing of it withdraws the request.
   */
  drive(request: Message<"drive">, scope: DisposableStack): Promise<Answer> {
    const { until, timeoutMs } = request;
    const outcome = Promise.withResolvers<Answer>();
    if (timeoutMs !== undefined) {
      scope.use(this.#session.clock.after(timeoutMs, () => {
        const what = until ? describeUntil(until) : "the app to take the input";
        const message = `Timed out after ${timeoutMs / 1000} s waiting for ${what}`;
        outcome.reject(new TimeoutError(message, this.#session.mirror.text()));
      }));
    }
    this.#typeAndWait(request, scope).then(outcome.resolve, outcome.reject);
    return outcome.promise;
  }

  async #typeAndWait(request: Message<"drive">, scope: DisposableStack): Promise<Answer> {
    const { text, keys, until, print } = request;
    if (!keys.every(isKey)) throw new UsageError("A key in the request is not known");
    const hasInput = text !== "" || keys.length > 0;
    const { id, exitCode, mirror } = this.#session;

    if (until && "exit" in until) {
      // An app that ends before it has read everything has still done what was waited for.
      if (hasInput && exitCode === undefined) this.#type(request, scope).catch(() => {});
      const code = await new Promise<number>((resolve) => scope.use(this.#session.onExit(resolve)));
      return { exitCode: code, screen: print ? mirror.text({ history: true }) : undefined };
    }
    if (hasInput && exitCode !== undefined) throw appEnded(id, exitCode, "so it takes no input");
    if (!until) return await this.#type(request, scope).then(() => ({}));

    const met = Promise.withResolvers<Answer | DureError>();
    const watch = () => this.#watch(until, request, scope, met.resolve);
    if (hasInput) await this.#typeWatched(until, request, scope, watch);
    else await watch();
    const result = await met.promise;
    if (result instanceof DureError) throw result;
    return result;
  }

  #type(
    request: Message<"drive">,
    scope: DisposableStack,
    beforeStroke: TypingHooks["beforeStroke"] = async () => {},
  ): Promise<void> {
    return this.#typist.type(request, { scope, beforeStroke });
  }

  /**
   * Text is looked for from the first stroke on. But silence, or the absence of text, means nothing
   * until the last: it would be found in the pause before Enter.
   */
  #typeWatched(
    until: Until,
    request: Message<"drive">,
    scope: DisposableStack,
    watch: () => Promise<Watcher>,
  ): Promise<void> {
    const fromFirst = "text" in until || "regex" in until;
    let typing: Disposable | undefined;
    return this.#type(request, scope, async (index, isLast) => {
      typing?.[Symbol.dispose]();
      if (fromFirst ? index > 0 : !isLast) return;
      const watcher = await watch();
      // What a line editor previews while the text is being typed is not yet the app's answer.
      if (request.text !== "" && !isLast) typing = watcher.typing();
    });
  }

  async #watch(
    until: Until,
    { text, keys, print }: Message<"drive">,
    scope: DisposableStack,
    settle: (result: Answer | DureError) => void,
  ): Promise<Watcher> {
    const { id, clock, mirror } = this.#session;
    const afterInput = text !== "" || keys.length > 0 ? { echo: text } : undefined;
    const watcher = await createWatcher(mirror.screen, until, { clock, afterInput });
    if (scope.disposed) {
      watcher[Symbol.dispose]();
      throw withdrawn();
    }
    const succeed = () => settle({ screen: print ? mirror.text() : undefined });
    scope.use(watcher).met.then(succeed);
    watcher.failed.then(settle);
    scope.use(mirror.failures.add(settle));
    scope.use(mirror.changes.add(() => watcher.check()));
    watcher.check();
    scope.use(this.#session.onExit((code) => {
      if ("idleMs" in until) return succeed();
      // The app's last output may be waiting out the time that confirms it.
      const error = appEnded(id, code, `while waiting for ${describeUntil(until)}`);
      scope.use(clock.after(2 * CONFIRM_MS, () => settle(error)));
    }));
    return watcher;
  }
}

export function withdrawn(): DureError {
  return new DureError("The request was withdrawn");
}

function appEnded(id: number, code: number, circumstance: string): DureError {
  return new DureError(
    `The app has exited with status ${code}, ${circumstance}\n` +
      `See its last output with "dure peek ${id}", or collect it with "dure wait ${id} --until-exit"`,
  );
}
