import { messageOf, NoSuchSessionError } from "../src/support/errors.ts";
import { reportError } from "./output.ts";

/**
 * For a command that has gone on after errors: reports them all. The one that is thrown decides the
 * exit status, which says "no such session" only if nothing worse has happened.
 */
export function throwGravest(errors: readonly unknown[]): void {
  if (errors.length === 0) return;
  const gravest = errors.findLastIndex((error) => !(error instanceof NoSuchSessionError));
  for (const error of errors.toSpliced(gravest, 1)) reportError(messageOf(error));
  throw errors.at(gravest);
}
