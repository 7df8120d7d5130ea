import { type Clock, sleep } from "../ports/clock.ts";
import type { ByteStream } from "../ports/stream.ts";

/** This many small reads in a row, each within the gap of the last, make a flood. */
const FLOOD_READS = 16;
const FLOOD_GAP_MS = 2;
/** A read this large is worth its cost, and waiting for more would only hold the app back. */
const WORTHWHILE_BYTES = 16 * 1024;
/** Well within a display's frame. */
const GATHER_MS = 4;

/**
 * Reads an app's output to its end. An app that prints line by line would cost a wake-up in every
 * process along the way for each line, so during a flood the pump lets output gather in the pipe.
 * The echo of a key is never held: input ends the flood.
 */
export class OutputReader {
  #clock: Clock;
  #streak = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  noteInput(): void {
    this.#streak = 0;
  }

  /** The next read waits for the promise that `consume` returns, which paces the app. */
  async run(app: ByteStream, consume: (chunk: Uint8Array) => Promise<void> | void): Promise<void> {
    for (;;) {
      const asked = this.#clock.now();
      const chunk = await app.read();
      if (!chunk) return;
      this.#streak = this.#clock.now() - asked < FLOOD_GAP_MS ? this.#streak + 1 : 0;
      await consume(chunk);
      if (this.#streak >= FLOOD_READS && chunk.length < WORTHWHILE_BYTES) {
        await sleep(this.#clock, GATHER_MS);
      }
    }
  }
}
