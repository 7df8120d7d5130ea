// The control functions that erase, insert, delete and scroll.
import type { Area, Grid } from "../grid.ts";
import { BG_PROTECTED, UNSTYLED } from "./cell_style.ts";
import type { ControlFunction } from "./movement.ts";

export const EDITING_SEQUENCES: Readonly<Record<string, ControlFunction>> = {
  "@": (grid, [n]) => shiftCharacters(grid, n || 1), // ICH
  "P": (grid, [n]) => shiftCharacters(grid, -(n || 1)), // DCH
  "L": (grid, [n]) => shiftLines(grid, n || 1), // IL
  "M": (grid, [n]) => shiftLines(grid, -(n || 1)), // DL
  "'}": (grid, [n]) => shiftFromCursor(grid, n || 1), // DECIC
  "'~": (grid, [n]) => shiftFromCursor(grid, -(n || 1)), // DECDC
  "T": (grid, [n]) => grid.shiftRows(grid.margins, n || 1), // SD
  "S": (grid, [n]) => scrollUp(grid, n || 1), // SU
  "X": (grid, [n]) => { // ECH
    const row = grid.rows[grid.y];
    row.fill(grid.x, Math.min(grid.x + (n || 1), row.width), 0, grid.eraseStyle);
    grid.wrapPending = false;
  },
  "K": (grid, [part]) => eraseInLine(grid, part, erase), // EL
  "?K": (grid, [part]) => eraseInLine(grid, part, eraseUnprotected), // DECSEL
  "J": (grid, [part]) => eraseInDisplay(grid, part), // ED
  "?J": (grid, [part]) => { // DECSED
    eraseInLine(grid, part, eraseUnprotected);
    for (const area of otherRows(grid, part)) eraseUnprotected(grid, area);
  },
};

export const EDITING_ESCAPES: Readonly<Record<string, (grid: Grid) => void>> = {
  "#3": (grid) => setDoubleSize(grid, "3"), // DECDHL, top half
  "#4": (grid) => setDoubleSize(grid, "4"), // DECDHL, bottom half
  "#5": (grid) => setDoubleSize(grid, ""), // DECSWL
  "#6": (grid) => setDoubleSize(grid, "6"), // DECDWL
};

export function erase({ rows, eraseStyle }: Grid, { top, bottom, left, right }: Area): void {
  for (let y = top; y <= bottom; y++) rows[y].fill(left, right + 1, 0, eraseStyle);
}

/** The cells keep their styles. */
export function eraseUnprotected({ rows }: Grid, { top, bottom, left, right }: Area): void {
  for (const row of rows.slice(top, bottom + 1)) {
    for (let x = left; x <= right && x < row.used; x++) {
      const style = row.style(x);
      if (!(style.bg & BG_PROTECTED)) row.put(x, 0, style);
    }
  }
}

/** Moves the cells of an area right, or left for a negative count, and erases what they leave. */
export function shiftColumns(grid: Grid, area: Area, count: number): void {
  const { top, bottom, left, right } = area;
  const distance = Math.min(Math.abs(count), right - left + 1);
  const kept = right - left + 1 - distance;
  const [from, to] = count > 0 ? [left, left + distance] : [left + distance, left];
  if (kept > 0) {
    for (const row of grid.rows.slice(top, bottom + 1)) row.copy(to, row.clone(), from, kept);
  }
  erase(grid, count > 0 ? { ...area, right: to - 1 } : { ...area, left: left + kept });
}

/** The console host, like tmux, moves the text of a screen that is cleared into the history. */
export function clearScreen(grid: Grid): void {
  if (grid.showsMain) {
    const used = grid.rows.findLastIndex((row) => row.textEnd > 0 || row.annotations) + 1;
    for (let i = 0; i < used; i++) grid.scrollUp("clearing");
  }
  for (const row of grid.rows) row.reset(grid.eraseStyle);
  grid.wrapPending = false;
  if (grid.showsMain) grid.listener.wiping?.();
  if (grid.showsMain) grid.listener.cleared?.();
}

/** The cells of DECALN. */
export function fillWithE(grid: Grid): void {
  blankOut(grid, grid.whole);
  for (const row of grid.rows) row.fill(0, grid.columns, "E".charCodeAt(0), UNSTYLED);
}

function eraseInLine(grid: Grid, part: number, how: typeof erase): void {
  if (part > 2) return;
  const { x, y } = grid;
  const left = part === 0 ? x : 0;
  how(grid, { top: y, bottom: y, left, right: part === 1 ? x : grid.rows[y].width - 1 });
  if (left === 0 && part !== 1) grid.unwrap(y);
  grid.wrapPending = false;
}

function eraseInDisplay(grid: Grid, part: number): void {
  if (part === 2) return clearScreen(grid);
  if (part > 3) return;
  if (part === 0 && grid.showsMain && grid.x === 0 && grid.y === 0) grid.listener.wiping?.();
  if (part === 0 && grid.x === 0) grid.rows[grid.y].doubleSize = "";
  eraseInLine(grid, part, erase);
  for (const area of otherRows(grid, part)) blankOut(grid, area);
  if (part === 1) grid.unwrap(grid.y);
  grid.wrapPending = false;
  if (!grid.showsMain) return;
  // Older hosts clear the screen row by row, and then erase the history from the home position.
  if (part !== 1 && grid.x === 0 && grid.y === 0) grid.listener.cleared?.();
  if (part === 3) grid.listener.eraseHistory?.();
}

/** The whole rows that a part of the display takes in, apart from the cursor's. */
function otherRows({ whole, y }: Grid, part: number): Area[] {
  const [below, above] = [{ ...whole, top: y + 1 }, { ...whole, bottom: y - 1 }];
  return [[below], [above], [above, below]][part] ?? [];
}

function blankOut({ rows, eraseStyle }: Grid, { top, bottom }: Area): void {
  for (const row of rows.slice(top, bottom + 1)) {
    const { wrapForced } = row;
    row.reset(eraseStyle);
    row.wrapForced = wrapForced;
  }
}

/** Goes row by row, so that each can be read as it leaves. */
function scrollUp(grid: Grid, count: number): void {
  const { top, bottom } = grid.margins;
  const first = Math.max(bottom + 1 - count, top);
  const forced = grid.rows.slice(first, bottom + 1).map((row) => row.wrapForced);
  for (const _ of forced) grid.scrollUp("sequence");
  for (const [i, wrapForced] of forced.entries()) grid.rows[first + i].wrapForced = wrapForced;
}

function shiftCharacters(grid: Grid, count: number): void {
  const { x, y, margins } = grid;
  if (grid.isInRegion && !grid.isBetweenSides) return;
  const right = Math.min(grid.isInRegion ? margins.right : Infinity, grid.rows[y].width - 1);
  shiftColumns(grid, { top: y, bottom: y, left: x, right }, count);
  grid.wrapPending = false;
}

function shiftFromCursor(grid: Grid, count: number): void {
  if (!grid.isInRegion || !grid.isBetweenSides) return;
  shiftColumns(grid, { ...grid.margins, left: grid.x }, count);
}

function shiftLines(grid: Grid, count: number): void {
  if (!grid.isInRegion || !grid.isBetweenSides) return;
  grid.shiftRows({ ...grid.margins, top: grid.y }, count);
  grid.place(grid.margins.left, grid.y);
}

function setDoubleSize(grid: Grid, size: string): void {
  if (grid.modes.sideMargins) return;
  const { x, y } = grid;
  const row = grid.rows[y];
  if (size !== row.doubleSize) {
    row.doubleSize = size;
    row.wrapForced = false;
    row.fill(row.width, row.columns, 0, grid.eraseStyle);
    grid.unwrap(y);
    grid.unwrap(y + 1);
  }
  grid.place(x, y);
}
