// The control functions that act on a rectangle of cells.
import type { Area, Grid } from "../grid.ts";
import { FLAG_PARAMETERS } from "../pen.ts";
import { BG_EXTRA, type CellStyle, FG_UNDERLINE, FLAG_BITS } from "./cell_style.ts";
import { erase, eraseUnprotected } from "./editing.ts";
import { columnsOf } from "./graphemes.ts";
import type { ControlFunction } from "./movement.ts";
import { TAIL, WIDE } from "./row.ts";

export const RECTANGLE_SEQUENCES: Readonly<Record<string, ControlFunction>> = {
  "$z": (grid, edges) => erase(grid, areaOf(grid, edges)), // DECERA
  "${": (grid, edges) => eraseUnprotected(grid, areaOf(grid, edges)), // DECSERA
  "$x": (grid, [code, ...edges]) => fill(grid, areaOf(grid, edges), code || 0x20), // DECFRA
  "$v": copy, // DECCRA
};

/**
 * DECCARA and DECRARA.
 *
 * @param isRectangle False takes in the rest of the first row and the start of the last, and the
 * whole rows between them, as DECSACE does by default.
 */
export function restyleArea(
  grid: Grid,
  edges: readonly number[],
  isRectangle: boolean,
  change: (style: CellStyle) => CellStyle,
): void {
  const { top, bottom, left, right } = areaOf(grid, edges);
  for (let y = top; y <= bottom; y++) {
    const row = grid.rows[y];
    const from = isRectangle || y === top ? left : 0;
    const to = isRectangle || y === bottom ? right : grid.columns - 1;
    for (let x = from; x <= to; x++) {
      if (!(row.content(x) & TAIL)) row.restyle(x, change(row.style(x)));
    }
  }
}

/** A style with the attributes of DECRARA turned over. 0 stands for all of them. */
export function toggled(style: CellStyle, parameters: readonly number[]): CellStyle {
  const isMeant = (parameter: number) => parameters.includes(parameter) || !parameters[0];
  const result = { ...style, fg: style.fg ^ (isMeant(4) ? FG_UNDERLINE : 0) };
  for (const [flag, word, bit] of FLAG_BITS) {
    if (isMeant(FLAG_PARAMETERS[flag])) result[word] ^= 1 << bit;
  }
  if (!style.extra || result.fg & FG_UNDERLINE) return result;
  // The underline's style and colour go with it.
  const { link } = style.extra;
  return link
    ? { ...result, extra: { underline: 0, link } }
    : { ...result, bg: result.bg & ~BG_EXTRA, extra: undefined };
}

function areaOf(
  { addressable: within }: Grid,
  [top, left, bottom, right]: readonly number[],
): Area {
  const row = (n: number) => Math.min(within.top + n - 1, within.bottom);
  const column = (n: number) => Math.min(within.left + n - 1, within.right);
  return {
    top: row(top || 1),
    left: column(left || 1),
    bottom: row(bottom || Infinity),
    right: column(right || Infinity),
  };
}

function fill({ rows, style }: Grid, { top, bottom, left, right }: Area, code: number): void {
  if (code > 0xffff || /[\p{Cc}\p{Cs}]/u.test(String.fromCharCode(code))) return;
  const isWide = columnsOf(code) === 2;
  for (const row of rows.slice(top, bottom + 1)) {
    row.fill(left, right + 1, isWide ? 0 : code, style);
    for (let x = left; isWide && x < right; x += 2) row.put(x, code | WIDE, style);
  }
}

function copy(grid: Grid, parameters: readonly number[]): void {
  const [fromPage, top, left, toPage] = parameters.slice(4);
  if (fromPage > 1 || toPage > 1) return;
  const from = areaOf(grid, parameters);
  const to = areaOf(grid, [top, left]);
  const width = Math.min(from.right - from.left, to.right - to.left) + 1;
  const height = Math.min(from.bottom - from.top, to.bottom - to.top) + 1;
  if (width < 1 || height < 1) return;
  const sources = grid.rows.slice(from.top, from.top + height).map((row) => row.clone());
  for (const [i, source] of sources.entries()) {
    const count = Math.min(width, source.width - from.left);
    if (count > 0) grid.rows[to.top + i].copy(to.left, source, from.left, count);
  }
}
