import { MAX_SIDE, type Size } from "../../support/size.ts";
import type { Mark } from "../grid.ts";
import { endOf, isBlank, isWide } from "./cells.ts";
import { type Buffer, type Core, EMPTY, type Line, WORDS } from "./internals.ts";

/** A place in the text. A reflow keeps the object that is each line's first row. */
interface Anchor {
  readonly firstRow: Line;
  readonly offset: number;
  readonly wrapPending: boolean;
}

/**
 * Resizes as the console host does, since the app's next cursor move counts on its rows. It has no
 * history to pull rows back from, pushes rows up only when the text needs the room, and never
 * pushes up the cursor's. Saved cursors stay where they are, as far as the screen reaches.
 *
 * @returns How many rows left the top of the main screen.
 */
export function resize(core: Core, size: Size, saved: readonly Mark[]): number {
  const { normal, alt } = core.buffers;
  const anchors = {
    top: anchorOf(normal, 0, 0),
    cursor: anchorOf(normal, normal.x, normal.y),
  };
  if (size.columns !== core.cols) emptyTrailingSpaces(normal);
  reflow(core, size);

  const { cols: columns, rows } = core;
  const oldTop = positionOf(normal, anchors.top).row;
  const cursor = positionOf(normal, anchors.cursor);
  let last = normal.lines.length - 1;
  while (last > cursor.row && endOf(normal.lines.get(last)) === 0) last--;
  const top = Math.min(Math.max(oldTop, last - rows + 1), cursor.row);

  for (const mark of saved) {
    mark.column = Math.min(mark.column, columns - 1);
    mark.row = Math.min(mark.row, rows - 1);
  }
  showFrom(core, top);
  normal.x = cursor.column;
  normal.y = cursor.row - top;
  // The alternate screen is not reflowed, and xterm.js leaves its rows as long as they were.
  for (let row = 0; row < alt.lines.length; row++) {
    const line = alt.lines.get(row);
    if (isWide(line, columns - 1)) line._data[(columns - 1) * WORDS] = EMPTY;
    line.resize(columns, alt.getNullCell());
  }
  core._inputHandler._parser.precedingJoinState = 0;
  return Math.max(top - oldTop, 0);
}

/**
 * The host does not wrap the spaces at the end of a line, except up to the cursor, and xterm.js
 * would. A console program clears its screen by filling every row with them.
 */
function emptyTrailingSpaces({ lines, ybase, x, y }: Buffer): void {
  for (let row = 0; row < lines.length; row++) {
    if (row + 1 < lines.length && lines.get(row + 1).isWrapped) continue;
    const { length, _data: cells } = lines.get(row);
    const kept = row === ybase + y ? x : 0;
    for (let column = length - 1; column >= kept && isBlank(cells[column * WORDS]); column--) {
      cells[column * WORDS] = EMPTY;
    }
  }
}

/**
 * xterm.js drops rows below the cursor, and history that no longer fits, before it is known what
 * the screen will show. With the cursor at the bottom and room to spare, it only reflows.
 */
function reflow(core: Core, { columns, rows }: Size): void {
  const { normal, alt } = core.buffers;
  const options = core.optionsService.rawOptions;
  const spare = MAX_SIDE * 2;
  normal.y = core.rows - 1;
  options.scrollback += spare;
  // Lent for the call alone, since another user of xterm.js in this process shares the prototype.
  const prototype: Line = Object.getPrototypeOf(normal.lines.get(0));
  const own = prototype.copyCellsFrom;
  prototype.copyCellsFrom = copyCells;
  try {
    core.resize(columns, rows);
  } finally {
    prototype.copyCellsFrom = own;
    options.scrollback -= spare;
  }
  // It would go on to compact the rows on a timer.
  for (const buffer of [normal, alt]) buffer._memoryCleanupQueue.clear();
}

/** xterm.js's own also copies the combining marks of cells past the range, over those of others. */
function copyCells(
  this: Line,
  source: Line,
  from: number,
  to: number,
  count: number,
  backwards: boolean,
) {
  const cell = {};
  for (let step = 0; step < count; step++) {
    const i = backwards ? count - 1 - step : step;
    this.setCell(to + i, source.loadCell(from + i, cell));
  }
}

/** Makes the row `top` the first of the main screen, and drops what does not fit on either side. */
function showFrom({ buffers: { normal }, optionsService, rows }: Core, top: number): void {
  const { lines } = normal;
  const { scrollback } = optionsService.rawOptions;
  normal.ybase = normal.ydisp = Math.min(top, scrollback);
  lines.length = Math.min(lines.length, top + rows);
  lines.trimStart(top - normal.ybase);
  lines.maxLength = scrollback + rows;
  while (lines.length < normal.ybase + rows) lines.push(normal.getBlankLine());
}

function anchorOf({ lines, ybase }: Buffer, column: number, screenRow: number): Anchor {
  let row = ybase + screenRow;
  const wrapPending = column === lines.get(row).length;
  let offset = column;
  while (row > 0 && lines.get(row).isWrapped) offset += wrappedLength(lines, --row);
  return { firstRow: lines.get(row), offset, wrapPending };
}

/** Counts rows from the oldest, where an anchor also lands if its line has been dropped. */
function positionOf({ lines }: Buffer, { firstRow, offset, wrapPending }: Anchor) {
  let row = lines.length - 1;
  while (row > 0 && lines.get(row) !== firstRow) row--;
  while (row + 1 < lines.length && lines.get(row + 1).isWrapped) {
    const length = wrappedLength(lines, row);
    if (offset < length) break;
    offset -= length;
    row++;
  }
  // After text that now ends exactly at the edge, the next character must wrap, not overwrite.
  const width = lines.get(row).length;
  const pending = offset === width || wrapPending && offset > width;
  return { column: pending ? width : Math.min(offset, width - 1), row };
}

/** A row's share of its line, which leaves out the gap before a wide character that did not fit. */
function wrappedLength(lines: Buffer["lines"], row: number): number {
  const { length, _data: cells } = lines.get(row);
  const gap = cells[(length - 1) * WORDS] === EMPTY && isWide(lines.get(row + 1), 0);
  return gap ? length - 1 : length;
}
