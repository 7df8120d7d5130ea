import type { Cell } from "./frame.ts";
import { penOf, sameCellStyle, UNSTYLED } from "./grid/cell_style.ts";
import { type Row, WIDE } from "./grid/row.ts";
import { DEFAULT_PEN, type Pen } from "./pen.ts";

export function trimmedText(row: Row): string {
  return row.text(0, row.textEnd);
}

/** The row as a frame has it. */
export function cellsOf(row: Row, end = row.end): Cell[] {
  const cells: Cell[] = [];
  for (const [from, to, { style }] of runsOf(row, end)) {
    for (let column = from; column < to; column += cells[cells.length - 1].width) {
      cells.push({
        text: row.character(column),
        width: row.content(column) & WIDE ? 2 : 1,
        ...style,
      });
    }
  }
  return cells;
}

/** A string that is equal for two rows exactly when their cells are. */
export function styledText(row: Row): string {
  let text = "";
  let previous = DEFAULT_PEN;
  for (const [from, to, pen] of runsOf(row, row.end)) {
    text += pen.after(previous) + row.text(from, to);
    previous = pen;
  }
  return text;
}

/** The ranges of columns that share a pen. */
function runsOf(row: Row, end: number): [from: number, to: number, pen: Pen][] {
  const runs: [number, number, Pen][] = [];
  const styleAt = (column: number) => row.isStyled(column) ? row.style(column) : UNSTYLED;
  for (let from = 0, to = 0; from < end; from = to) {
    const style = styleAt(from);
    while (to < end && sameCellStyle(styleAt(to), style)) to++;
    runs.push([from, to, penOf(style)]);
  }
  return runs;
}
