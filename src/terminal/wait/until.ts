import { UsageError } from "../../support/errors.ts";

/** What a wait waits for. */
export type Until =
  /** This text shows. */
  | { readonly text: string }
  /** Text that matches this RE2 pattern shows. `^` and `$` hold at the ends of each line. */
  | { readonly regex: string }
  /** This text is not on the screen. */
  | { readonly gone: string }
  /** The app has written nothing for this long. */
  | { readonly idleMs: number }
  /** The app has ended. */
  | { readonly exit: true };

/** The longest text to wait for: several screens of it. */
export const MAX_SOUGHT_LENGTH = 65_536;

/** The longest regular expression. */
export const MAX_REGEX_LENGTH = 4096;

/** Words that follow "waiting for", such as `the text "DONE"`. */
export function describeUntil(until: Until): string {
  if ("text" in until) return `the text ${JSON.stringify(until.text)}`;
  if ("regex" in until) return `a match of /${until.regex}/`;
  if ("gone" in until) return `the text ${JSON.stringify(until.gone)} to go`;
  if ("idleMs" in until) return `${until.idleMs / 1000} s without output`;
  return "the app to exit";
}

/**
 * Refuses a condition that is malformed, empty or too large. A regex's syntax is left to `createWatcher`.
 *
 * @throws {UsageError}
 */
export function checkUntil(until: Until): void {
  if (!isOneCondition(until)) {
    throw new UsageError(
      "That is not one condition to wait for\n" +
        "Give { text }, { regex } or { gone } with a string, { idleMs } or { exit: true }",
    );
  }
  if ("text" in until) checkLength("text", until.text, MAX_SOUGHT_LENGTH);
  else if ("gone" in until) checkLength("text", until.gone, MAX_SOUGHT_LENGTH);
  else if ("regex" in until) checkLength("regular expression", until.regex, MAX_REGEX_LENGTH);
  else if ("idleMs" in until && !(until.idleMs > 0 && Number.isFinite(until.idleMs))) {
    throw new UsageError(`Cannot wait for ${describeUntil(until)}\nGive a time above zero`);
  }
}

/** A program in plain JavaScript can pass anything, and the type lets two conditions through. */
function isOneCondition(until: unknown): boolean {
  const entries = Object.entries(until ?? {});
  if (entries.length !== 1) return false;
  const [[kind, value]] = entries;
  if (kind === "exit") return value === true;
  if (kind === "idleMs") return typeof value === "number";
  return ["text", "regex", "gone"].includes(kind) && typeof value === "string";
}

function checkLength(what: string, value: string, limit: number): void {
  if (value.trim() === "") {
    throw new UsageError(`The ${what} to wait for is blank\nGive something that the app prints`);
  }
  if (value.length > limit) {
    throw new UsageError(
      `The ${what} to wait for has ${value.length} characters, and the limit is ${limit}\n` +
        "Wait for a shorter part of it",
    );
  }
}
