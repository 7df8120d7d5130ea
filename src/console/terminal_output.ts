import type { Clock } from "../ports/clock.ts";
import type { RawConsole } from "../ports/console.ts";
import { ModeTracker } from "../screen/mode_tracker.ts";
import { TURN_MS, WritePace } from "./write_pace.ts";

/** In two steps: some terminals copy the screen to their history when it is erased in one. */
export const BLANK_SCREEN = "\x1b[H\x1b[2K\x1b[2H\x1b[J\x1b[H";

/** Writes a session's output to the user's terminal, and knows how to undo what it did there. */
export class TerminalOutput {
  #console: RawConsole;
  #clock: Clock;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #tracker = new ModeTracker();
  #text = "";
  #isAscii = true;
  #interjection = "";
  #pace = new WritePace();

  constructor(console: RawConsole, clock: Clock) {
    this.#console = console;
    this.#clock = clock;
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
    const text = this.#decoder.decode(bytes, { stream: true });
    this.#isAscii = text.length === bytes.length && (this.#isAscii || this.#text === "");
    this.#text += text;
  }

  /** Writes what is held, for one turn at the most. Gives whether that was time enough. */
  flush(): boolean {
    const turnEnds = this.#clock.now() + TURN_MS;
    while (this.#text !== "") {
      const length = this.#pace.sliceLength(this.#isAscii);
      const end = this.#text.codePointAt(length - 1)! > 0xffff ? length + 1 : length;
      const slice = this.#text.slice(0, end);
      this.#text = this.#text.slice(end);
      const began = this.#clock.now();
      this.#write(slice);
      const now = this.#clock.now();
      this.#pace.note(slice.length, began, now);
      if (now >= turnEnds) return false;
    }
    return true;
  }

  /** Writes a sequence of our own, as soon as that would not break into one of the app's. */
  interject(sequence: string): void {
    if (this.#tracker.isMidSequence) this.#interjection = sequence;
    else this.#write(sequence);
  }

  /** Drops what is held, and leaves the terminal in its default modes, on the main screen. */
  resetModes(): void {
    this.#text = this.#interjection = "";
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

  #write(text: string): void {
    this.#console.write(text);
    this.#tracker.observe(text);
    const waiting = this.#interjection;
    this.#interjection = "";
    if (waiting) this.interject(waiting);
  }
}
