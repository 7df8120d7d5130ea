/**
 * A failure that a user can act on. The first line of the message gives the cause; a second, where
 * there is one, gives the next step.
 */
export class DureError extends Error {
  override name = "DureError";
}

/** The request itself is wrong: a bad argument, option, key name or file. Nothing was done. */
export class UsageError extends DureError {
  override name = "UsageError";
}

/** No live session has that id or name. */
export class NoSuchSessionError extends DureError {
  override name = "NoSuchSessionError";
}

/** A wait ran out of time. The session is unharmed. */
export class TimeoutError extends DureError {
  override name = "TimeoutError";

  /** @param screen The text on screen when time ran out. */
  constructor(message: string, readonly screen: string) {
    super(message);
  }
}

/** What went wrong first, where cleaning up after it has failed as well. */
export function firstFailure(error: unknown): unknown {
  return error instanceof SuppressedError ? firstFailure(error.suppressed) : error;
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  const first = firstFailure(error);
  return first instanceof Error ? first.message : String(first);
}

/** The message of `error`, with `nextStep` as its second line unless it has one of its own. */
export function advisedMessage(error: unknown, nextStep: string): string {
  const message = messageOf(error);
  return message.includes("\n") ? message : `${message}\n${nextStep}`;
}
