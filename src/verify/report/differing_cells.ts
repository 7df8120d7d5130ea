import type { Cell, Frame } from "../../screen/frame.ts";
import type { RowStretch } from "../../screen/render/svg.ts";
import { BLANK_CELL } from "../../terminal/locate/screen_copy.ts";

/** Where two pictures differ in text or in style. */
export function differingCells(a: Frame, b: Frame): RowStretch[] {
  const stretches: RowStretch[] = [];
  const blank = lookOf(BLANK_CELL);
  for (let row = 0; row < Math.max(a.rows.length, b.rows.length); row++) {
    const [left, right] = [a, b].map(({ rows }) =>
      (rows[row] ?? []).flatMap((cell) => Array<string>(cell.width).fill(lookOf(cell)))
    );
    for (let column = 0; column < Math.max(left.length, right.length); column++) {
      if ((left[column] ?? blank) === (right[column] ?? blank)) continue;
      const last = stretches.at(-1);
      if (last?.row === row && last.column + last.width === column) last.width++;
      else stretches.push({ row, column, width: 1 });
    }
  }
  return stretches;
}

function lookOf(cell: Cell): string {
  return JSON.stringify(cell, Object.keys(cell).sort());
}
