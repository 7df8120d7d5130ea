import { isAbsolute, join } from "@std/path";
import type { Clock } from "../../ports/clock.ts";
import type { Files } from "../../ports/files.ts";
import type { ExitStatus, Launch, PseudoconsoleBinding } from "../../ports/pseudoconsole.ts";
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
import type { Sources } from "../check/checks.ts";
import { forbid } from "../check/never.ts";
import { type AwaitedState, type Observed, Observer } from "../check/observer.ts";
import { terminalEnvironment } from "./environment.ts";
import type { AppPlan } from "./scenario.ts";
import { fillFolder, TEMP_PLACEHOLDER, type TempFolder } from "./temp_folder.ts";
import { readText } from "./text_file.ts";

const HISTORY_LINES = 100_000;
const MAX_CHECKED_FILE_MIB = 16;

/** What starting a scenario's app needs from the system. */
export interface AppHost {
  readonly clock: Clock;
  readonly files: Files;
  readonly binding: PseudoconsoleBinding;
  /** The absolute path of a directory, with links resolved, or undefined if there is none there. */
  resolveDirectory(path: string): string | undefined;
  makeTempFolder(): Promise<TempFolder>;
}

/** Those who record a scenario's run. */
export interface Recorders {
  /** Called once the app's folders are known. */
  readonly transcribe?: (folders: AppFolders) => TranscriptListener;
  readonly onOutput?: (chunk: Uint8Array) => void;
}

export interface AppFolders {
  readonly root: string;
  readonly directory: string;
}

/** The app of a scenario or of a test, on the engine. */
export class ScenarioApp implements AsyncDisposable, Sources {
  #plan: AppPlan;
  #host: AppHost;
  #recorders: Recorders;
  #transcript: TranscriptListener | undefined;
  #temp: TempFolder | undefined;
  #directory = "";
  #terminal: Terminal | undefined;
  #observer: Observer | undefined;
  /** Present for a cooperative app. */
  #epochs: Epochs | undefined;
  #exit: ExitStatus | undefined;
  #isDisposed = false;

  constructor(plan: AppPlan, host: AppHost, recorders: Recorders = {}) {
    this.#plan = plan;
    this.#host = host;
    this.#recorders = recorders;
  }

  /** How the app ended by itself, once a request or a check has come upon that. */
  get exit(): ExitStatus | undefined {
    return this.#exit;
  }

  /** Absent before the start. */
  get terminal(): Terminal | undefined {
    return this.#terminal;
  }

  get transcript(): TranscriptListener | undefined {
    return this.#transcript;
  }

  /** The app's working directory, once it has started. */
  get directory(): string {
    return this.#directory;
  }

  /** Starts the app. It is not read before the first request. */
  start(): Promise<void> {
    return this.#recordingFailure(async () => {
      const { mode, never, keepsHistory } = this.#plan;
      const { binding, clock } = this.#host;
      const launch = await this.#prepare();
      this.#transcript?.open();
      const app = onTerminal("spawn", () => binding.spawn(launch));
      // The model loads while the app starts.
      const model = new ScreenModel({
        size: launch.size,
        scrollback: keepsHistory ? HISTORY_LINES : 0,
        onFailure: (error) => terminal.fail(error),
      });
      const terminal: Terminal = this.#terminal = new Terminal({ app, model, clock });
      this.#observer = new Observer(terminal, app);
      await model.ready();
      await forbid(terminal, never);
      if (this.#isDisposed) throw new DureError("The run was interrupted");
      if (mode === "marker") {
        this.#epochs = new Epochs(terminal, model.screen, DEFAULT_MARKER_PREFIX);
      }
      if (this.#recorders.onOutput) terminal.output.add(this.#recorders.onOutput);
      this.#transcript?.listenTo(terminal);
    });
  }

  /** @param withMarker Whether the app, if it prints markers at all, owes this request one. */
  perform(request: TerminalRequest, withMarker = false): Promise<WaitOutcome> {
    return this.#recordingFailure(async () => {
      const terminal = this.#terminal!;
      terminal.start();
      if (request.inputs?.length) this.#observer!.noteInput();
      const outcome = await (this.#epochs?.perform(request, withMarker) ??
        terminal.perform(request, (outcome) => outcome));
      if (terminal.hasExited) this.#exit = terminal.status;
      return outcome;
    });
  }

  /** Applies the rule of {@link Observer}, or looks once at the screen of a cooperative app. */
  observe(awaited: AwaitedState): Promise<Observed> {
    return this.#recordingFailure(async () => {
      if (this.#epochs) return await this.#observer!.lookOnce(awaited);
      const observed = await this.#observer!.observe(awaited);
      // A request comes upon the exit, for the transcript too.
      if (this.#terminal!.hasExited && !this.#exit) await this.perform({});
      return observed;
    });
  }

  /** Gives what was read during a check an epoch of its own in the transcript, if there is one. */
  async endEpoch(): Promise<void> {
    if (this.#transcript && !this.#epochs) await this.perform({});
  }

  /** A step that has run out of time is a failed run in the transcript. */
  recordTimeout(error: DureError): void {
    if (!this.#epochs && !this.#exit) this.#transcript?.fail(error);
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

  history(): ReturnType<Sources["history"]> {
    const { screen } = this.#terminal!.model;
    const shown = (history: boolean) => [...screen.peek({ history, join: true })].join("");
    const isCut = screen.droppedLines > 0;
    if (!screen.modes.alternateScreen) return { text: shown(true), isCut };
    // The alternate screen hides lines that are not history yet.
    const hidden = screen.readLines({ unfinished: true }).pieces
      .map(({ text, ends }) => ends ? `${text}\n` : text);
    return { text: `${[...hidden].join("")}\n${shown(false)}`, isCut };
  }

  readFile(path: string): Promise<string | undefined> {
    return readText(this.#host.files, this.#locate(path), MAX_CHECKED_FILE_MIB);
  }

  async hasFile(path: string): Promise<boolean> {
    return await this.#host.files.kindOf(this.#locate(path)) !== undefined;
  }

  /** Ends the app if it still runs, and then its transcript and its temporary folder. */
  async finish(): Promise<void> {
    try {
      await this.#recordingFailure(async () => await this.#terminal?.close());
    } finally {
      await this.#transcript?.finish();
    }
    await this.#temp?.[Symbol.asyncDispose]();
  }

  /** Ends the app, and fails a request that is under way. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true;
    await this.#terminal?.close().catch(() => {});
    await this.#temp?.[Symbol.asyncDispose]().then(undefined, () => {});
  }

  async #prepare(): Promise<Launch> {
    const { command, config, temp, root, directory = TEMP_PLACEHOLDER } = this.#plan;
    if (temp) {
      this.#temp = await this.#host.makeTempFolder();
      await fillFolder(this.#temp, temp, this.#host.files);
    }
    const folders = { root: this.#expand(root), directory: this.#expand(directory) };
    this.#transcript = this.#recorders.transcribe?.(folders);
    const resolved = (path: string) => this.#host.resolveDirectory(path) ?? path;
    this.#directory = resolved(folders.directory);
    const { variables, unset } = terminalEnvironment(this.#plan.variables);
    const own = Object.entries(variables).map(([name, value]) => [name, this.#expand(value)]);
    return {
      command: command.map((word) => this.#expand(word)),
      size: { columns: config.terminal.columns, rows: config.terminal.rows },
      directory: this.#directory,
      variables: {
        ...Object.fromEntries(own),
        ...cooperationVariables(config, resolved(folders.root)),
      },
      unset,
    };
  }

  #expand(text: string): string {
    return text.replaceAll(TEMP_PLACEHOLDER, (placeholder) => {
      if (this.#temp) return this.#temp.path;
      throw new DureError(`There is no ${placeholder}\nAdd "temp": {}`);
    });
  }

  #locate(given: string): string {
    const path = this.#expand(given);
    return isAbsolute(path) ? path : join(this.#directory, path);
  }

  async #recordingFailure<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.#transcript?.fail(error);
      throw error;
    }
  }
}
