import type { Clock } from "../../ports/clock.ts";
import type { ExitStatus, PseudoconsoleBinding } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import { DureError } from "../../support/errors.ts";
import type { TerminalRequest, WaitOutcome } from "../../terminal/request.ts";
import { ScreenModel } from "../../terminal/screen_model.ts";
import { Terminal } from "../../terminal/terminal.ts";
import { onTerminal } from "../../terminal/terminal_error.ts";
import { cooperationVariables } from "../../termverify/adapter/cooperation.ts";
import { Epochs } from "../../termverify/adapter/epochs.ts";
import { DEFAULT_MARKER_PREFIX } from "../../termverify/adapter/marker.ts";
import type { TranscriptListener } from "../../termverify/adapter/transcript_listener.ts";
import type { Scenario } from "./scenario.ts";

/** What starting a scenario's app needs from the system. */
export interface AppHost {
  readonly clock: Clock;
  readonly binding: PseudoconsoleBinding;
  /** The absolute path of a directory, with links resolved, or undefined if there is none there. */
  resolveDirectory(path: string): string | undefined;
}

/** Those who record a scenario's run. */
export interface Recorders {
  readonly transcript?: TranscriptListener;
  readonly onOutput?: (chunk: Uint8Array) => void;
}

/** A scenario's app on the engine. Each request gets the scenario's deadline. */
export class ScenarioApp implements AsyncDisposable {
  #scenario: Scenario;
  #host: AppHost;
  #recorders: Recorders;
  #terminal: Terminal | undefined;
  /** Present for a cooperative app. */
  #epochs: Epochs | undefined;
  #exit: ExitStatus | undefined;
  #isDisposed = false;

  constructor(scenario: Scenario, host: AppHost, recorders: Recorders) {
    this.#scenario = scenario;
    this.#host = host;
    this.#recorders = recorders;
  }

  /** How the app ended by itself, once a request has come upon that. */
  get exit(): ExitStatus | undefined {
    return this.#exit;
  }

  /** Starts the app. It is not read before the first request. */
  start(): Promise<void> {
    return this.#recordingFailure(async () => {
      const { command, config, mode, variables } = this.#scenario;
      const { binding, clock } = this.#host;
      const { transcript, onOutput } = this.#recorders;
      const size = { columns: config.terminal.columns, rows: config.terminal.rows };
      const [root, directory] = [this.#scenario.root, this.#scenario.directory].map((path) =>
        this.#host.resolveDirectory(path) ?? path
      );
      const launch = { command, size, directory };
      const all = { ...variables, ...cooperationVariables(config, root) };
      transcript?.open();
      const app = onTerminal("spawn", () => binding.spawn({ ...launch, variables: all }));
      // The model loads while the app starts.
      const model = new ScreenModel({ size, scrollback: 0, onFailure: (e) => terminal.fail(e) });
      const terminal: Terminal = this.#terminal = new Terminal({ app, model, clock });
      await model.ready();
      if (this.#isDisposed) throw new DureError("The run was interrupted");
      if (mode === "marker") {
        this.#epochs = new Epochs(terminal, model.screen, DEFAULT_MARKER_PREFIX);
      }
      if (onOutput) terminal.output.add(onOutput);
      transcript?.listenTo(terminal);
    });
  }

  /** @param withMarker Whether the app, if it prints markers at all, owes this request one. */
  perform(request: TerminalRequest, withMarker = false): Promise<WaitOutcome> {
    return this.#recordingFailure(async () => {
      const terminal = this.#terminal!;
      const timed = { ...request, timeoutMs: this.#scenario.deadlineMs };
      terminal.start();
      const outcome = await (this.#epochs?.perform(timed, withMarker) ??
        terminal.perform(timed, (outcome) => outcome));
      if (terminal.hasExited) this.#exit = terminal.status;
      return outcome;
    });
  }

  /** Calls `read` with the screen at a whole frame. Undefined if the app never had a screen. */
  async look<T>(read: (screen: Screen) => T): Promise<T | undefined> {
    const terminal = this.#terminal;
    if (!terminal) return undefined;
    // A cooperative app is held, and has said that its screen is complete.
    return this.#epochs
      ? read(terminal.model.screen)
      : await terminal.look(() => read(terminal.model.screen));
  }

  /** Ends the app if it still runs, and then its transcript. */
  async finish(): Promise<void> {
    try {
      await this.#recordingFailure(async () => await this.#terminal?.close());
    } finally {
      await this.#recorders.transcript?.finish();
    }
  }

  /** Ends the app, and fails a request that is under way. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true;
    await this.#terminal?.close().catch(() => {});
  }

  async #recordingFailure<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.#recorders.transcript?.fail(error);
      throw error;
    }
  }
}
