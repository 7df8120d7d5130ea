import type { Row } from "../grid/row.ts";
import type { Grid } from "../grid.ts";
import { type Excerpt, type History, later } from "./history.ts";
import { type LinePiece, linePieces } from "./line_pieces.ts";
import { RowWriter } from "./row_writer.ts";

/** Of several bounds, the tightest holds. */
export interface HistoryBounds {
  /** The most lines of history to give. */
  readonly history?: number;
  /** An earlier count of the rows that have scrolled: history from before then is left out. */
  readonly since?: number;
  /** The number of the first line of history to give. */
  readonly sinceLine?: number;
}

export interface ReadLinesOptions {
  /** The number of the first line. By default, the oldest that the app has not erased. */
  readonly since?: number;
  /** Also gives the cursor's line, which does not end, although it may still change. */
  readonly unfinished?: boolean;
}

/** Lines as they were at one moment, however the screen changes while they are read. */
export interface LineReading {
  readonly pieces: IteratorObject<LinePiece>;
  /** The `since` that goes on after the finished lines of this reading. */
  readonly next: number;
  /** How many lines from `since` up to `next` are no longer kept whole. */
  readonly dropped: number;
  /** The highest number that has been given to a line. The cursor may have gone back since. */
  readonly highest: number;
  /** The line that the top row belongs to. Those before it can no longer change. */
  readonly firstOnScreen: number;
}

/** Numbers the lines of the main screen on from those of its history. */
export class NumberedLines {
  #grid: Grid;
  #history: History;
  /** The highest number that anyone has been told. */
  #told = 0;

  constructor(grid: Grid, history: History) {
    this.#grid = grid;
    this.#history = history;
  }

  /** The history, once it has caught up with an edit that cut the top row from the line above. */
  get history(): History {
    if (!this.#grid.main[0].isWrapped) this.#history.endLine();
    return this.#history;
  }

  /** The number of the line that the main screen's cursor is on. */
  get current(): number {
    const line = this.history.end.line + lineStarts(this.#rowsThroughCursor).length - 1;
    this.#told = Math.max(this.#told, line);
    return line;
  }

  /** What to write after the history for the main screen's top row to start in the first column. */
  get seam(): string {
    return this.history.seamBefore(this.#grid.main[0]);
  }

  /** What to write after the history for its last line to have ended. */
  get lineEnd(): string {
    return this.history.end.isMidLine ? "\r\n" : "";
  }

  /** The history that a terminal would show, and after it `ending` if there is any. */
  shown(bounds: HistoryBounds, ending = ""): Excerpt[] {
    const { history: lines = Infinity, since = 0, sinceLine = 0 } = bounds;
    const { history } = this;
    const starts = [
      history.last(lines),
      history.from("row", since),
      history.from("line", sinceLine),
    ];
    const excerpts = history.read(starts.reduce(later, history.firstShown));
    if (ending === "" || excerpts.length === 0) return excerpts;
    return [...excerpts, { line: history.end.line, bytes: new TextEncoder().encode(ending) }];
  }

  /** Keeps the lines of a cleared screen from taking numbers that their forerunners were known by. */
  renumber(): void {
    this.history.skipTo(this.#told);
  }

  read({ since, unfinished = false }: ReadLinesOptions): LineReading {
    const { history, current } = this;
    const first = since ?? history.firstShown.line;
    const from = since === undefined ? history.firstShown : history.from("line", since);
    const { end } = history;

    const rows = this.#rowsThroughCursor;
    const starts = lineStarts(rows);
    const skipped = Math.max(first - end.line, 0);
    const wanted = rows.slice(
      starts[skipped] ?? rows.length,
      unfinished ? undefined : starts.at(-1),
    );
    const excerpts = [...history.read(from), excerptOf(wanted, end.line + skipped, !unfinished)];
    const pieces = linePieces(excerpts).filter(({ line }) => unfinished || line < current);

    const next = Math.max(first, current);
    const kept = end.index - from.index + Math.max(current - end.line - skipped, 0);
    const isCut = from.isMidLine && from.line >= first && (unfinished || from.line < current);
    const dropped = Math.max(next - first - kept + Number(isCut), 0);
    return { pieces, next, dropped, highest: this.#told, firstOnScreen: end.line };
  }

  /** As far as the end of the cursor's line. */
  get #rowsThroughCursor(): Row[] {
    const { main, showsMain, y, mainCursor } = this.#grid;
    let end = (showsMain ? y : mainCursor.row) + 1;
    while (main[end]?.isWrapped) end++;
    return main.slice(0, end);
  }
}

/** Rows of a screen in the form that the history has. */
export function excerptOf(rows: readonly Row[], line: number, endsLine: boolean): Excerpt {
  const writer = new RowWriter(true);
  writer.writeRows(rows);
  if (endsLine && rows.length > 0) writer.endLine();
  return { line, bytes: writer.output.bytes };
}

function lineStarts(rows: readonly Row[]): number[] {
  return rows.flatMap(({ isWrapped }, y) => y === 0 || !isWrapped ? [y] : []);
}
