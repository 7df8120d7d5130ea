import { UsageError } from "../../support/errors.ts";
import { MAX_ID } from "./record.ts";

export const MAX_NAME_LENGTH = 64;

/** Refuses a name that could not be told from an id or a flag, or could not be typed back. */
export function checkName(name: string): void {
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
}

/** Equal for two names that differ only in letter case or in how their accents are composed. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** The file whose lock stands for a name. */
export function lockFileName(name: string): string {
  const escape = (reserved: string) => `%${reserved.charCodeAt(0).toString(16)}`;
  return `name-${foldName(name).replace(/[<>:"/\\|?*%]/g, escape)}.lock`;
}

/** Reads what a user typed to mean a session: digits are an id, and anything else is a name. */
export function parseSelector(selector: string | number): number | string {
  if (typeof selector === "string" && !/^(-?\d+|\s*)$/.test(selector)) return selector;
  const id = Number(selector);
  if (Number.isInteger(id) && id >= 1 && id <= MAX_ID) return id;
  throw new UsageError(
    `${JSON.stringify(selector)} is not a session's id or name\n` +
      `Ids run from 1 to ${MAX_ID}; "dure list" shows them`,
  );
}
