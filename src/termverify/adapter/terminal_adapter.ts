import { type Clock, LATE, systemClock, within } from "../../ports/clock.ts";
import type { Screen } from "../../screen/screen.ts";
import { onAbort } from "../../support/abort.ts";
import { DureError, UsageError } from "../../support/errors.ts";
import type { Size } from "../../support/size.ts";
import { parseUntil } from "../../terminal/condition.ts";
import type { TerminalRequest } from "../../terminal/request.ts";
import { Terminal } from "../../terminal/terminal.ts";
import { onTerminal } from "../../terminal/terminal_error.ts";
import { compileCondition, type Condition } from "../../terminal/wait/monitors.ts";
import type { RunConfig, Transcript } from "../transcript/record.ts";
import { negotiate, spawnOverlay } from "./constraints.ts";
import { describeSubject, runConfig } from "./defaults.ts";
import { EpochLog, type EpochOutput } from "./epoch_log.ts";
import { Epochs } from "./epochs.ts";
import { Failure, failureOf, missingExitStatus } from "./failure.ts";
import { proveSize, refuseSize, type SizeChange } from "./geometry.ts";
import { encodeFixedInput, entryOf, type Input, parseInput, textEntry } from "./input.ts";
import { DEFAULT_MARKER_PREFIX } from "./marker.ts";
import { openModel } from "./open_model.ts";
import { type AdapterOptions, checkOptions, type RunOptions } from "./options.ts";
import { forcedStop, type Outcome, RunRecorder } from "./run_recorder.ts";

/** How one step went. */
export interface StepResult {
  /** Whether what the step waited for came about. If not, there is an outcome. */
  readonly ready: boolean;
  /** Set if the run is over. */
  readonly outcome?: Outcome;
}

/**
 * Drives one app on a terminal of its own, an input at a time, and records a
 * `termverify.transcript/v1`.
 *
 * What goes wrong with the app is an outcome. A mistake of the caller's throws a
 * {@link UsageError}, records nothing and leaves the run as it was.
 *
 * @example
 * ```ts
 * import { assert } from "@std/assert";
 * import { createAdapter } from "@dure/dure";
 *
 * const command = ["my-tui", "--demo"];
 * await using app = createAdapter({ command, mode: "unmodified", root: ".", deadlineMs: 10_000 });
 * assert((await app.start({ until: { text: "Name:" } })).ready);
 * assert((await app.send({ key: "Enter" }, { text: "Saved" })).ready);
 * console.log(app.screen?.text());
 * ```
 */
export class TerminalAdapter implements AsyncDisposable {
  #options: AdapterOptions;
  #clock: Clock;
  #recorder: RunRecorder | undefined;
  #screen: Screen | undefined;
  /** Present once the app has been started. */
  #live: { terminal: Terminal; epochs: Epochs; log: EpochLog } | undefined;
  #step: Promise<StepResult> | undefined;
  #deadline = 0;
  /** Aborted with the failure that ends the run. It also ends any size probe. */
  #ending = new AbortController();

  /** @throws {UsageError} If an option is missing or unsound. */
  constructor(options: AdapterOptions) {
    checkOptions(options);
    this.#options = options;
    this.#clock = options.clock ?? systemClock;
  }

  /** The screen as the last step left it, even after the run. Absent if the run never got one. */
  get screen(): Screen | undefined {
    return this.#screen;
  }

  /** Set once the run is over. */
  get outcome(): Outcome | undefined {
    return this.#recorder?.outcome;
  }

  /** The records so far. There are none if the run is not recorded. */
  get records(): Transcript {
    return this.#recorder?.recorded ? this.#recorder.recorder.records : [];
  }

  /**
   * The transcript as a file. It holds all that was typed and shown.
   *
   * @throws {UsageError} If the run is not recorded, or not over.
   */
  serialize(): Uint8Array {
    if (this.#recorder?.recorded && this.outcome) return this.#recorder.recorder.serialize();
    throw new UsageError("There is no transcript yet\nRecord the run, and let it end or stop it");
  }

  /** Negotiates the constraints, starts the app and waits until it is ready. */
  start(options: RunOptions = {}): Promise<StepResult> {
    return this.#exclusively(options.until, (until) => {
      if (this.#recorder) throw new UsageError("The run has already started\nMake a new adapter");
      const { config = runConfig(), runId = "run", subject = describeSubject() } = options;
      this.#recorder = new RunRecorder(runId, { config, subject }, this.#options.record ?? true);
      return () => this.#start(runId, config, until);
    });
  }

  /**
   * Carries out one input, and waits for the marker and for `until`, whichever of them apply. Text
   * that was on the screen before the input, and the input's own echo, do not meet a wait condition.
   */
  send(input: Input, condition?: Condition): Promise<StepResult> {
    return this.#exclusively(condition, (until) => {
      const recorder = this.#openRun();
      const parsed = parseInput(input);
      const fixed = this.#options.mode !== "unmodified";
      const entry = entryOf(parsed, { time: recorder.time, modes: this.#screen!.modes, fixed });
      return async () => {
        recorder.input(entry);
        if ("resize" in parsed) await this.#inTime(this.#prove(parsed.resize, "resize"));
        const inputs = "advanceMs" in parsed ? [] : [parsed];
        if (fixed && "key" in parsed) encodeFixedInput(parsed, this.#screen!.modes);
        return await this.#epoch({ inputs, until, onlyNew: true }, true);
      };
    });
  }

  /**
   * Waits for `until`, which may hold already, and sends nothing. Each observation follows an input,
   * so this is recorded as the input of no text.
   */
  waitFor(condition: Condition): Promise<StepResult> {
    return this.#exclusively(condition, (until) => {
      const recorder = this.#openRun();
      return () => {
        recorder.input(textEntry("", recorder.time));
        return this.#epoch({ until }, false);
      };
    });
  }

  /** Ends the app and its process tree, without reading any more of its output. */
  stop(): Promise<StepResult> {
    return this.#exclusively(undefined, () => {
      this.#openRun().stop();
      return () => this.#finish(forcedStop(), true);
    });
  }

  /** Ends the run if it is open: a step that is under way fails, and an idle run is stopped. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#interrupt(new Failure("The adapter was disposed of", { during: "read" }));
    await this.#step?.catch(() => {});
    if (this.#recorder && !this.outcome) await this.stop();
  }

  /**
   * Runs one step. What `prepare` throws is the caller's mistake and changes nothing. What the work
   * that it gives throws ends the run.
   */
  async #exclusively(
    condition: Condition | undefined,
    prepare: (until: Condition[]) => () => Promise<StepResult>,
  ): Promise<StepResult> {
    if (this.#step) throw new UsageError("Another step is under way\nAwait it first");
    const until = condition === undefined
      ? []
      : [typeof condition === "function" ? condition : parseUntil(condition)];
    const step = async () => {
      const compiled = until[0] && compileCondition(until[0], this.#clock);
      if (compiled instanceof Promise) await compiled;
      const work = prepare(until);
      this.#deadline = this.#clock.now() + this.#options.deadlineMs;
      return await Promise.try(work).catch((error) => this.#fail(error));
    };
    try {
      return await (this.#step = step());
    } finally {
      this.#step = undefined;
    }
  }

  #openRun(): RunRecorder {
    if (!this.#recorder) throw new UsageError("The run has not started\nCall start() first");
    if (this.outcome) throw new UsageError("The run is over\nLook at each step's outcome");
    return this.#recorder;
  }

  async #start(runId: string, config: RunConfig, until: Condition[]): Promise<StepResult> {
    const { constraints: ports = {}, variables = {}, hasTerminal = () => true } = this.#options;
    const recorder = this.#recorder!;
    const accept = recorder.applied.bind(recorder);
    const agreed = negotiate({ runId, config, ports, hasTerminal, accept });
    if (!Array.isArray(agreed)) return { ready: false, outcome: recorder.unsupported(agreed) };
    const overlay = spawnOverlay(agreed, variables);
    const size = { columns: config.terminal.columns, rows: config.terminal.rows };
    // The proof costs a process start, so it runs beside all that follows.
    const proof = this.#prove(size, "spawn");
    const interrupt = (error: unknown) => this.#interrupt(error);
    const { model, watch } = await openModel(size, this.#options, interrupt);
    recorder.capture(this.#screen = model.screen);

    this.#ending.signal.throwIfAborted();
    const { binding, command, mode, markerPrefix = DEFAULT_MARKER_PREFIX } = this.#options;
    const app = onTerminal("spawn", () => binding.spawn({ command, size, ...overlay }));
    const terminal = new Terminal({ app, model, clock: this.#clock });
    this.#live = {
      terminal,
      log: new EpochLog(terminal, recorder.recorded),
      epochs: new Epochs(terminal, model.screen, mode === "unmodified" ? undefined : markerPrefix),
    };
    watch(terminal);
    terminal.start();
    return await this.#epoch({ until }, true, proof);
  }

  /** Refuses a size, or sets about proving it. A proof that fails ends the run. */
  #prove(size: Size, change: SizeChange): Promise<void> | undefined {
    const { geometry, record = true } = this.#options;
    refuseSize(size, change, record);
    return geometry &&
      proveSize(geometry, size, change, this.#ending.signal).catch((each) => this.#interrupt(each));
  }

  /** Waits for a proof, within what is left of the step's time. */
  async #inTime(proof: Promise<void> | undefined): Promise<void> {
    if (!proof) return;
    const { signal } = this.#ending;
    const { promise, resolve } = Promise.withResolvers<void>();
    using _abort = onAbort(signal, () => resolve());
    const result = await within(this.#clock, this.#timeLeft, Promise.race([proof, promise]));
    signal.throwIfAborted();
    if (result === LATE) throw this.#live!.log.late(this.#options.deadlineMs, "probe");
  }

  get #timeLeft(): number {
    return Math.max(this.#deadline - this.#clock.now(), 0);
  }

  async #epoch(
    request: TerminalRequest,
    withMarker: boolean,
    proof?: Promise<void>,
  ): Promise<StepResult> {
    const { terminal, epochs, log } = this.#live!;
    const outcome = await epochs.perform({ ...request, timeoutMs: this.#timeLeft }, withMarker);
    if (outcome.kind === "timeout") {
      if (terminal.isDisconnected) throw missingExitStatus();
      throw log.late(this.#options.deadlineMs, outcome.typed === undefined ? "read" : "write");
    }
    if (proof) await this.#inTime(proof);
    if (terminal.hasExited) return await this.#finish(log.epoch!, outcome.kind === "met");
    this.#recorder!.capture(this.#screen!);
    this.#recorder!.ready(log.epoch!);
    log.endEpoch();
    return { ready: true };
  }

  async #finish(epoch: EpochOutput, ready: boolean): Promise<StepResult> {
    const { terminal } = this.#live!;
    this.#ending.abort();
    await terminal.close();
    this.#recorder!.capture(this.#screen!);
    return { ready, outcome: this.#recorder!.finished(epoch, terminal.status) };
  }

  /** Fails the step that is waiting, or else the next one. */
  #interrupt(error: unknown): void {
    this.#ending.abort(error);
    this.#live?.terminal.fail(error);
  }

  /** Ends the run. What the caller's own callback threw is then thrown on. */
  async #fail(error: unknown): Promise<StepResult> {
    const { terminal, log } = this.#live ?? {};
    // Taken before the close: a status that we cause says nothing about the app.
    const [epoch, status] = [log?.epoch, terminal?.status];
    const failure = failureOf(error);
    this.#ending.abort();
    const isStuck = failure.details.during === "close" ||
      await terminal?.close().then(() => false, () => true);
    const outcome = this.#recorder!.failed(failure, epoch, status, isStuck);
    if (!(error instanceof DureError)) throw error;
    return { ready: false, outcome };
  }
}
