import { onAbort } from "../support/abort.ts";

/** Time, so that tests can move it by hand. */
export interface Clock {
  /** Milliseconds on a scale that never goes back. */
  now(): number;
  /** Milliseconds since 1970. For display only: it can jump. */
  wallTime(): number;
  /** Calls `action` after `ms`, unless the result is disposed first. */
  after(ms: number, action: () => void): Disposable;
}

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** About as long as a short command lives. */
const YOUTH_MS = 500;

export const systemClock: Clock = {
  now: () => performance.now(),
  wallTime: () => Date.now(),
  after(ms, action) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const arm = (left: number): void => {
      timer = left > LONGEST_TIMER_MS
        ? setTimeout(() => arm(left - LONGEST_TIMER_MS), LONGEST_TIMER_MS)
        : setTimeout(action, left);
    };
    // The first `setTimeout` makes Deno load Node's timers, which adds a twentieth to a short
    // command, all for deadlines that it will not reach. A signal's timeout loads nothing.
    const youth = ms > YOUTH_MS && performance.now() < YOUTH_MS
      ? AbortSignal.timeout(YOUTH_MS)
      : undefined;
    const armTheRest = () => arm(ms - YOUTH_MS);
    if (youth) youth.addEventListener("abort", armTheRest);
    else arm(ms);
    return {
      [Symbol.dispose]() {
        youth?.removeEventListener("abort", armTheRest);
        if (timer !== undefined) clearTimeout(timer);
      },
    };
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** Resolves after `ms`, or as soon as `signal` is aborted. */
export async function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  using _timer = clock.after(ms, resolve);
  using _abort = onAbort(signal, () => resolve());
  await promise;
}

/** One action, whose time can be set again and again. */
export class RestartableTimer implements Disposable {
  #clock: Clock;
  #action: () => void;
  #timer: Disposable | undefined;

  constructor(clock: Clock, action: () => void) {
    this.#clock = clock;
    this.#action = action;
  }

  restart(ms: number): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = this.#clock.after(Math.max(ms, 0), this.#action);
  }

  [Symbol.dispose](): void {
    this.#timer?.[Symbol.dispose]();
  }
}

/** What {@link within} gives when time runs out. */
export const LATE: unique symbol = Symbol("late");

/** Waits for `work`, but no longer than `ms`. The work is not cancelled. */
export async function within<T>(
  clock: Clock,
  ms: number,
  work: Promise<T>,
): Promise<T | typeof LATE> {
  const late = Promise.withResolvers<typeof LATE>();
  using _timer = clock.after(ms, () => late.resolve(LATE));
  return await Promise.race([work, late.promise]);
}
