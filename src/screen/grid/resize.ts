import type { Size } from "../../support/size.ts";
import { blankRows, type Grid, type Position } from "../grid.ts";
import { GAP, Row, TAIL } from "./row.ts";

/**
 * Resizes as the console host does, since the app's next cursor move counts on its rows. The main
 * screen is rewrapped, without its history. Rows leave its top only when the text needs the room,
 * and the cursor's row never does. The alternate screen is cut or padded.
 */
export function resizeGrid(grid: Grid, size: Size): void {
  // The host takes rows away in a second step, which matters where wrapped rows are blank.
  const { length: rows } = grid.rows;
  if (size.rows < rows && size.columns !== grid.columns) resizeOnce(grid, { ...size, rows });
  resizeOnce(grid, size);
}

function resizeOnce(grid: Grid, { columns, rows: height }: Size): void {
  const { showsMain, margins, whole, x, y } = grid;
  // The host forgets a pending wrap, so that the next character would replace the last.
  const isPending = showsMain && grid.wrapPending;
  const from = showsMain ? { column: x, row: y } : grid.mainCursor;
  const { rows, cursor } = rewrap(grid.main, from, columns, height);

  const gone = Math.max(rows.length - height, 0);
  for (let i = 0; i < gone; i++) {
    grid.listener.retire?.(rows[i], rows[i + 1].isWrapped, rows[i + 1]);
  }
  const below = grid.main.slice(usedRows(grid.main, from)).map((row) => cut(row, columns));
  grid.main = padded(rows.slice(gone).concat(below), columns, height);
  grid.mainCursor = { column: cursor.column, row: cursor.row - gone };
  grid.columns = columns;

  if (showsMain) {
    grid.rows = grid.main;
    const last = grid.rows[grid.mainCursor.row].startOf(cursor.column);
    const after = isPending ? endOfCharacter(grid.rows[grid.mainCursor.row], last) : last;
    grid.place(after, grid.mainCursor.row);
    grid.wrapPending = after > grid.x && isPending;
  } else {
    const top = Math.max(y - height + 1, 0);
    grid.rows = padded(grid.rows.slice(top).map((row) => cut(row, columns)), columns, height);
    grid.place(x, y - top);
  }

  const [top, bottom] = keptMargins(margins.top, margins.bottom, whole.bottom, height - 1);
  const [left, right] = keptMargins(margins.left, margins.right, whole.right, columns - 1);
  grid.margins = { top, bottom, left, right };
  if (grid.modes.origin && !(grid.isInRegion && grid.isBetweenSides)) {
    grid.place(Math.min(Math.max(grid.x, left), right), Math.min(Math.max(grid.y, top), bottom));
  }
  grid.settleCursor();
}

function usedRows(rows: readonly Row[], cursor: Position): number {
  return Math.max(rows.findLastIndex((row) => row.textEnd > 0 || row.wrapForced), cursor.row) + 1;
}

/** Lays the text out anew, as far as a screen that starts with the cursor's row would show it. */
function rewrap(old: readonly Row[], from: Position, columns: number, height: number) {
  const rows: Row[] = [];
  let cursor: Position | undefined;
  let row: Row | undefined;
  let x = 0;
  const startRow = (isWrapped: boolean): Row => {
    if (row) row.wrapForced = true;
    x = 0;
    rows.push(row = Object.assign(new Row(columns), { isWrapped }));
    return row;
  };

  for (const [y, source] of old.slice(0, usedRows(old, from)).entries()) {
    if (cursor && rows.length > cursor.row + height) break;
    if (source.doubleSize) {
      row = undefined;
      if (y === from.row) cursor = { column: Math.min(from.column, columns - 1), row: rows.length };
      rows.push(cut(source, columns));
      continue;
    }
    const isPadded = source.content(source.columns - 1) === GAP;
    // The spaces at the end of a line are not wrapped. Programs clear a screen by writing them.
    let end = source.wrapForced ? source.columns - Number(isPadded) : source.textEnd;
    if (y === from.row) end = Math.max(end, endOfCharacter(source, from.column));
    let at = 0;
    do {
      if (!row || x === columns) row = startRow(at > 0 || source.isWrapped);
      let count = Math.min(end - at, columns - x);
      const isCut = at + count < end && (source.content(at + count) & TAIL) !== 0;
      if (isCut) row.put(columns - 1, GAP, source.style(at + --count));
      const isLast = at + count === end;
      // The blanks after the text are kept as far as they fit.
      const blanks = isLast && !source.wrapForced ? columns - x - count : 0;
      copyPart(row, x, source, at, count + blanks, isLast);
      if (y === from.row && from.column >= at && from.column < at + count) {
        cursor = { column: x + from.column - at, row: rows.length - 1 };
      }
      at += count;
      x = isCut ? columns : x + count;
    } while (at < end);
    if (!source.wrapForced) row = undefined;
  }
  // A row that was cut from the line above it, or put after a double-size one, starts a line.
  for (const [y, row] of rows.entries()) row.isWrapped &&= y === 0 || rows[y - 1].wrapForced;
  return { rows: rows.slice(0, cursor!.row + height), cursor: cursor! };
}

/** Copies cells with their annotations. A background that reached the edge still does. */
function copyPart(row: Row, to: number, source: Row, from: number, count: number, isLast: boolean) {
  const available = Math.min(count, source.columns - from);
  if (from < source.used) row.copy(to, source, from, Math.min(available, source.used - from));
  const edge = source.columns - 1;
  if (source.content(edge) === 0) row.fill(to + available, to + count, 0, source.style(edge));
  for (const { column, output } of source.annotations ?? []) {
    if (column < from || column >= from + count && !isLast) continue;
    const moved = { column: to + Math.min(column - from, count), output };
    row.annotations = [...row.annotations ?? [], moved];
  }
}

function cut(source: Row, columns: number): Row {
  const row = new Row(columns);
  row.doubleSize = source.doubleSize;
  copyPart(row, 0, source, 0, columns, true);
  row.fill(row.width, columns, 0, row.style(columns - 1));
  row.isWrapped = source.isWrapped && columns === source.columns;
  return row;
}

function padded(rows: Row[], columns: number, height: number): Row[] {
  return rows.slice(0, height).concat(blankRows(columns, Math.max(height - rows.length, 0)));
}

function endOfCharacter(row: Row, column: number): number {
  return column + 1 < row.columns && row.content(column + 1) & TAIL ? column + 2 : column + 1;
}

/** Margins outlast a resize, unless they were the screen's edges or no longer fit. */
function keptMargins(first: number, last: number, oldEdge: number, edge: number): number[] {
  return first === 0 && last === oldEdge || first >= edge
    ? [0, edge]
    : [first, Math.min(last, edge)];
}
