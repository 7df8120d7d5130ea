import type { QuerySource } from "./answers.ts";
import { COLOR_SCHEME_REPORTS, FOCUS_REPORTS, SIZE_REPORTS } from "./mode_table.ts";
import type { Query } from "./query.ts";
import { CSI } from "./sequences.ts";

/** What has happened to the terminal that shows a session. */
export type TerminalChange = "gone" | "attached" | "resized";

/** The input that tells an app of a change, as far as it has asked to be told. */
export function subscribedReports(change: TerminalChange, source: QuerySource): string {
  const { state, terminal, grid: { columns, rows: { length: rows } } } = source;
  const focus = state.isOn(FOCUS_REPORTS) ? `${CSI}${change === "gone" ? "O" : "I"}` : "";
  if (change === "gone") return focus;
  const { width, height } = terminal.cell;
  const size = state.isOn(SIZE_REPORTS)
    ? `${CSI}48;${rows};${columns};${rows * height};${columns * width}t`
    : "";
  if (change === "resized") return size;
  return focus + (state.isOn(COLOR_SCHEME_REPORTS) ? terminal.colorScheme : "") + size;
}

/** Setting the mode for size reports also asks for the first, on a terminal that has them. */
export function sizeSubscription(modes: readonly number[], source: QuerySource): Query | undefined {
  const isSet = modes.some((mode) => `?${mode}` === SIZE_REPORTS);
  if (!isSet || !source.terminal.knowsMode(SIZE_REPORTS)) return undefined;
  return { kind: "size-report", answer: subscribedReports("resized", source), universal: false };
}
