/** About the longest that one write to the terminal should take. */
export const TURN_MS = 100;

const SHORTEST_SLICE = 256;
/** A link shows that it is slow only once its buffers fill. At 2 KB a second, this takes four. */
const CAUTIOUS_SLICE_BYTES = 8192;
const MOST_BYTES_PER_UNIT = 3;
/** For a link that has proven fast. Each write has a fixed cost, so this doubles a flood's speed. */
const LONGEST_SLICE = 65_536;
/** More than the buffers along a link hold, so taking it in this time is the link's own speed. */
const PROOF = { length: 512 * 1024, ms: 1000 };

/**
 * Sizes the writes to a terminal. Nothing else happens during one, so they have to be short enough
 * that keys are read, and that the supervisor does not take a slow terminal for a frozen one.
 */
export class WritePace {
  #length = SHORTEST_SLICE;
  #isFast = false;
  #run = { since: 0, length: 0 };

  /** In UTF-16 code units. */
  sliceLength(isAscii: boolean): number {
    const cautious = Math.floor(CAUTIOUS_SLICE_BYTES / (isAscii ? 1 : MOST_BYTES_PER_UNIT));
    return Math.min(this.#length, this.#isFast ? LONGEST_SLICE : cautious);
  }

  /** Takes note of one write, and of the times at which it began and ended. */
  note(length: number, began: number, ended: number): void {
    const wasSlow = ended - began >= TURN_MS;
    if (wasSlow || ended - this.#run.since > PROOF.ms) this.#run = { since: ended, length: 0 };
    this.#run.length += length;
    this.#isFast = !wasSlow && (this.#isFast || this.#run.length >= PROOF.length);
    if (wasSlow) this.#length = SHORTEST_SLICE;
    else if (ended - began < TURN_MS / 2) this.#length = Math.max(this.#length, 2 * length);
  }
}
