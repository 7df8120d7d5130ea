import type { Cell, Cursor } from "../../screen/frame.ts";
import type { Region } from "../../screen/grid.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Pattern, TextRange } from "./pattern.ts";

type ReadableScreen = Pick<Screen, "size" | "cursor" | "row" | "cells">;

/** A visible row, and an index into its text. */
export interface Place {
  readonly row: number;
  readonly index: number;
}

/** Where `row` is after one scroll, or undefined if it is the row that leaves. */
export function afterScroll(row: number, { top, bottom }: Region): number | undefined {
  if (row === top) return undefined;
  return row > top && row <= bottom ? row - 1 : row;
}

/** What separates unrelated text on one row: a border, or a gap. */
export const DIVIDER = /[\u2500-\u259f]| {2}/;

/** Stands for the part of a line that is above the screen, so that `^` does not hold there. */
const CUT = "\ufffc";

/** The visible screen as one string, with wrapped rows joined. Valid until the screen changes. */
export class ScreenText {
  readonly text: string;
  readonly rows: string[] = [];
  readonly cursor: Cursor;
  #starts: number[] = [];
  #screen: ReadableScreen;

  constructor(screen: ReadableScreen) {
    this.#screen = screen;
    this.cursor = screen.cursor;
    let text = "";
    for (const [index, row] of visibleRows(screen, this.cursor).entries()) {
      if (index > 0 && !row.wrapped) text += "\n";
      if (index === 0 && row.wrapped) text += CUT;
      this.#starts.push(text.length);
      this.rows.push(row.text);
      text += row.text;
    }
    this.text = text;
  }

  /** Whether the first line began above the screen. */
  get isCut(): boolean {
    return this.text.startsWith(CUT);
  }

  /** The matches, without the blanks at their ends. */
  find(pattern: Pattern): TextRange[] {
    const spans = pattern.find(this.text);
    // A prompt ends in a blank, which a row's text leaves out. Both `>$` and `> $` must match it.
    const blanks = pattern.seesBlanks ? this.#blanksBeforeCursor() : 0;
    if (blanks > 0) {
      const at = this.cursorOffset;
      const padded = this.text.slice(0, at) + " ".repeat(blanks) + this.text.slice(at);
      const unpad = (offset: number): number => Math.max(Math.min(offset, at), offset - blanks);
      const known = new Set(spans.map(({ start }) => start));
      for (const { start, end } of pattern.find(padded)) {
        if (!known.has(unpad(start))) spans.push({ start: unpad(start), end: unpad(end) });
      }
    }
    return spans.map(({ start, end }) => {
      const match = this.text.slice(start, end).trimEnd();
      return { start: start + match.length - match.trimStart().length, end: start + match.length };
    });
  }

  /** A place past the end of its row counts as the end of that row. */
  offsetOf({ row, index }: Place): number {
    return row < this.rows.length
      ? this.#starts[row] + Math.min(index, this.rows[row].length)
      : this.text.length;
  }

  placeOf(offset: number): Place {
    const row = Math.max(0, this.#starts.findLastIndex((start) => start <= offset));
    return { row, index: offset - this.#starts[row] };
  }

  /** The line, over however many rows, that holds `offset`. */
  lineAt(offset: number): TextRange {
    const end = this.text.indexOf("\n", offset);
    return {
      start: offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1,
      end: end < 0 ? this.text.length : end,
    };
  }

  get cursorPlace(): Place {
    const { row, column } = this.cursor;
    if (/^[ -~]*$/.test(this.rows[row])) return { row, index: column };
    let index = column;
    let left = column;
    for (const { text, width } of this.#screen.cells(row)) {
      if ((left -= width) < 0) break;
      index += text.length - width;
    }
    return { row, index };
  }

  get cursorOffset(): number {
    return this.offsetOf(this.cursorPlace);
  }

  cellAt(offset: number): Cell | undefined {
    const { row, index } = this.placeOf(offset);
    let end = 0;
    return this.#screen.cells(row).find(({ text }) => (end += text.length) > index);
  }

  #blanksBeforeCursor(): number {
    const { row, index } = this.cursorPlace;
    return index - this.rows[row].length;
  }
}

/** A line that was overwritten with spaces stays wrapped, but it ends where its text does. */
function visibleRows(screen: ReadableScreen, cursor: Cursor): { text: string; wrapped: boolean }[] {
  const rows = Array.from({ length: screen.size.rows }, (_, index) => screen.row(index)!);
  // So does one that ends at the cursor, far from the edge, whatever is left on the row below.
  const endsAtCursor = cursor.visible && cursor.column <= screen.size.columns / 2 &&
    rows[cursor.row].text.slice(cursor.column).trim() === "";
  for (let index = rows.length - 1; index > 0; index--) {
    const isLeftOver = rows[index].text === "" || endsAtCursor && index === cursor.row + 1;
    if (!rows[index].wrapped || !isLeftOver || index === cursor.row) continue;
    rows[index] = { ...rows[index], wrapped: false };
    rows[index - 1] = { ...rows[index - 1], text: rows[index - 1].text.trimEnd() };
  }
  // The first row also stays wrapped when the screen is cleared with spaces. If a line really began
  // above the screen, the lower half would be in use.
  const half = Math.floor(rows.length / 2);
  if (cursor.row < half && rows.slice(half).every(({ text }) => text === "")) {
    rows[0] = { ...rows[0], wrapped: false };
  }
  return rows;
}

/** The line that the cursor is on, as far as its row. */
export function cursorLine(screen: Screen): string {
  let line = "";
  for (let index = screen.cursor.row; index >= 0; index--) {
    const { text, wrapped } = screen.row(index)!;
    line = text + line;
    if (!wrapped) break;
  }
  return line;
}
