import type { Clock } from "../../ports/clock.ts";

/**
 * The time allowed for one step. Steps can come thousands to the second, so they share one timer,
 * which on firing sets itself again for whatever the current step has left.
 */
export class Deadline implements Disposable {
  #clock: Clock;
  #onExpiry: () => void;
  #at = Infinity;
  #timer: Disposable | undefined;

  constructor(clock: Clock, readonly ms: number, onExpiry: () => void) {
    this.#clock = clock;
    this.#onExpiry = onExpiry;
  }

  /** Asks the clock, since a flood of output can keep the timer from firing. */
  get expired(): boolean {
    return this.#clock.now() >= this.#at;
  }

  restart(): void {
    this.#at = this.#clock.now() + this.ms;
    if (!this.#timer) this.#arm();
  }

  [Symbol.dispose](): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
  }

  #arm(): void {
    this.#timer = this.#clock.after(Math.ceil(this.#at - this.#clock.now()), () => {
      this.#timer = undefined;
      if (this.expired) this.#onExpiry();
      else this.#arm();
    });
  }
}
