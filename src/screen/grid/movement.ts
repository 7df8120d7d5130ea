// The control functions that move the cursor or set what it moves within.
import type { Grid } from "../grid.ts";
import { MAX_ROW_ANNOTATIONS } from "../limits.ts";
import { shiftColumns } from "./editing.ts";
import { TAB } from "./row.ts";
import { nextDefaultStop } from "./tab_stops.ts";

/** Carries out a control function. A parameter that was left out is 0 or missing. */
export type ControlFunction = (grid: Grid, parameters: readonly number[]) => void;

export const MOVING_CONTROLS: Readonly<Record<string, (grid: Grid) => void>> = {
  "\b": (grid) => move(grid, grid.x - 1, grid.y, true),
  "\t": tab,
  "\n": (grid) => grid.lineFeed(grid.modes.newline),
  "\v": (grid) => grid.lineFeed(grid.modes.newline),
  "\f": (grid) => grid.lineFeed(grid.modes.newline),
  "\r": (grid) => move(grid, toColumn(grid, 1), grid.y, true),
};

export const MOVING_ESCAPES: Readonly<Record<string, (grid: Grid) => void>> = {
  "D": (grid) => grid.lineFeed(false), // IND
  "E": (grid) => grid.lineFeed(true), // NEL
  "H": (grid) => grid.tabStops.set(grid.x, true), // HTS
  "M": (grid) => { // RI
    if (grid.y === grid.margins.top && grid.isBetweenSides) grid.shiftRows(grid.margins, 1);
    else if (grid.y > 0) grid.place(grid.x, grid.y - 1);
  },
  "6": (grid) => { // DECBI
    if (grid.x === grid.margins.left && grid.isInRegion) shiftColumns(grid, grid.margins, 1);
    else if (grid.x > 0) grid.place(grid.x - 1, grid.y);
  },
  "9": (grid) => { // DECFI
    if (grid.x === grid.margins.right && grid.isInRegion) shiftColumns(grid, grid.margins, -1);
    else if (grid.x < grid.rows[grid.y].width - 1) grid.place(grid.x + 1, grid.y);
  },
};

export const MOVING_SEQUENCES: Readonly<Record<string, ControlFunction>> = {
  "A": (grid, [n]) => move(grid, grid.x, grid.y - (n || 1), true), // CUU
  "B": (grid, [n]) => move(grid, grid.x, grid.y + (n || 1), true), // CUD
  "C": (grid, [n]) => move(grid, grid.x + (n || 1), grid.y, true), // CUF
  "D": (grid, [n]) => move(grid, grid.x - (n || 1), grid.y, true), // CUB
  "E": (grid, [n]) => move(grid, toColumn(grid, 1), grid.y + (n || 1), true), // CNL
  "F": (grid, [n]) => move(grid, toColumn(grid, 1), grid.y - (n || 1), true), // CPL
  "G": (grid, [n]) => move(grid, toColumn(grid, n), grid.y), // CHA
  "`": (grid, [n]) => move(grid, toColumn(grid, n), grid.y), // HPA
  "a": (grid, [n]) => move(grid, grid.x + (n || 1), grid.y), // HPR
  "d": (grid, [n]) => move(grid, grid.x, toRow(grid, n)), // VPA
  "e": (grid, [n]) => move(grid, grid.x, grid.y + (n || 1)), // VPR
  "H": (grid, [row, column]) => address(grid, column, row), // CUP
  "f": (grid, [row, column]) => address(grid, column, row), // HVP
  "I": (grid, [n]) => tabForward(grid, n || 1), // CHT
  "Z": (grid, [n]) => tabBack(grid, n || 1), // CBT
  "g": ({ tabStops, x }, [which]) => { // TBC
    if (which === 0) tabStops.set(x, false);
    if (which === 3) tabStops.reset(false);
  },
  "?W": (grid, [which]) => { // DECST8C
    if (which === 0 || which === 5) grid.tabStops.reset(true);
  },
  "r": (grid, [first, last]) => { // DECSTBM
    const [top, bottom] = [(first || 1) - 1, (last || grid.rows.length) - 1];
    if (top >= bottom || bottom >= grid.rows.length) return;
    grid.margins = { ...grid.margins, top, bottom };
    address(grid, 1, 1);
  },
};

/** DECSLRM */
export function setSideMargins(grid: Grid, [first, last]: readonly number[]): void {
  const [left, right] = [(first || 1) - 1, (last || grid.columns) - 1];
  if (left >= right || right >= grid.columns) return;
  grid.margins = { ...grid.margins, left, right };
  address(grid, 1, 1);
}

/** Moves to a position that counts from one, and in origin mode from the margins. */
export function address(grid: Grid, column: number, row: number): void {
  move(grid, toColumn(grid, column), toRow(grid, row));
}

function toColumn({ modes, margins }: Grid, column: number): number {
  return (modes.origin ? margins.left : 0) + (column || 1) - 1;
}

function toRow({ modes, margins }: Grid, row: number): number {
  return (modes.origin ? margins.top : 0) + (row || 1) - 1;
}

/** A margin stops only a cursor that comes from its inner side. */
function move(grid: Grid, column: number, row: number, stopsAtMargins = false): void {
  if (stopsAtMargins || grid.modes.origin) {
    const { x, y, margins: { top, bottom, left, right } } = grid;
    row = Math.max(Math.min(row, grid.rows.length - 1), 0);
    if (grid.isBetweenSides) {
      if (y >= top) row = Math.max(row, top);
      if (y <= bottom) row = Math.min(row, bottom);
    }
    if (row >= top && row <= bottom) {
      if (x >= left) column = Math.max(column, left);
      if (x <= right) column = Math.min(column, right);
    }
  }
  grid.place(column, row);
}

/** Leaves a trace, so that the text can be read back with its tab. */
function tab(grid: Grid): void {
  const { x } = grid;
  const row = grid.rows[grid.y];
  tabForward(grid, 1);
  if (x === row.width - 1) {
    const { annotations = [] } = row;
    const column = grid.wrapPending ? x + 1 : x;
    const fits = annotations.length < MAX_ROW_ANNOTATIONS &&
      annotations.every((other) => other.column <= column);
    if (fits) row.annotations = [...annotations, { column, output: "\t" }];
  } else if (grid.x === nextDefaultStop(x, row.width) && row.content(x) === 0) {
    row.put(x, TAB, row.style(x));
  }
}

function tabForward(grid: Grid, count: number): void {
  const last = grid.limit - 1;
  while (grid.x < last && count > 0) if (grid.tabStops.has(++grid.x)) count--;
}

function tabBack(grid: Grid, count: number): void {
  const { left } = grid.margins;
  const first = grid.isInRegion && grid.x >= left ? left : 0;
  while (grid.x > first && count > 0) if (grid.tabStops.has(--grid.x)) count--;
  grid.wrapPending = false;
}
