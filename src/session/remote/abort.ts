import type { Clock } from "../../ports/clock.ts";

/** Calls `action` when `signal` is aborted, or now if it has been, unless disposed first. */
export function onAbort(signal: AbortSignal, action: () => void): Disposable {
  if (signal.aborted) action();
  else signal.addEventListener("abort", action);
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", action) };
}

/** Resolves after `ms`, or as soon as `signal` is aborted. */
export async function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  using _timer = clock.after(ms, resolve);
  using _abort = onAbort(signal, () => resolve());
  await promise;
}
