import { type Clock, sleep } from "../ports/clock.ts";
import type { ByteStream } from "../ports/stream.ts";
import type { ReadingClock } from "./reading_clock.ts";
import { TerminalError } from "./terminal_error.ts";

/** This many small reads in a row, each within the gap of the last, make a flood. */
const FLOOD_READS = 16;
const FLOOD_GAP_MS = 2;
/** A read this large is worth its cost, and waiting for more would only hold the app back. */
const WORTHWHILE_BYTES = 16 * 1024;
/** On Windows a timer takes at least one tick of 15.6 ms, which is still a display's frame. */
const GATHER_MS = 4;
/** A pause that gathers this much has all but filled the pipe's 64 KiB, and so held the app back. */
const NEARLY_FULL_BYTES = 48 * 1024;
/** How long to read without pause after that, so that pauses cost a fast app about 1%. */
const UNPAUSED_MS = 1000;

/**
 * Reads an app's output to its end. An app that prints line by line would cost a wake-up in every
 * process along the way for each line, so during a flood the reader can let output gather in the pipe.
 * The echo of a key is never held: input ends the flood.
 */
export class OutputReader {
  #clock: Clock;
  #holds: ReadingClock;
  #gathers: boolean;
  #streak = 0;
  #unpausedUntil = 0;
  #isStopped = false;

  /** @param holds Says when not to read. */
  constructor(clock: Clock, holds: ReadingClock, gathers = false) {
    this.#clock = clock;
    this.#holds = holds;
    this.#gathers = gathers;
  }

  noteInput(): void {
    this.#streak = 0;
  }

  /** Nothing more is consumed, not even what a pending read brings. */
  stop(): void {
    this.#isStopped = true;
  }

  /** @throws {TerminalError} If a read fails. */
  async run(app: ByteStream, consume: (chunk: Uint8Array) => void): Promise<void> {
    for (let hasPaused = false;;) {
      while (this.#holds.isHeld) await this.#holds.released();
      if (this.#isStopped) return;
      const asked = this.#clock.now();
      let chunk;
      try {
        chunk = await app.read();
      } catch (cause) {
        throw new TerminalError("read", cause);
      }
      this.#streak = this.#clock.now() - asked < FLOOD_GAP_MS ? this.#streak + 1 : 0;
      // A hold may have begun during the read.
      while (this.#holds.isHeld) await this.#holds.released();
      if (!chunk || this.#isStopped) return;
      consume(chunk);
      if (hasPaused && chunk.length >= NEARLY_FULL_BYTES) this.#unpausedUntil = asked + UNPAUSED_MS;
      hasPaused = this.#gathers && this.#streak >= FLOOD_READS && chunk.length < WORTHWHILE_BYTES &&
        asked >= this.#unpausedUntil;
      if (hasPaused) await sleep(this.#clock, GATHER_MS);
    }
  }
}
