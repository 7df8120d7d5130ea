import type { Piece } from "../keys/input_scanner.ts";
import { type Clock, LATE, sleep, within } from "../ports/clock.ts";

const RECENT_MS = 60_000;
export const PROBE_MS = 1500;
/** A terminal that knows both questions answers them together. The shell must not get the second. */
const SECOND_REPLY_MS = 100;

/**
 * The background colour and the terminal's version. Nearly every terminal answers one of them, and
 * an old console host, which answers the usual questions in the terminal's place, answers neither.
 */
const PROBE = "\x1b]11;?\x1b\\\x1b[>q";

/** Whether someone is at the terminal. Behind a dead SSH link, a console looks the same as ever. */
export class Presence {
  #clock: Clock;
  #lastSign: number;
  #onReply: (() => void) | undefined;

  /** Attaching is the first sign. */
  constructor(clock: Clock) {
    this.#clock = clock;
    this.#lastSign = clock.now();
  }

  note({ kind, text }: Piece): void {
    if (kind === "input") this.#lastSign = this.#clock.now();
    // Replies to the probe are strings, and those that a console host makes up are not.
    if (kind === "reply" && text[1] !== "[") this.#onReply?.();
  }

  /** Asks the terminal, through `write`, if there has been no sign of late. */
  async confirm(write: (text: string) => void): Promise<boolean> {
    if (this.#isRecent()) return true;
    const reply = new Promise<void>((resolve) => this.#onReply = resolve);
    write(PROBE);
    // A key does not end the wait, or the replies behind it would be typed into the shell.
    if (await within(this.#clock, PROBE_MS, reply) === LATE) return this.#isRecent();
    await sleep(this.#clock, SECOND_REPLY_MS);
    return true;
  }

  #isRecent(): boolean {
    return this.#clock.now() - this.#lastSign < RECENT_MS;
  }
}
