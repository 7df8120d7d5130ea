import type { Piece } from "../../keys/input_scanner.ts";
import { type Clock, LATE, sleep, within } from "../../ports/clock.ts";
import { replyKind } from "../../screen/query.ts";

const RECENT_MS = 60_000;
export const PROBE_MS = 1500;
/** A terminal answers the questions that it knows together. The shell must get none of that. */
const OTHER_REPLIES_MS = 100;

/**
 * The background colour, the terminal's version and its size in pixels. An old console host answers
 * the usual questions in the terminal's place, and of these it passes on only the last two.
 */
const PROBE = "\x1b]11;?\x1b\\\x1b[>q\x1b[14t";
const PROBE_KINDS = ["color 11", "version", "window 4"];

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
    if (kind === "reply" && PROBE_KINDS.includes(replyKind(text)!)) this.#onReply?.();
  }

  /** Asks the terminal, through `write`, if there has been no sign of late. */
  async confirm(write: (text: string) => void): Promise<boolean> {
    if (this.#isRecent()) return true;
    const reply = new Promise<void>((resolve) => this.#onReply = resolve);
    write(PROBE);
    // A key does not end the wait, or the replies behind it would be typed into the shell.
    if (await within(this.#clock, PROBE_MS, reply) === LATE) return this.#isRecent();
    await sleep(this.#clock, OTHER_REPLIES_MS);
    return true;
  }

  #isRecent(): boolean {
    return this.#clock.now() - this.#lastSign < RECENT_MS;
  }
}
