/** The status that a shell reports for a command that the signal ended. */
const STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export interface InterruptionOptions {
  /** Whether the loss of the terminal interrupts as well. */
  readonly onHangUp?: boolean;
  /** Whether Ctrl+C is just now a key like any other. */
  readonly isKey?: () => boolean;
}

/**
 * Runs a command that must end its apps before it goes: dying at once would leave behind, on Linux,
 * any app that ignores a hang-up. Once aborted, `run` is to end them and throw the signal's reason.
 */
export async function interruptibly(
  run: (signal: AbortSignal) => Promise<number>,
  { onHangUp, isKey }: InterruptionOptions = {},
): Promise<number> {
  const interruption = new AbortController();
  const names: (keyof typeof STATUSES)[] = onHangUp ? ["SIGINT", "SIGHUP"] : ["SIGINT"];
  // Windows sends no request to terminate, and there the apps' job ends with this process.
  if (Deno.build.os !== "windows") names.push("SIGTERM");
  using listening = new DisposableStack();
  for (const name of names) {
    const interrupt = () => {
      if (name !== "SIGINT" || !isKey?.()) interruption.abort(STATUSES[name]);
    };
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
