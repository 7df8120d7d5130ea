import type { Console } from "../ports/console.ts";
import { DureError } from "../support/errors.ts";
import { MAX_SIDE, type Size } from "../support/size.ts";

/** Refuses to go on without a console, before anything is started or taken over. */
export function requireConsole(console: Console, alternative: string): void {
  if (console.isInteractive()) return;
  throw new DureError(
    `This needs a console, and standard input or output is not one\n${alternative}`,
  );
}

/** The console's size, within what a session can have. */
export function sizeOf(console: Pick<Console, "size">): Size {
  const { columns, rows } = console.size();
  const clamp = (side: number) => Math.min(Math.max(side, 1), MAX_SIDE);
  return { columns: clamp(columns), rows: clamp(rows) };
}
