import type { Cell } from "../../screen/frame.ts";
import {
  BLANK_CELL,
  boundsOf,
  placed,
  type Rectangle,
  type ScreenCopy,
} from "../../terminal/locate/screen_copy.ts";
import { TextSearch } from "../../terminal/locate/search.ts";

/** What a snapshot leaves out: each match of a text or a pattern, or a rectangle. */
export type Mask = TextSearch | Rectangle;

export const MASKED_CELL: Cell = { text: "▒", width: 1 };

/** The rows of `part`, with an unstyled `▒` in each column that a mask covers on `screen`. */
export function maskedRows(screen: ScreenCopy, part: ScreenCopy, masks: readonly Mask[]): Cell[][] {
  const { frame: { rows, size }, origin } = part;
  const covered = rows.map(() => new Set<number>());
  const cover = (row: number, first: number, last: number) => {
    const end = Math.min(last - origin.column, size.columns - 1);
    for (let at = Math.max(first - origin.column, 0); at <= end; at++) {
      covered[row - origin.row]?.add(at);
    }
  };
  for (const mask of masks) {
    if (mask instanceof TextSearch) {
      for (const { row, column } of mask.on(screen).flat()) cover(row, column, column);
      continue;
    }
    const [top, bottom] = boundsOf(mask.rows, screen.size.rows);
    for (let row = top; row <= bottom; row++) {
      cover(row, ...boundsOf(mask.columns, screen.size.columns));
    }
  }
  return rows.map((cells, row) => {
    const columns = covered[row];
    if (columns.size === 0) return cells;
    const used = cells.reduce((sum, { width }) => sum + width, 0);
    const blanks = Array(Math.max(Math.max(...columns) + 1 - used, 0)).fill(BLANK_CELL);
    return placed([...cells, ...blanks]).flatMap(({ cell, column }) =>
      columns.has(column) || columns.has(column + cell.width - 1)
        ? Array(cell.width).fill(MASKED_CELL)
        : cell
    );
  });
}
