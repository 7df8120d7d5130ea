import type { Grid } from "../grid.ts";
import { MAX_CELL_LENGTH } from "../limits.ts";
import type { CellStyle } from "./cell_style.ts";
import { columnsOf, extendsCluster, joins, plainColumnsOf } from "./graphemes.ts";
import { CLUSTER, CODE_POINT, GAP, type Row, TAIL, WIDE, WORDS } from "./row.ts";

/** Below this, every printable character is one column wide and starts a cell of its own. */
const FIRST_COMBINING = 0x300;

/** Writes text at the cursor. Where the text is cut into runs makes no difference. */
export class Printer {
  /** The column of the last character, on the cursor's row, if nothing has happened since. */
  last: number | undefined;
  /** That character's text, if it was left out because it did not fit and there is no autowrap. */
  dropped: string | undefined;
  #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** Something other than text has happened. */
  interrupt(): void {
    this.last = this.dropped = undefined;
  }

  print(codes: Uint32Array, start: number, end: number): void {
    const { style, modes } = this.#grid;
    const canCopy = !style.extra && !modes.insert;
    for (let at = start; at < end;) {
      const code = codes[at];
      if (this.#join(code)) {
        at++;
        continue;
      }
      const copied = canCopy ? this.#copy(codes, at, end) : 0;
      if (copied === 0) this.#write(columnsOf(code) === 2 ? code | WIDE : code, style);
      at += copied || 1;
    }
  }

  /** Writes the last character again. */
  repeat(count: number): void {
    if (this.last === undefined) return;
    const { rows, y, style } = this.#grid;
    const content = rows[y].content(this.last);
    const cluster = content & CLUSTER ? rows[y].character(this.last) : undefined;
    while (count-- > 0) this.#write(content, style, cluster);
  }

  /** The common case: a cell for each code point, as far as the row reaches. Returns how many. */
  #copy(codes: Uint32Array, start: number, end: number): number {
    const grid = this.#grid;
    if (grid.wrapPending) grid.lineFeed(true, true);
    const { x, limit, style: { fg, bg } } = grid;
    const row = grid.rows[grid.y];
    const { cells } = row;
    const startsInCharacter = (cells[x * WORDS] & TAIL) !== 0;
    let at = start;
    let last = x;
    let after = x;
    for (; at < end; at++) {
      const code = codes[at];
      const width = code < FIRST_COMBINING ? 1 : plainColumnsOf(code);
      if (width === 0 || after + width > limit) break;
      const word = (last = after) * WORDS;
      after += width;
      cells[word] = width === 1 ? code : code | WIDE;
      cells[word + 1] = fg;
      cells[word + 2] = bg;
      if (width === 1) continue;
      cells[word + WORDS] = TAIL;
      cells[word + WORDS + 1] = fg;
      cells[word + WORDS + 2] = bg;
    }
    if (at === start) return 0;
    if (startsInCharacter) cells[(x - 1) * WORDS] = 0;
    row.prepare(x, after);
    this.#advance(last, after, limit);
    return at - start;
  }

  #write(content: number, style: CellStyle, cluster?: string): void {
    const grid = this.#grid;
    const width = content & WIDE ? 2 : 1;
    if (grid.wrapPending) grid.lineFeed(true, true);
    if (grid.x + width > grid.limit) {
      grid.rows[grid.y].put(grid.x, GAP, style);
      if (grid.modes.autowrap) grid.lineFeed(true, true);
      if (grid.x + width > grid.limit) {
        this.last = undefined;
        this.dropped = cluster ?? String.fromCodePoint(content & CODE_POINT);
        return;
      }
    }
    const { x, limit } = grid;
    const row = grid.rows[grid.y];
    if (grid.modes.insert) makeRoom(row, x, width, limit);
    row.put(x, content, style, cluster);
    this.#advance(x, x + width, limit);
  }

  /** Adds a code point to the cell before the cursor, if it belongs to that cluster. */
  #join(code: number): boolean {
    if (this.dropped !== undefined) {
      if (!extendsCluster(this.dropped, code)) return false;
      if (this.dropped.length < MAX_CELL_LENGTH) this.dropped += String.fromCodePoint(code);
      return true;
    }
    if (code < 0x80 && this.last === undefined) return false;
    const grid = this.#grid;
    const row = grid.rows[grid.y];
    const before = grid.wrapPending ? grid.x : grid.x - 1;
    if (this.last === undefined && before < 0) return false;
    const column = this.last ?? row.startOf(before);
    const content = row.content(column);
    if (!joins(content & CODE_POINT || 0x20, code)) return false;
    const text = row.character(column);
    if (!extendsCluster(text, code)) return false;

    const cluster = text + String.fromCodePoint(code);
    if (cluster.length > MAX_CELL_LENGTH) return true;
    let width = 0;
    for (const character of cluster) width += columnsOf(character.codePointAt(0)!);
    const style = row.style(column);
    const joined = code | CLUSTER | (width > 1 ? WIDE : 0);
    if (width < 2 || content & WIDE) {
      row.put(column, joined, style, cluster);
      return true;
    }
    // It has grown to two columns, and may no longer fit.
    const { last } = this;
    grid.place(column, grid.y);
    if (grid.modes.insert && column + 1 < grid.limit) {
      makeRoom(row, column + 1, 1, grid.limit);
      row.put(column, joined, style, cluster);
      this.#advance(column, column + 2, grid.limit);
    } else this.#write(joined, style, cluster);
    // It may have another style than the pen's, so it is not one to repeat.
    if (last === undefined) this.interrupt();
    return true;
  }

  #advance(last: number, end: number, limit: number): void {
    const grid = this.#grid;
    this.last = last;
    this.dropped = undefined;
    grid.x = Math.min(end, limit - 1);
    grid.wrapPending = end >= limit && grid.modes.autowrap;
  }
}

/** Shifts the cells from a column on to the right. Those that pass the limit are lost. */
function makeRoom(row: Row, column: number, width: number, limit: number): void {
  const source = row.clone();
  const from = source.startOf(column);
  let count = Math.min(limit - column - width, source.used - from);
  row.fill(column, limit, 0, source.style(limit - 1));
  if (count > 0 && source.content(from + count - 1) & WIDE) count--;
  row.copy(column + width, source, from, count);
}
