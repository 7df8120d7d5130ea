import type { Pen } from "./pen.ts";

/** Neighbouring cells of one row that share a pen. A wide or combined character stands alone. */
export interface Span {
  /** One UTF-16 code unit for each column, unless `cluster` is set. */
  readonly text: string;
  readonly columns: number;
  readonly pen: Pen;
  /** The text is one cell. */
  readonly cluster: boolean;
  /** Nothing was written there, and the text is spaces. */
  readonly erased: boolean;
}

/** One screen's cells. Row 0 is the top of the screen, and history has negative numbers. */
export interface Grid {
  readonly columns: number;
  readonly rows: number;
  readonly history: number;
  /** Whether the row continues the one above. False for rows that do not exist. */
  wrapped(row: number): boolean;
  /** The column after the row's last cell that is not blank and unstyled. */
  end(row: number): number;
  /** The row up to the column `end`. A wide character that this would cut becomes a space. */
  spans(row: number, end: number): Span[];
}

/** The first and last rows that scroll. */
export interface Region {
  readonly top: number;
  readonly bottom: number;
}

/** A cursor position and pen. The column equals the screen's width while a wrap is pending. */
export interface Mark {
  column: number;
  row: number;
  readonly pen: Pen;
}

/**
 * The spans of a row. One that the next continues is given in full, except for the gap that a wide
 * character left when it did not fit.
 */
export function rowSpans(grid: Grid, row: number): Span[] {
  if (!grid.wrapped(row + 1)) return grid.spans(row, grid.end(row));
  const spans = grid.spans(row, grid.columns);
  const last = spans[spans.length - 1];
  if (!last.erased) return spans;
  const [next] = grid.spans(row + 1, 2);
  const isGap = next.cluster && next.columns === 2 && next.pen.after(last.pen) === "";
  return isGap ? grid.spans(row, grid.columns - 1) : spans;
}

export function textOf(spans: readonly Span[]): string {
  let text = "";
  for (const span of spans) text += span.text;
  return text;
}
