/** The most that a busy process tree adds to a wait. Some apps never rest. */
export const BUSY_LIMIT_MS = 1000;
/** The most that counts between two samples. In a longer gap dure itself was stalled. */
const LONGEST_SLICE_MS = 30;

/** What the system said of an app at one moment. */
export interface Activity {
  readonly atMs: number;
  readonly isBusy: boolean;
  readonly hasUnreadInput: boolean;
}

/**
 * Tells when a state has lasted for `settleMs` after the app took all input. Only time in which the
 * app was idle counts, so an app that is kept from running gets all of its own time.
 */
export class SettleWindow {
  #settleMs: number;
  #last: Activity | undefined;
  /** The state in the last sample, and for how long it has been so in every one. */
  #unbroken: { state: string; forMs: number } | undefined;
  /** The same for samples of an idle app. A busy one may be halfway through a repaint. */
  #idle: { state: string; forMs: number } | undefined;
  /** Whether the last sample ended the state before it, or had none. */
  isBroken = true;

  constructor(settleMs: number) {
    // Two idle samples in a row at least: one alone may fall between two threads' turns.
    this.#settleMs = Math.max(settleMs, 1);
  }

  /**
   * Takes the next sample, and says whether the wait is over.
   *
   * @param found Names the state that is waited for, and is undefined for any other.
   */
  add(activity: Activity, found: string | undefined): boolean {
    const { atMs, isBusy, hasUnreadInput } = activity;
    const state = hasUnreadInput ? undefined : found;
    const last = this.#last;
    this.#last = activity;
    this.isBroken = state === undefined || (this.#unbroken?.state ?? state) !== state;
    if (state === undefined) {
      this.#unbroken = undefined;
      if (!isBusy || hasUnreadInput) this.#idle = undefined;
      return false;
    }
    const sliceMs = Math.min(atMs - (last?.atMs ?? atMs), LONGEST_SLICE_MS);
    if (this.#unbroken?.state !== state) this.#unbroken = { state, forMs: 0 };
    else this.#unbroken.forMs += sliceMs;
    if (!isBusy) {
      if (this.#idle?.state !== state) this.#idle = { state, forMs: 0 };
      else if (!last!.isBusy) this.#idle.forMs += sliceMs;
      if (this.#idle.forMs >= this.#settleMs) return true;
    }
    return this.#unbroken.forMs >= this.#settleMs + BUSY_LIMIT_MS;
  }
}
