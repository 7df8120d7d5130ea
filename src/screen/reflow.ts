interface Row {
  readonly length: number;
  readonly isWrapped: boolean;
}

/** History and screen as one list. A reflow keeps the object that is each line's first row. */
export interface Lines<R extends Row> {
  readonly list: { readonly length: number; get(index: number): R };
  /** Whether the row's last cell is only the gap before a wide character that did not fit. */
  gap(row: R, next: R): boolean;
}

/** A place in the text, which a change of width leaves as it is. */
export interface Anchor<R> {
  readonly firstRow: R;
  readonly offset: number;
  readonly wrapPending: boolean;
}

export function anchorOf<R extends Row>(lines: Lines<R>, column: number, row: number): Anchor<R> {
  const wrapPending = column === lines.list.get(row).length;
  let offset = column;
  while (row > 0 && lines.list.get(row).isWrapped) offset += lengthOf(lines, --row);
  return { firstRow: lines.list.get(row), offset, wrapPending };
}

/** Where the anchor is now. One whose line has been dropped from the history is in the first row. */
export function positionOf<R extends Row>(
  lines: Lines<R>,
  { firstRow, offset, wrapPending }: Anchor<R>,
): { column: number; row: number } {
  const { list } = lines;
  let row = list.length - 1;
  while (row > 0 && list.get(row) !== firstRow) row--;
  while (row + 1 < list.length && list.get(row + 1).isWrapped && offset >= lengthOf(lines, row)) {
    offset -= lengthOf(lines, row++);
  }
  const width = list.get(row).length;
  // Text that now ends exactly at the edge must wrap before the next character, not lose its last.
  return {
    column: offset === width || wrapPending && offset > width ? width : Math.min(offset, width - 1),
    row,
  };
}

/**
 * The first row of the screen after a resize, as the console host chooses it. It has no history to
 * pull rows back from, pushes rows up only when the text needs the room, and keeps the cursor's.
 */
export function topAfterResize(
  { oldTop, cursor, last, rows }: { oldTop: number; cursor: number; last: number; rows: number },
): number {
  return Math.min(Math.max(oldTop, last - rows + 1), cursor);
}

function lengthOf<R extends Row>({ list, gap }: Lines<R>, row: number): number {
  return list.get(row).length - (gap(list.get(row), list.get(row + 1)) ? 1 : 0);
}
