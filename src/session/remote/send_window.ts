import type { Clock } from "../../ports/clock.ts";

/** About the longest that output may queue on its way, and so the delay that Ctrl+C can meet. */
const QUEUE_MS = 300;
export const MIN_WINDOW_BYTES = 16 * 1024;
const MAX_WINDOW_BYTES = 2 * 1024 * 1024;

/**
 * How much output may be unacknowledged: as much as was acknowledged in the last moment. ssh and TCP
 * would buffer megabytes, all of which a terminal has to show before a flood stops.
 */
export class SendWindow {
  #clock: Clock;
  #recent: { readonly at: number; readonly bytes: number }[] = [];
  #recentBytes = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get bytes(): number {
    return Math.min(Math.max(this.#recentBytes, MIN_WINDOW_BYTES), MAX_WINDOW_BYTES);
  }

  acknowledged(bytes: number): void {
    const at = this.#clock.now();
    this.#recent.push({ at, bytes });
    this.#recentBytes += bytes;
    while (this.#recent[0].at < at - QUEUE_MS) this.#recentBytes -= this.#recent.shift()!.bytes;
  }
}
