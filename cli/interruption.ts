/** The status that a shell reports for a command that the signal ended. */
const STATUSES = { SIGINT: 130, SIGTERM: 143 } as const;

/**
 * Runs a command that must end its apps before it goes: dying at once would leave behind, on Linux,
 * any app that ignores a hang-up. Once aborted, `run` is to end them and throw the signal's reason.
 */
export async function interruptibly(
  run: (signal: AbortSignal) => Promise<number>,
): Promise<number> {
  const interruption = new AbortController();
  // Windows sends no request to terminate, and there the apps' job ends with this process.
  const names = Deno.build.os === "windows" ? ["SIGINT"] as const : ["SIGINT", "SIGTERM"] as const;
  using listening = new DisposableStack();
  for (const name of names) {
    const interrupt = () => interruption.abort(STATUSES[name]);
    Deno.addSignalListener(name, interrupt);
    listening.defer(() => Deno.removeSignalListener(name, interrupt));
  }
  try {
    return await run(interruption.signal);
  } catch (error) {
    if (interruption.signal.aborted) return interruption.signal.reason;
    throw error;
  }
}
