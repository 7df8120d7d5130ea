import type { Tie } from "../../ports/processes.ts";
import type { Size } from "../../support/size.ts";

/** Text that a session shows ahead of its app's output. */
export interface Banner {
  readonly bytes: Uint8Array;
  /** The row below it, where the app's console has to start. */
  readonly rows: number;
}

/** What to tell the user of a session that may not outlive whatever launched it. */
export function tieWarning(tie: Tie): string | undefined {
  if (tie === "none") return undefined;
  const risk = tie === "confirmed"
    ? "This session will die with the program that launched dure, whose job holds it"
    : "This session may die with the program that launched dure: its job cannot be read";
  return `${risk}\nTo keep a session safe, start dure.exe directly from your shell`;
}

/**
 * Attaching scrolls away whatever the client has printed, so a warning that must stay in view is
 * made part of the session's own screen. `warning` is ASCII, which takes a cell a character.
 */
export function bannerOf(warning: string, size: Size): Banner {
  const lines = `warning: ${warning}`.split("\n");
  const rows = lines.reduce((sum, line) => sum + Math.ceil(line.length / size.columns), 0);
  return {
    bytes: new TextEncoder().encode(`${lines.join("\r\n")}\r\n`),
    rows: Math.min(rows, size.rows - 1),
  };
}
