import type { Screen } from "../../screen/screen.ts";
import { messageOf, UsageError } from "../../support/errors.ts";
import { checkUntil } from "../../terminal/wait/until.ts";
import type { Payloads, Transcript } from "../transcript/record.ts";
import { negotiate, portFailure, spawnOverlay } from "./constraints.ts";
import { describeSubject, runConfig } from "./defaults.ts";
import { Failure, missingExitStatus } from "./failure.ts";
import type { Condition, Goal } from "./goal.ts";
import { actionOf, type Input, type InputEffect, textAction } from "./input.ts";
import { type AdapterOptions, checkOptions, type RunOptions } from "./options.ts";
import { type EpochOutput, exitOf, type Outcome, RunRecorder } from "./run_recorder.ts";
import { Terminal } from "./terminal.ts";

/** How one step went. */
export interface StepResult {
  /** Whether what the step waited for came about. If not, there is an outcome. */
  readonly ready: boolean;
  /** Set if the run is over. */
  readonly outcome?: Outcome;
}

const FORCED_STOP: EpochOutput = {
  diagnostics: [{ code: "forced-termination", message: "The app and its process tree were ended" }],
  output: "",
};

/**
 * Drives one app on a terminal of its own, an input at a time, and records a
 * `termverify.transcript/v1`.
 *
 * What goes wrong with the app is an outcome. A mistake of the caller's throws a
 * {@link UsageError}, records nothing and leaves the run as it was.
 *
 * @example
 * ```ts ignore
 * await using app = createAdapter({ command: ["less", "a.txt"], mode: "unmodified", deadlineMs: 5000 });
 * await app.start({ until: { text: "a.txt" } });
 * await app.send({ key: "End" }, { text: "(END)" });
 * console.log(app.screen?.text());
 * ```
 */
export class TerminalAdapter implements AsyncDisposable {
  #options: AdapterOptions;
  #terminal: Terminal;
  #evidence: RunRecorder | undefined;
  #step: Promise<StepResult> | undefined;
  #everReady = false;
  #outcome: Outcome | undefined;

  /** @throws {UsageError} If an option is missing or unsound. */
  constructor(options: AdapterOptions) {
    checkOptions(options);
    this.#options = options;
    this.#terminal = new Terminal(options);
  }

  /** The screen as the last step left it, even after the run. Absent if the run never got one. */
  get screen(): Screen | undefined {
    return this.#terminal.screen;
  }

  /** Set once the run is over. */
  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** The records so far. There are none if the run is not recorded. */
  get records(): Transcript {
    return this.#evidence?.recorded ? this.#evidence.recorder.records : [];
  }

  /**
   * The transcript as a file. It holds all that was typed and shown.
   *
   * @throws {UsageError} If the run is not recorded, or not over.
   */
  serialize(): Uint8Array {
    if (this.#evidence?.recorded && this.#outcome) return this.#evidence.recorder.serialize();
    throw new UsageError("There is no transcript yet\nRecord the run, and let it end or stop it");
  }

  /** Negotiates the constraints, starts the app and waits until it is ready. */
  start(options: RunOptions = {}): Promise<StepResult> {
    return this.#exclusively(() => {
      if (this.#evidence) throw new UsageError("The run has already started\nMake a new adapter");
      return this.#start(options);
    });
  }

  /**
   * Carries out one input, and waits for the marker and for `until`, whichever of them apply. Text
   * that was on the screen before the input, and the input's own echo, do not meet a wait condition.
   */
  send(input: Input, until?: Condition): Promise<StepResult> {
    return this.#exclusively(() => {
      const { time } = this.#openRun();
      const fixed = this.#options.mode !== "unmodified";
      const action = actionOf(input, { time, modes: this.screen!.modes, fixed });
      const echo = "text" in input ? input.text : "paste" in input ? input.paste : "";
      return this.#epoch(action, this.#terminal.goal(until, true), echo);
    });
  }

  /**
   * Waits for `until`, which may hold already, and sends nothing. Each observation follows an input,
   * so this is recorded as the input of no text.
   */
  waitFor(until: Condition): Promise<StepResult> {
    return this.#exclusively(() => {
      const action = textAction("", this.#openRun().time);
      return this.#epoch(action, this.#terminal.goal(until, false));
    });
  }

  /** Ends the app and its process tree, without reading any more of its output. */
  stop(): Promise<StepResult> {
    return this.#exclusively(() => {
      this.#openRun().stop();
      return this.#finish(FORCED_STOP, true).catch((error) => this.#fail(error));
    });
  }

  /** Ends the run if it is open: a step that is under way fails, and an idle run is stopped. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#terminal.interrupt(new Failure("The adapter was disposed of", { during: "read" }));
    await this.#step?.catch(() => {});
    if (this.#evidence && !this.#outcome) await this.stop();
  }

  async #exclusively(step: () => Promise<StepResult>): Promise<StepResult> {
    if (this.#step) throw new UsageError("Another step is under way\nAwait it first");
    try {
      return await (this.#step = step());
    } finally {
      this.#step = undefined;
    }
  }

  #openRun(): RunRecorder {
    if (!this.#evidence) throw new UsageError("The run has not started\nCall start() first");
    if (this.#outcome) throw new UsageError("The run is over\nLook at each step's outcome");
    return this.#evidence;
  }

  async #start(options: RunOptions): Promise<StepResult> {
    const { config = runConfig(), runId = "run", subject = describeSubject(), until } = options;
    const { constraints = {}, variables = {}, record = true, hasTerminal } = this.#options;
    const terminal = this.#terminal;
    if (typeof until === "object") checkUntil(until);
    const evidence = this.#evidence = new RunRecorder(runId, { config, subject }, record);
    try {
      terminal.startDeadline();
      const agreed = negotiate({
        runId,
        config,
        ports: constraints,
        hasTerminal: hasTerminal ?? (() => true),
        accept: (result) => evidence.applied(result),
      });
      if (!Array.isArray(agreed)) {
        this.#outcome = this.#refuse(agreed);
        await terminal.close();
        return { ready: false, outcome: this.#outcome };
      }
      const overlay = spawnOverlay(agreed, variables);
      const size = { columns: config.terminal.columns, rows: config.terminal.rows };
      // The proof costs a process start, so it runs beside all that follows.
      terminal.prove(size, "spawn");
      evidence.capture(await terminal.openScreen(size));
      using goal = terminal.goal(until, true);
      await goal.watch();
      terminal.spawn({ size, ...overlay });
      return await this.#observe(goal);
    } catch (error) {
      if (!(error instanceof UsageError) || terminal.findings) return await this.#fail(error);
      // A condition that cannot be run. Nothing was started, so the caller may try again.
      this.#evidence = undefined;
      this.#terminal = new Terminal(this.#options);
      await terminal.close();
      throw error;
    }
  }

  #refuse(refusal: Payloads["run.unsupported"]): Outcome {
    try {
      return this.#evidence!.unsupported(refusal);
    } catch (cause) {
      throw portFailure(refusal.constraint, cause);
    }
  }

  async #epoch(action: InputEffect, goal: Goal, echo?: string): Promise<StepResult> {
    using _goal = goal;
    const terminal = this.#terminal;
    const watching = goal.watch(echo);
    if (watching) await watching;
    try {
      terminal.startDeadline();
      this.#evidence!.input(action.entry);
      if (action.failure) throw action.failure;
      if (action.resize) await terminal.resize(action.resize);
      if (action.write) terminal.write(action.write);
      return await this.#observe(goal);
    } catch (error) {
      return await this.#fail(error);
    }
  }

  async #observe(goal: Goal): Promise<StepResult> {
    const terminal = this.#terminal;
    await terminal.readUntil(goal);
    if (terminal.over) return await this.#finish(terminal.findings!, await goal.metAtExit());
    this.#evidence!.capture(terminal.screen!);
    this.#evidence!.ready(terminal.findings!);
    terminal.endEpoch();
    this.#everReady = true;
    return { ready: true };
  }

  async #finish(findings: EpochOutput, ready: boolean): Promise<StepResult> {
    const terminal = this.#terminal;
    const failure = await terminal.close();
    if (failure) throw failure;
    if (!terminal.status) throw missingExitStatus();
    this.#evidence!.capture(terminal.screen!);
    this.#outcome = this.#evidence!.finished(findings, exitOf(terminal.status));
    return { ready, outcome: this.#outcome };
  }

  /** Ends the run. What the caller's own callback threw is then thrown on. */
  async #fail(error: unknown): Promise<StepResult> {
    const terminal = this.#terminal;
    // Taken before the close: a status that we cause says nothing about the app.
    const { findings, status } = terminal;
    const { message, details } = error instanceof Failure
      ? error
      : new Failure(`A callback threw: ${messageOf(error)}`, { during: "read" });
    const closing = await terminal.close() && { close: "failed" };
    const code = this.#everReady ? "adapter-runtime-failed" : "adapter-start-failed";
    const failure = { code, message, details: { ...details, ...closing } };
    // In these two cases an app that had already ended is most likely the explanation.
    const explains = "abort-deadline-ms" in details || details.during === "normalize";
    const exit = status && explains ? exitOf(status) : undefined;
    this.#outcome = this.#evidence!.failed(failure, findings, exit);
    if (!(error instanceof Failure)) throw error;
    return { ready: false, outcome: this.#outcome };
  }
}
