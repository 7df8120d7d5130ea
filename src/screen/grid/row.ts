import { BG_EXTRA, type CellStyle, type ExtraStyle, sameCellStyle } from "./cell_style.ts";

/** A cell is three words: its content, and the two of its {@linkcode CellStyle}. */
export const WORDS = 3;

// A cell's content is a code point and these flags. It is 0 where nothing has been written.
export const CODE_POINT = 0x1fffff;
/** The cell has several code points, of which this is the last. */
export const CLUSTER = 1 << 21;
export const WIDE = 1 << 22;
/** The right half of a wide character. */
export const TAIL = 1 << 23;
/** An empty cell where a tab started. */
export const TAB = 1 << 24;
/** An empty last cell, which a wide character did not fit in. */
export const GAP = 1 << 25;

const SPACE = 0x20;

/** Output that has a place in a row but takes no cell: a prompt mark, or a tab at the right edge. */
export interface Annotation {
  readonly column: number;
  readonly output: string;
}

/** One row of cells. No change leaves half of a wide character. */
export class Row {
  readonly cells: Int32Array;
  /** Every cell from this column on is empty and unstyled. */
  used = 0;
  /** The text of the row above runs on into this one. */
  isWrapped = false;
  /**
   * The console host joins this row to the next when it is resized. Unlike `isWrapped`, that
   * outlasts erasing the rows.
   */
  wrapForced = false;
  /** For a row of double-size characters, the final byte of its DECDHL or DECDWL. */
  doubleSize = "";
  /** In the order of their columns. */
  annotations: readonly Annotation[] | undefined;
  // By column. An entry counts only while its cell has the flag for it.
  #clusters: string[] | undefined;
  #extras: (ExtraStyle | undefined)[] | undefined;

  constructor(readonly columns: number) {
    this.cells = new Int32Array(columns * WORDS);
  }

  /** How many cells show. */
  get width(): number {
    return this.doubleSize !== "" ? this.columns >> 1 : this.columns;
  }

  /** The column after the last cell that is not blank and unstyled. */
  get end(): number {
    let end = Math.min(this.used, this.width);
    while (end > 0 && this.isBlank(end - 1) && !this.isStyled(end - 1)) end--;
    return end;
  }

  /** The column after the last cell that is not blank. */
  get textEnd(): number {
    let end = Math.min(this.used, this.width);
    while (end > 0 && this.isBlank(end - 1)) end--;
    return end;
  }

  /**
   * Where the text ends in a row that `next` continues: at the edge, or before the gap that the wide
   * character at the start of `next` left. A row that is yet to be written is taken to start so.
   */
  endBefore(next: Row | undefined): number {
    const last = this.columns - 1;
    if (this.content(last) !== GAP) return this.columns;
    return !next || next.startsWide(this.style(last)) ? last : this.columns;
  }

  startsWide(style: CellStyle): boolean {
    return (this.content(0) & WIDE) !== 0 && sameCellStyle(this.style(0), style);
  }

  content(column: number): number {
    return this.cells[column * WORDS];
  }

  isBlank(column: number): boolean {
    const content = this.content(column) & ~(TAB | GAP);
    return content === 0 || content === SPACE;
  }

  isStyled(column: number): boolean {
    return (this.cells[column * WORDS + 1] | this.cells[column * WORDS + 2]) !== 0;
  }

  style(column: number): CellStyle {
    const fg = this.cells[column * WORDS + 1];
    const bg = this.cells[column * WORDS + 2];
    return { fg, bg, extra: this.extra(column) };
  }

  extra(column: number): ExtraStyle | undefined {
    return this.cells[column * WORDS + 2] & BG_EXTRA ? this.#extras![column] : undefined;
  }

  /** The first column of the character that covers this one. */
  startOf(column: number): number {
    return this.content(column) & TAIL ? column - 1 : column;
  }

  /** A space where nothing was written, and nothing for the right half of a wide character. */
  character(column: number): string {
    const content = this.content(column);
    if (content & CLUSTER) return this.#clusters![column];
    return content & TAIL ? "" : String.fromCodePoint(content & CODE_POINT || SPACE);
  }

  text(from: number, to: number): string {
    let text = "";
    // Made at its full length: one that grows leaves garbage, and a wait reads each row of a flood.
    const units = new Array<number>(Math.max(to - from, 0));
    let count = 0;
    for (let column = from; column < to; column++) {
      const content = this.content(column) & ~WIDE;
      if (content <= 0xffff) units[count++] = content || SPACE;
      else if (content !== TAIL) {
        text += String.fromCharCode.apply(null, units.slice(0, count)) + this.character(column);
        count = 0;
      }
    }
    units.length = count;
    return text + String.fromCharCode.apply(null, units);
  }

  /** Writes a character, which must fit. `cluster` is its text if it has several code points. */
  put(column: number, content: number, style: CellStyle, cluster?: string): void {
    const end = column + (content & WIDE ? 2 : 1);
    this.prepare(column, end);
    this.#set(column, content, style);
    if (content & WIDE) this.#set(column + 1, TAIL, style);
    if (cluster !== undefined) (this.#clusters ??= [])[column] = cluster;
  }

  /** @param content That of a narrow cell, or 0 to erase. */
  fill(from: number, to: number, content: number, style: CellStyle): void {
    if (from >= to) return;
    const { used } = this;
    this.prepare(from, to);
    if ((content | style.fg | style.bg) === 0) {
      this.cells.fill(0, from * WORDS, Math.min(to, used) * WORDS);
      this.used = to >= used ? Math.min(from, used) : used;
    } else {
      for (let column = from; column < to; column++) this.#set(column, content, style);
    }
    if (to === this.columns) this.annotations &&= this.annotations.filter((a) => a.output !== "\t");
  }

  /** Readies a range of cells for being overwritten: erases the wide characters that it cuts. */
  prepare(from: number, to: number): void {
    const { cells } = this;
    if (cells[from * WORDS] & TAIL) cells[(from - 1) * WORDS] = 0;
    if (to >= this.used) this.used = to;
    else if (cells[to * WORDS] & TAIL) cells[to * WORDS] = 0;
  }

  /** Changes the style of the whole character that covers the column. */
  restyle(column: number, style: CellStyle): void {
    const start = this.startOf(column);
    this.put(start, this.content(start), style);
  }

  /**
   * Copies cells from another row. As in the console host, half of a wide character at either end
   * brings its other half along, unless that would be outside the row.
   */
  copy(to: number, source: Row, from: number, count: number): void {
    for (let at = source.startOf(from); at < from + count; at++) {
      const content = source.content(at);
      const column = to + at - from;
      if (content & TAIL) continue;
      if (content & WIDE && (column < 0 || column === this.columns - 1)) {
        this.put(Math.max(column, 0), 0, source.style(at));
      } else {
        const cluster = content & CLUSTER ? source.character(at) : undefined;
        this.put(column, content & ~GAP, source.style(at), cluster);
      }
    }
  }

  /** Makes it a new row. */
  reset(style: CellStyle): void {
    this.isWrapped = this.wrapForced = false;
    this.doubleSize = "";
    this.annotations = this.#clusters = this.#extras = undefined;
    this.fill(0, this.columns, 0, style);
  }

  clone(): Row {
    const row = new Row(this.columns);
    row.cells.set(this.cells);
    row.#clusters = this.#clusters?.slice();
    row.#extras = this.#extras?.slice();
    const { used, isWrapped, wrapForced, doubleSize, annotations } = this;
    return Object.assign(row, { used, isWrapped, wrapForced, doubleSize, annotations });
  }

  #set(column: number, content: number, { fg, bg, extra }: CellStyle): void {
    this.cells[column * WORDS] = content;
    this.cells[column * WORDS + 1] = fg;
    this.cells[column * WORDS + 2] = bg;
    if (extra) (this.#extras ??= [])[column] = extra;
  }
}
