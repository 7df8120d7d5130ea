import type { Clock } from "../ports/clock.ts";
import { Listeners } from "../support/listeners.ts";

/** A timer that fires this late shows that the process was stalled, and so was not reading. */
const STALLED_MS = 100;
/** Time to read the output that has gathered during a hold or a stall, before a timer fires. */
const CATCH_UP_MS = 20;

/**
 * Time that passes only while an app's output is being read. Under a hold the app may be blocked in
 * a write, so a screen that does not change then says nothing about it.
 */
export class ReadingClock implements Clock {
  #clock: Clock;
  #holds = 0;
  #heldSince = 0;
  #heldMs = 0;
  #releases = new Listeners();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isHeld(): boolean {
    return this.#holds > 0;
  }

  /** Stops time until the result, and every other hold, has been disposed. */
  hold(): Disposable {
    if (this.#holds++ === 0) this.#heldSince = this.#clock.now();
    const hold = new DisposableStack();
    hold.defer(() => {
      if (--this.#holds > 0) return;
      this.#heldMs += this.#clock.now() - this.#heldSince;
      this.#releases.notify();
    });
    return hold;
  }

  /** Resolves when the last hold is next disposed. */
  released(): Promise<void> {
    return new Promise((resolve) => this.#releases.once(resolve));
  }

  now(): number {
    return (this.isHeld ? this.#heldSince : this.#clock.now()) - this.#heldMs;
  }

  wallTime(): number {
    return this.#clock.wallTime();
  }

  after(ms: number, action: () => void): Disposable {
    let due = this.now() + ms;
    let pending: Disposable;
    const catchUp = (): void => {
      due = Math.max(due, this.now() + CATCH_UP_MS);
      pending = this.#clock.after(due - this.now(), fire);
    };
    const fire = (): void => {
      const left = due - this.now();
      if (this.isHeld) pending = this.#releases.once(catchUp);
      else if (left >= 1) pending = this.#clock.after(left, fire);
      else if (left < -STALLED_MS) catchUp();
      else action();
    };
    pending = this.#clock.after(ms, fire);
    return { [Symbol.dispose]: () => pending[Symbol.dispose]() };
  }
}
