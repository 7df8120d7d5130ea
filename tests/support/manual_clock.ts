/** Lets every promise that can settle do so. */
export function settle() {
  return new Promise((resolve) => setImmediate(resolve));
}

/** A clock that moves only when a test moves it. */
export class ManualClock {
  #now = 0;
  #timers = new Set();

  now() {
    return this.#now;
  }

  wallTime() {
    return 1_700_000_000_000 + this.#now;
  }

  after(ms, action) {
    const timer = { at: this.#now + ms, action };
    this.#timers.add(timer);
    return { [Symbol.dispose]: () => this.#timers.delete(timer) };
  }

  get pendingTimers() {
    return this.#timers.size;
  }

  /** Lets all that can happen now do so, and then moves time on to the next timer, if there is one. */
  async advanceToNext() {
    await settle();
    const next = Math.min(...[...this.#timers].map(({ at }) => at));
    if (next < Infinity) await this.advance(Math.max(next - this.#now, 0));
  }

  /** Moves time on, running each timer that falls due and all that follows from it. */
  async advance(ms) {
    const end = this.#now + ms;
    for (;;) {
      await settle();
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#now = Math.max(this.#now, next.at);
      next.action();
    }
    this.#now = end;
  }
}
