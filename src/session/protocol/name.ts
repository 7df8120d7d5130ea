import { UsageError } from "../../support/errors.ts";

export const MAX_NAME_LENGTH = 64;

/** Refuses a name that could not be told from an id or a flag, or could not be typed back. */
export function checkName(name: string): string {
  const fault = /^\d+$/.test(name)
    ? "it would read as an id"
    : name.trim() !== name || name === ""
    ? "it is empty, or starts or ends with a space"
    : name.startsWith("-")
    ? "it would read as an option"
    : /[\p{Cc}\p{Cs}]/u.test(name)
    ? "it holds a control character"
    : name.length > MAX_NAME_LENGTH
    ? `it is longer than ${MAX_NAME_LENGTH} characters`
    : undefined;
  if (fault) {
    throw new UsageError(
      `${JSON.stringify(name)} cannot name a session: ${fault}\nChoose a name such as "build"`,
    );
  }
  return name;
}
