import { DureError, messageOf } from "../support/errors.ts";

/** What could not be done, for each thing that is asked of a pseudoconsole. */
export const TERMINAL_FAULTS = {
  "spawn": "The app could not be started",
  "write": "The input could not be written",
  "resize": "The terminal could not be resized",
  "read": "The app's output could not be read",
  "exit-record": "The app's exit status could not be read",
  "close": "The terminal could not be closed",
};

/** A pseudoconsole has failed, as opposed to the app on it. */
export class TerminalError extends DureError {
  override name = "TerminalError";

  constructor(readonly during: keyof typeof TERMINAL_FAULTS, cause: unknown) {
    super(`${TERMINAL_FAULTS[during]}: ${messageOf(cause)}`, { cause });
  }
}

/** Runs `action`, and turns what it throws into a {@link TerminalError}. */
export function onTerminal<T>(during: TerminalError["during"], action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new TerminalError(during, cause);
  }
}
