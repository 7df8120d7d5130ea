import { type Clock, LATE, within } from "../ports/clock.ts";
import type { ExitStatus, Pseudoconsole } from "../ports/pseudoconsole.ts";
import type { Query } from "../screen/query.ts";
import { DureError } from "../support/errors.ts";
import { Listeners } from "../support/listeners.ts";
import type { Size } from "../support/size.ts";
import { ActivityTracker } from "./activity.ts";
import { AppInput } from "./app_input.ts";
import { FrameTracker } from "./frame_tracker.ts";
import { InputQueue } from "./input_queue.ts";
import type { MarkSignature } from "./mark_filter.ts";
import { OutputReader } from "./output_reader.ts";
import { PromptTracker } from "./prompt_tracker.ts";
import { ReadingClock } from "./reading_clock.ts";
import type { TerminalRequest, WaitOutcome } from "./request.ts";
import { RequestRun, type RequestTarget } from "./request_run.ts";
import type { ScreenModel } from "./screen_model.ts";
import { onTerminal, TerminalError } from "./terminal_error.ts";
import { compileCondition } from "./wait/monitors.ts";

export const CLOSE_TIMEOUT_MS = 30_000;

export interface TerminalOptions {
  readonly app: Pseudoconsole;
  readonly model: ScreenModel;
  readonly clock: Clock;
  /** Takes the app's queries. By default each gets the model's answer at once. */
  readonly onQuery?: (query: Query) => void;
  /** Gives what to keep of each piece of output. */
  readonly filter?: (chunk: Uint8Array) => Uint8Array;
  /** Trades a few milliseconds of delay in a flood for fewer, larger pieces of output. */
  readonly gathersFloods?: boolean;
  /** What the app's own prompt marks carry. By default, every mark is taken for its own. */
  readonly markSignature?: MarkSignature;
}

/**
 * - `running`: the app takes input.
 * - `draining`: it has ended, and its last output is still to be read.
 * - `exited`: all of that is on the screen.
 * - `stopped`: the terminal has failed or was closed before then.
 */
export type TerminalState = "running" | "draining" | "exited" | "stopped";

/**
 * The engine: one app on a pseudoconsole, with its screen, input, queries and waits. It reads the
 * app without pause, unless its owner holds it.
 */
export class Terminal implements RequestTarget {
  readonly clock: Clock;
  readonly readingClock: ReadingClock;
  readonly model: ScreenModel;
  readonly frames: FrameTracker;
  readonly input: AppInput;
  readonly queue: InputQueue;
  readonly prompts: PromptTracker;
  readonly activity: ActivityTracker;

  /** Each piece of output, before the model has it. */
  readonly output: Listeners<[chunk: Uint8Array]> = new Listeners();
  /** Each query that the model's answer has been sent for. */
  readonly answers: Listeners<[query: Query]> = new Listeners();
  /** Each request as it begins. A listener that throws refuses it. */
  readonly requests: Listeners<[request: TerminalRequest]> = new Listeners();
  /** Each request as it ends, at that very point in the output. */
  readonly outcomes: Listeners<[request: TerminalRequest, outcome: WaitOutcome]> = new Listeners();
  /** Called when it becomes {@link isDisconnected}, as it does if the console host has gone. */
  readonly disconnects: Listeners = new Listeners();
  readonly exits: Listeners = new Listeners();
  readonly failures: Listeners<[error: unknown]> = new Listeners();

  #options: TerminalOptions;
  #reader: OutputReader;
  #state: TerminalState = "running";
  #status: ExitStatus | undefined;
  #failure: unknown;
  #running: Promise<void> | undefined;
  #hasOutputEnded = false;
  #closed: Promise<void> | undefined;

  constructor(options: TerminalOptions) {
    const { app, model, clock, gathersFloods, onQuery = (query) => this.#answer(query) } = options;
    this.#options = options;
    this.clock = clock;
    this.model = model;
    this.readingClock = new ReadingClock(clock);
    this.frames = new FrameTracker(model, this.readingClock);
    this.#reader = new OutputReader(clock, this.readingClock, gathersFloods);
    this.input = new AppInput(app, clock, () => this.#reader.noteInput());
    this.queue = new InputQueue(this);
    this.prompts = new PromptTracker(this, options.markSignature);
    this.activity = new ActivityTracker(this);
    model.queries.add(onQuery);
    app.exited.then(
      (status) => this.#status = status,
      (cause) => this.fail(new TerminalError("exit-record", cause)),
    );
  }

  get state(): TerminalState {
    return this.#state;
  }

  get isRunning(): boolean {
    return this.#state === "running";
  }

  get hasExited(): boolean {
    return this.#state === "exited";
  }

  /** Whether the output has ended although the app has not. */
  get isDisconnected(): boolean {
    return this.isRunning && this.#hasOutputEnded;
  }

  /** Set as soon as the app has ended, which may be before its last output. */
  get status(): ExitStatus | undefined {
    return this.#status;
  }

  /** Starts to read. Until then, the app's first output waits in the pipe. Safe to repeat. */
  start(): void {
    this.#running ??= this.#run().catch((error) => this.fail(error));
  }

  /** Stops reading, and so in the end the app, until disposed. No wait counts that time as quiet. */
  hold(): Disposable {
    return this.readingClock.hold();
  }

  /** Takes `chunk` as output of the app's. */
  show(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    this.output.notify(chunk);
    this.model.write(chunk);
  }

  /** @throws {TerminalError} If the platform refuses. The model has the new size even then. */
  resize(size: Size): void {
    this.model.resize(size);
    if (!this.isRunning) return;
    onTerminal("resize", () => this.#options.app.resize(size));
    const report = this.model.reportsOf("resized");
    if (report) this.input.answer(report);
  }

  /** Calls `read` when the screen holds a whole frame, and gives its result. */
  look<T>(read: () => T): Promise<T> {
    return new Promise((resolve) => this.frames.whenWhole(() => resolve(Promise.try(read))));
  }

  /**
   * Types, then waits. The model must be ready. Requests may overlap, and are typed in turn.
   *
   * @param read Called at the very point in the output where the request ends. It gives the result.
   * @throws {UsageError} For a regex that cannot be run, with nothing typed, or that is too slow.
   * @throws {TerminalError} If the pseudoconsole fails.
   */
  async perform<T>(request: TerminalRequest, read: (outcome: WaitOutcome) => T): Promise<T> {
    const compiled = (request.until ?? []).map((each) => compileCondition(each, this.clock));
    // Without a regex nothing is awaited, so no output slips in between a caller's look and this.
    const conditions = compiled.some((each) => each instanceof Promise)
      ? await Promise.all(compiled)
      : compiled as Awaited<typeof compiled[number]>[];
    request.signal?.throwIfAborted();
    if (this.#state === "stopped") throw this.#failure;
    this.requests.notify(request);
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const onEnd = (outcome: WaitOutcome) =>
      resolve(Promise.try(() => (this.outcomes.notify(request, outcome), read(outcome))));
    new RequestRun(this, request, conditions, { onEnd, onFailure: reject }).start();
    return await promise;
  }

  /** Ends the app's process tree. Its last output and its exit follow as usual. */
  hangUp(): Promise<void> {
    return this.#options.app.hangUp().catch((cause) =>
      this.fail(new TerminalError("close", cause))
    );
  }

  /** Stops reading for good, and fails every request, open or later, with `error`. */
  fail(error: unknown): void {
    if (this.#state === "stopped") return;
    this.#state = "stopped";
    this.#failure = error;
    this.#reader.stop();
    this.failures.notify(error);
    this.frames[Symbol.dispose]();
  }

  /**
   * Ends the app's tree and frees the pseudoconsole, without reading any more. The screen stays.
   *
   * @throws {TerminalError} If that cannot be done. A later call tries again.
   */
  close(): Promise<void> {
    if (!this.hasExited) this.fail(new DureError("The terminal was closed"));
    return this.#closed ??= this.#close().catch((cause) => {
      this.#closed = undefined;
      throw new TerminalError("close", cause);
    });
  }

  async #close(): Promise<void> {
    const { app } = this.#options;
    if (await within(this.clock, CLOSE_TIMEOUT_MS, app.close()) === LATE) {
      throw new Error(`it was still in use after ${CLOSE_TIMEOUT_MS / 1000} s`);
    }
    // A binding may report the exit a moment after it has closed.
    if (!this.#status) await within(this.clock, CLOSE_TIMEOUT_MS, app.exited.catch(() => {}));
  }

  /** In order: the app ends, its tree and console follow, its output is read, and then it has exited. */
  async #run(): Promise<void> {
    const { app, filter = (chunk) => chunk } = this.#options;
    const reading = this.#reader.run(app, (chunk) => this.show(filter(chunk))).then(() => {
      this.#hasOutputEnded = true;
      if (this.isRunning) this.disconnects.notify();
    });
    const ending = app.exited.then(() => {
      if (!this.isRunning) return;
      this.#state = "draining";
      return this.hangUp();
    });
    await Promise.all([reading, ending]);
    await this.model.ready();
    if (this.#state !== "draining") return;
    this.frames[Symbol.dispose]();
    this.#state = "exited";
    this.exits.notify();
  }

  #answer(query: Query): void {
    if (query.answer === undefined || this.#state === "stopped") return;
    if (this.input.answer(query.answer)) this.answers.notify(query);
  }
}
