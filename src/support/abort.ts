/** Calls `action` when `signal` is aborted, or now if it has been, unless disposed first. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): Disposable {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action);
  return { [Symbol.dispose]: () => signal?.removeEventListener("abort", action) };
}
