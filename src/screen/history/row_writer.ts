import {
  BG_EXTRA,
  BG_PROTECTED,
  type CellStyle,
  COLOR,
  FG_UNDERLINE,
  FLAG_BITS,
  penOf,
  sameCellStyle,
  SPACE_16,
  SPACE_RGB,
  UNSTYLED,
} from "../grid/cell_style.ts";
import { CLUSTER, GAP, type Row, TAB, TAIL, WORDS } from "../grid/row.ts";
import { nextDefaultStop } from "../grid/tab_stops.ts";
import { AUTOWRAP } from "../mode_table.ts";
import { FLAG_PARAMETERS } from "../pen.ts";
import { CSI, ESC, hyperlink, setMode } from "../sequences.ts";
import { Utf8Builder } from "./utf8_builder.ts";

/**
 * Writes rows as the output that draws them, as an app would: top to bottom, with the terminal doing
 * the wrapping. Each row starts and ends with the default pen, so output can be cut between rows.
 *
 * Besides text, tabs and prompt marks, it holds SGR, links, protection, double-size lines and:
 * - CUF for the unstyled spaces that the app wrote at the end of a line;
 * - autowrap off around styled ones, and EL for a background that reaches the edge.
 *
 * So the blanks at the end of a line add no rows on a narrower terminal.
 */
export class RowWriter {
  readonly output: Utf8Builder = new Utf8Builder();
  #style: CellStyle = { ...UNSTYLED };
  #isForAnyWidth: boolean;
  /** How many of the row's annotations have been written. */
  #annotated = 0;

  /** @param isForAnyWidth False for a terminal that is as wide as the rows. */
  constructor(isForAnyWidth: boolean) {
    this.#isForAnyWidth = isForAnyWidth;
  }

  /** Neighbouring rows, without a line end after the last. */
  writeRows(rows: readonly Row[]): void {
    for (const [y, row] of rows.entries()) {
      const next = rows.at(y + 1);
      if (next?.isWrapped) this.writeRunningOn(row, next);
      else this.writeLast(row);
      if (next && !next.isWrapped) this.endLine();
    }
  }

  /** A row that `next` continues. Only a character that follows makes the terminal wrap. */
  writeRunningOn(row: Row, next: Row | undefined): void {
    this.#annotated = 0;
    this.#write(row, 0, row.endBefore(next));
    this.#annotate(row, Infinity);
    this.#select(UNSTYLED);
  }

  /** The last row of a line, without the line's end. */
  writeLast(row: Row): void {
    const { output } = this;
    this.#annotated = 0;
    if (row.doubleSize) output.add(`${ESC}#${row.doubleSize}`);
    const { text, styled, written, background } = endsOf(row);
    this.#write(row, 0, text);
    this.#annotate(row, Infinity);
    if (this.#isForAnyWidth && styled > text + 1) {
      // The first blank takes the cursor off the text, which the others would overwrite at the edge.
      this.#write(row, text, text + 1);
      output.add(setMode(AUTOWRAP, false));
      this.#write(row, text + 1, styled);
      output.add(setMode(AUTOWRAP, true));
    } else this.#write(row, text, styled);
    if (background) {
      this.#select(background);
      // Without the space, EL would erase the last character of text that ends at the edge.
      output.add(this.#isForAnyWidth ? ` ${CSI}K` : `${CSI}K`);
    }
    this.#select(UNSTYLED);
    if (this.#isForAnyWidth && written > styled) output.add(`${CSI}${written - styled}C`);
  }

  endLine(): void {
    this.output.add("\r\n");
  }

  #write(row: Row, from: number, to: number): void {
    for (let next; (next = row.annotations?.[this.#annotated]) && next.column < to;) {
      // A mark inside a wide character goes before it.
      const column = Math.max(row.startOf(next.column), from);
      this.#writeCells(row, from, column);
      this.#annotate(row, next.column);
      from = column;
    }
    this.#writeCells(row, from, to);
  }

  #annotate(row: Row, through: number): void {
    for (let next; (next = row.annotations?.[this.#annotated]) && next.column <= through;) {
      // A tab that a resize has taken away from the edge would move the text after it.
      if (next.output !== "\t" || next.column >= row.width - 1) this.output.add(next.output);
      this.#annotated++;
    }
  }

  #writeCells(row: Row, from: number, to: number): void {
    const { cells } = row;
    const { output } = this;
    const style = this.#style;
    for (let column = from; column < to;) {
      const word = column * WORDS;
      const content = cells[word];
      const fg = cells[word + 1];
      const bg = cells[word + 2];
      if ((bg | style.bg) & (BG_EXTRA | BG_PROTECTED)) this.#select(row.style(column));
      else if (fg !== style.fg || bg !== style.bg) {
        style.fg = fg;
        style.bg = bg;
        this.#selectPlain(style);
      }
      const tab = content === TAB ? endOfTab(row, column) : 0;
      if (tab > 0 && tab <= to) {
        output.addByte(0x09);
        column = tab;
      } else if (content & CLUSTER) output.add(row.character(column++));
      // Neighbours with equal words may still differ in their links.
      else column = output.addCells(cells, column, bg & BG_EXTRA ? column + 1 : to);
    }
  }

  #select(style: CellStyle): void {
    const current = this.#style;
    if (sameCellStyle(style, current)) return;
    const isRare = (style.bg | current.bg) & BG_PROTECTED || style.extra?.underline ||
      current.extra?.underline;
    if (isRare) this.output.add(penOf(style).after(penOf(current)));
    else {
      if (style.fg !== current.fg || (style.bg ^ current.bg) & ~BG_EXTRA) this.#selectPlain(style);
      if (style.extra?.link !== current.extra?.link) this.output.add(hyperlink(style.extra?.link));
    }
    current.fg = style.fg;
    current.bg = style.bg;
    current.extra = style.extra;
  }

  /** What a pen would write, without making one: a flood can have a new colour in every cell. */
  #selectPlain(style: CellStyle): void {
    const { output } = this;
    output.addByte(0x1b);
    output.addByte(0x5b);
    if (style.fg !== 0 || style.bg & ~BG_EXTRA) output.addByte(0x30);
    if ((style.fg | style.bg) & ~COLOR) {
      for (const [flag, word, bit] of FLAG_BITS) {
        if (style[word] >>> bit & 1) output.addParameter(FLAG_PARAMETERS[flag]);
      }
      if (style.fg & FG_UNDERLINE) output.addParameter(4);
    }
    this.#addColor(style.fg, 30);
    this.#addColor(style.bg, 40);
    output.addByte(0x6d);
  }

  #addColor(word: number, base: 30 | 40): void {
    const { output } = this;
    const space = word & SPACE_RGB;
    const low = word & 0xff;
    if (space === 0) return;
    if (space === SPACE_16) return output.addParameter(low < 8 ? base + low : base + 52 + low);
    output.addParameter(base + 8);
    output.addParameter(space === SPACE_RGB ? 2 : 5);
    if (space === SPACE_RGB) {
      output.addParameter(word >> 16 & 0xff);
      output.addParameter(word >> 8 & 0xff);
    }
    output.addParameter(low);
  }
}

/**
 * The columns after a row's text, its styled blanks and its written spaces, and the style to erase
 * the rest of it with, if it needs that.
 */
function endsOf(row: Row) {
  const { width } = row;
  let written = Math.min(row.used, width);
  while (written > 0 && (row.content(written - 1) & ~GAP) === 0) written--;
  let text = written;
  while (text > 0 && row.isBlank(text - 1) && row.content(text - 1) !== TAB) text--;
  if (text > 0 && row.content(text - 1) === TAB) text = endOfTab(row, text - 1) || text;
  text = Math.min(Math.max(text, row.annotations?.at(-1)?.column ?? 0, +row.isWrapped), width);
  if (text < width && row.content(text) === TAIL) text++;

  let styled = Math.max(row.end, text);
  let background: CellStyle | undefined;
  if (styled === width && text < width && isErased(row, width - 1)) {
    const last = background = row.style(width - 1);
    while (styled > text && isErased(row, styled - 1) && row.style(styled - 1).bg === last.bg) {
      styled--;
    }
  } else if (row.isWrapped && styled < width && row.style(0).bg & COLOR) {
    // The row scrolled in with the background of its first character.
    background = UNSTYLED;
  }
  return { text, styled, written, background };
}

function isErased(row: Row, column: number): boolean {
  const { fg, bg } = row.style(column);
  return row.content(column) === 0 && fg === 0 && (bg & ~COLOR) === 0;
}

/** The column that the tab at a cell leads to, or 0 if writing a tab would not give those cells. */
function endOfTab(row: Row, column: number): number {
  const end = nextDefaultStop(column, row.width);
  // A tab does not wrap, and leaves the cells as they scrolled in.
  if (end <= column || row.isWrapped && (column === 0 || row.style(0).bg & COLOR)) return 0;
  for (let at = column; at < end; at++) {
    if (row.isStyled(at) || at > column && row.content(at) !== 0) return 0;
  }
  return end;
}
