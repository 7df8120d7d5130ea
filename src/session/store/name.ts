import { DureError, UsageError } from "../../support/errors.ts";
import { MAX_ID } from "./record.ts";

/** Another session has the name, or is starting under it. */
export class NameTakenError extends DureError {
  constructor(name: string) {
    super(
      `A session named ${JSON.stringify(name)} already exists\n` +
        "Choose another name, or resume or kill that session",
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
