import type { OutputCapture } from "../../screen/output_capture.ts";
import { Listeners } from "../../support/listeners.ts";
import type { Terminal } from "../../terminal/terminal.ts";

/** With more text than this waiting for the caller, the command is held, as by a full pipe. */
export const MAX_WAITING_OUTPUT = 1024 * 1024;

/** A command's output, between the screen and a caller that takes it at its own pace. */
export class CommandOutput implements Disposable {
  /** Called when there is more to take. */
  readonly arrivals: Listeners = new Listeners();
  /** The number of the first line that has not been given. */
  cursor: number;
  /** The number of the line where the output starts, or of one shortly before. */
  firstLine: number | undefined;
  /** The directory that the shell had reported by the end. */
  directory: string | undefined;
  #terminal: Terminal;
  #capture: OutputCapture | undefined;
  #waiting = "";
  #withheld: string | undefined;
  #skippedLines = 0;
  #hold: Disposable | undefined;
  #scope = new DisposableStack();

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    this.cursor = terminal.model.screen.lineNumber;
    this.#scope.use(terminal.model.changes.add(() => this.#add(this.#capture?.take())));
    this.#scope.defer(() => this.#stopCapture());
    this.#scope.defer(() => this.take());
  }

  /** Starts to capture at the cursor's line, or `skippedLines` below it. */
  begin({ skippedLines = 0 } = {}): void {
    this.#stopCapture();
    if (this.#scope.disposed) return;
    this.#capture = this.#terminal.model.screen.capture();
    this.#skippedLines = skippedLines;
    this.firstLine ??= this.#terminal.model.screen.lineNumber + skippedLines;
  }

  /** Keeps back what comes from now on, until it is known to be output or not. */
  withhold(): void {
    this.#withheld ??= "";
  }

  /** Gives what was withheld. */
  release(): void {
    const text = this.#withheld;
    this.#withheld = undefined;
    this.#add(text);
  }

  /** Drops what was withheld, and captures no more. */
  discard(): void {
    this.#stopCapture();
    this.#withheld = undefined;
  }

  /** Ends the capture at the cursor. With `withholdsLineEnd`, a last line end is withheld. */
  end({ withholdsLineEnd = false } = {}): void {
    this.release();
    this.#add(this.#capture?.take());
    const text = this.#capture?.takeAll() ?? "";
    const { lineNumber, directory } = this.#terminal.model.screen;
    this.#stopCapture();
    this.cursor = lineNumber + Number(/[^\n]$/.test(text));
    this.directory = directory?.path;
    const cut = withholdsLineEnd && text.endsWith("\n") ? -1 : text.length;
    this.#add(text.slice(0, cut));
    if (withholdsLineEnd) this.withhold();
    this.#add(text.slice(cut));
  }

  /** Gives the lines above the cursor's without waiting for them to be final. */
  flush({ onlySteady = false } = {}): void {
    if (!this.#capture || this.#withheld !== undefined) return;
    this.#add(this.#capture.takeFinished({ onlySteady }));
    this.cursor = this.#terminal.model.screen.lineNumber;
  }

  take(): string {
    const text = this.#waiting;
    this.#waiting = "";
    this.#hold?.[Symbol.dispose]();
    this.#hold = undefined;
    return text;
  }

  /** For a caller that has left. The command runs on. */
  [Symbol.dispose](): void {
    this.#scope.dispose();
  }

  #add(text = ""): void {
    while (this.#skippedLines > 0 && text !== "") {
      const end = text.indexOf("\n");
      text = end < 0 ? "" : text.slice(end + 1);
      if (end >= 0) this.#skippedLines--;
    }
    if (text === "" || this.#scope.disposed) return;
    if (this.#withheld !== undefined) {
      this.#withheld += text;
      // No prompt is this long.
      if (this.#withheld.length > MAX_WAITING_OUTPUT) this.release();
      return;
    }
    this.#waiting += text;
    if (this.#waiting.length > MAX_WAITING_OUTPUT) this.#hold ??= this.#terminal.hold();
    this.arrivals.notify();
  }

  #stopCapture(): void {
    this.#capture?.[Symbol.dispose]();
    this.#capture = undefined;
  }
}
