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
  #onSign: (() => void) | undefined;

  /** Attaching is the first sign. */
  constructor(clock: Clock) {
    this.#clock = clock;
    this.#lastSign = clock.now();
  }

  note({ kind, text }: Piece): void {
    if (kind === "input") this.#lastSign = this.#clock.now();
    // Replies to the probe are strings, and those that a console host makes up are not.
    if (kind === "input" || kind === "reply" && text[1] !== "[") this.#onSign?.();
  }

  /** Asks the terminal, through `write`, if there has been no sign of late. */
  async confirm(write: (text: string) => void): Promise<boolean> {
    if (this.#clock.now() - this.#lastSign < RECENT_MS) return true;
    const sign = new Promise<void>((resolve) => this.#onSign = resolve);
    write(PROBE);
    if (await within(this.#clock, PROBE_MS, sign) === LATE) return false;
    await sleep(this.#clock, SECOND_REPLY_MS);
    return true;
  }
}
