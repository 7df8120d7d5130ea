import type { Grid } from "./grid.ts";
import { MAX_MARK_LENGTH, MAX_ROW_ANNOTATIONS } from "./limits.ts";
import { oscSubject } from "./mode_table.ts";
import { osc } from "./sequences.ts";

/** A shell's report of where it is: OSC 133, or VS Code's OSC 633. */
export interface PromptMark {
  /** A: a prompt starts. B: input starts. C: the command runs. D: it has ended. */
  readonly kind: "A" | "B" | "C" | "D";
  /** What follows the letter, such as the status after D. */
  readonly parameters: readonly string[];
}

export function parsePromptMark(command: number, data: string): PromptMark | undefined {
  if (oscSubject(command, data) !== "prompt") return undefined;
  const [kind, ...parameters] = data.split(";");
  return { kind: kind as PromptMark["kind"], parameters };
}

/** Leaves a mark at the cursor. One that the row already has moves there, as a prompt is redrawn. */
export function placePromptMark(grid: Grid, command: number, data: string): void {
  const row = grid.rows[grid.y];
  const column = grid.x + Number(grid.wrapPending);
  const output = osc(`${command};${data.length > MAX_MARK_LENGTH ? data[0] : data}`);
  // Earlier marks stay before it, even if the cursor has gone back past them.
  const earlier = (row.annotations ?? [])
    .filter((other) => other.output !== output)
    .map((other) => ({ ...other, column: Math.min(other.column, column) }));
  row.annotations = [...earlier, { column, output }].slice(-MAX_ROW_ANNOTATIONS);
}
