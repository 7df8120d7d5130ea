import type { Clock } from "../ports/clock.ts";
import type { RawConsole } from "../ports/console.ts";
import { ModeTracker } from "../screen/mode_tracker.ts";

/** One write to a slow terminal must end well before the supervisor would take it for frozen. */
const SLICE_LENGTH = 8192;
const SLOW_WRITE_MS = 100;

/** In two steps: some terminals copy the screen to their history when it is erased in one. */
const BLANK_SCREEN = "\x1b[H\x1b[2K\x1b[2H\x1b[J\x1b[H";

/** Writes a session's output to the user's terminal, and knows how to undo what it did there. */
export class TerminalOutput {
  #console: RawConsole;
  #clock: Clock;
  #onSlowProgress: () => void;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #tracker = new ModeTracker();
  #text = "";

  /** @param onSlowProgress Called after each write that the terminal was slow to take. */
  constructor(console: RawConsole, clock: Clock, onSlowProgress: () => void) {
    this.#console = console;
    this.#clock = clock;
    this.#onSlowProgress = onSlowProgress;
  }

  /**
   * Scrolls what the terminal shows into its history. The session's console counts rows from its
   * own top, and unless the two agree on where that is, line editors draw in the wrong place.
   */
  makeRoom(rows: number): void {
    this.#console.write("\n".repeat(rows) + BLANK_SCREEN);
  }

  /** Holds output until {@link flush}, so that many small frames cost one write. */
  add(bytes: Uint8Array): void {
    this.#text += this.#decoder.decode(bytes, { stream: true });
  }

  flush(): void {
    const text = this.#text;
    this.#text = "";
    for (let at = 0, end; at < text.length; at = end) {
      end = Math.min(at + SLICE_LENGTH, text.length);
      if (text.codePointAt(end - 1)! > 0xffff) end++;
      const began = this.#clock.now();
      this.#console.write(text.slice(at, end));
      if (this.#clock.now() - began >= SLOW_WRITE_MS) this.#onSlowProgress();
    }
    this.#tracker.observe(text);
  }

  /** Leaves the terminal in its default modes, on the main screen. */
  resetModes(): void {
    this.flush();
    // Half a character belongs to output that will not go on.
    this.#decoder.decode();
    const undo = this.#tracker.leave();
    if (undo) this.#console.write(undo);
  }

  /** Makes the terminal as blank as a restore expects, keeping its history. */
  clear(): void {
    this.resetModes();
    this.#console.write(BLANK_SCREEN);
  }

  /** Moves to a clean line, for what is printed after an app that was cut off. */
  startLine(): void {
    this.#console.write("\r\n\x1b[J");
  }
}
