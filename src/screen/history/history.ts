import type { CellStyle } from "../grid/cell_style.ts";
import type { Row } from "../grid/row.ts";
import { RowWriter } from "./row_writer.ts";

/** The start of a row of the history. Each count runs from the start of the output. */
export interface HistoryPlace {
  /** How many rows came before it, at the widths that they had. */
  readonly row: number;
  /** How many lines ended before it. */
  readonly index: number;
  /** Its line's number: the index, plus the numbers that have been skipped. */
  readonly line: number;
  readonly isMidLine: boolean;
}

/** Output as {@linkcode RowWriter} writes it, which starts at a row of the line with this number. */
export interface Excerpt {
  readonly line: number;
  readonly bytes: Uint8Array;
}

interface Block {
  readonly start: HistoryPlace;
  readonly bytes: Uint8Array;
  /** The offset after each row. A line feed ends a row exactly when it ends a line. */
  readonly rowEnds: Uint32Array | readonly number[];
}

/** A block is closed at the first row's end past this. */
const BLOCK_BYTES = 64 * 1024;
/** Roughly what a block's objects take, so that small blocks are bounded in number too. */
const BLOCK_OVERHEAD = 512;
const LINE_FEED = 0x0a;

/**
 * The text that has left the top of the main screen, as numbered lines. It is kept as the output
 * that draws it, so it has no width, and a restore only copies it. Closed blocks never change, so a
 * reader holds a moment of the history by holding them.
 */
export class History {
  #maxLines: number;
  #maxBytes: number;
  #closed: Block[] = [];
  #closedBytes = 0;
  #writer = new RowWriter(true);
  #rowEnds: number[] = [];
  #end = { row: 0, index: 0, line: 0, isMidLine: false };
  #openStart: HistoryPlace = this.end;
  /** How many rows, and how many lines, came before the app last erased the history. */
  #erasedRows = 0;
  #erasedLines = 0;
  /** The width of all rows of the unfinished line, or 0 if they differ. */
  #lineWidth = 0;
  /** The style of the gap that its last row ends in. */
  #gap: CellStyle | undefined;

  constructor(maxLines: number, maxBytes: number) {
    this.#maxLines = maxLines;
    this.#maxBytes = maxBytes;
  }

  /** Where the next row will go. */
  get end(): HistoryPlace {
    return { ...this.#end };
  }

  /** The oldest row that is kept. */
  get firstKept(): HistoryPlace {
    return this.#find("index", this.#firstIndex(this.#maxLines));
  }

  /** The oldest row that is kept and that the app has not erased. */
  get firstShown(): HistoryPlace {
    return later(this.firstKept, this.#find("row", this.#erasedRows));
  }

  /** How many lines a terminal would show that are no longer kept whole. */
  get droppedLines(): number {
    const { row, index, isMidLine } = this.firstKept;
    return row > this.#erasedRows ? index + Number(isMidLine) - this.#erasedLines : 0;
  }

  /** The first row that is kept from a line on, or from a row on. */
  from(unit: "line" | "row", number: number): HistoryPlace {
    return later(this.firstKept, this.#find(unit, number));
  }

  /** The first row that is kept of the newest lines. */
  last(lines: number): HistoryPlace {
    return this.#find("index", this.#firstIndex(Math.min(lines, this.#maxLines)));
  }

  /**
   * The output to put between the history and the row after it, on a terminal of that row's width,
   * for the row to start in the first column.
   */
  seamBefore(row: Row): string {
    if (!this.#end.isMidLine) return "";
    if (row.columns !== this.#lineWidth) return "\r\n";
    return this.#gap && !row.startsWide(this.#gap) ? " " : "";
  }

  /** @param next The row that continues this one, if `runsOn` and it has been written. */
  append(row: Row, runsOn: boolean, next: Row | undefined): void {
    const end = this.#end;
    if (!row.isWrapped) this.endLine();
    const seam = this.seamBefore(row);
    if (seam === " ") this.#extendLastRow(seam);
    if (this.#writer.output.length >= BLOCK_BYTES) this.#closeBlock();
    if (runsOn) {
      this.#lineWidth = seam === "\r\n" ? 0 : row.columns;
      this.#gap = row.endBefore(next) < row.columns ? row.style(row.columns - 1) : undefined;
    }
    if (this.#maxLines > 0) {
      if (runsOn) this.#writer.writeRunningOn(row, next);
      else this.#writer.writeLast(row);
      this.#rowEnds.push(this.#writer.output.length);
    }
    end.row++;
    end.isMidLine = true;
    if (!runsOn) this.endLine();
  }

  /** Ends the unfinished line, if there is one. */
  endLine(): void {
    const end = this.#end;
    if (!end.isMidLine) return;
    end.isMidLine = false;
    end.index++;
    end.line++;
    this.#extendLastRow("\r\n");
  }

  /** Gives the next line at least this number. */
  skipTo(line: number): void {
    if (line <= this.#end.line) return;
    this.endLine();
    this.#end.line = line;
    this.#closeBlock();
  }

  /** Hides all that is there from {@linkcode firstShown}. */
  erase(): void {
    this.#erasedRows = this.#end.row;
    this.#erasedLines = this.#end.index;
  }

  /** All from a place on. What happens to the history afterwards does not change it. */
  read({ row, line }: HistoryPlace): Excerpt[] {
    const open = this.#open;
    return [...this.#closed, { ...open, bytes: open.bytes.slice() }]
      .filter(({ start, rowEnds }) => rowEnds.length > 0 && start.row + rowEnds.length > row)
      .map(({ start, bytes, rowEnds }) =>
        start.row >= row
          ? { line: start.line, bytes }
          : { line, bytes: bytes.subarray(rowEnds[row - start.row - 1]) }
      );
  }

  get #open(): Block {
    return { start: this.#openStart, bytes: this.#writer.output.bytes, rowEnds: this.#rowEnds };
  }

  #extendLastRow(ascii: string): void {
    if (this.#maxLines === 0) return;
    const { output } = this.#writer;
    for (let i = 0; i < ascii.length; i++) output.addByte(ascii.charCodeAt(i));
    this.#rowEnds[this.#rowEnds.length - 1] = output.length;
  }

  #firstIndex(lines: number): number {
    return this.#end.index + Number(this.#end.isMidLine) - lines;
  }

  /** The first stored row whose count is at least `wanted`, or else the end. */
  #find(count: "row" | "index" | "line", wanted: number): HistoryPlace {
    if (this.#maxLines === 0) return this.end;
    const blocks = [...this.#closed, this.#open];
    const at = Math.max(blocks.findLastIndex(({ start }) => start[count] < wanted), 0);
    const { start, bytes, rowEnds } = blocks[at];
    const place = { ...start };
    for (const rowEnd of rowEnds) {
      if (place[count] >= wanted) return place;
      place.row++;
      place.isMidLine = bytes[rowEnd - 1] !== LINE_FEED;
      if (place.isMidLine) continue;
      place.index++;
      place.line++;
    }
    return blocks[at + 1]?.start ?? this.end;
  }

  #closeBlock(): void {
    const { start, bytes, rowEnds } = this.#open;
    if (rowEnds.length > 0) {
      const block = { start, bytes: bytes.slice(), rowEnds: Uint32Array.from(rowEnds) };
      this.#closed.push(block);
      this.#closedBytes += sizeOf(block);
    }
    this.#openStart = this.end;
    this.#writer.output.length = 0;
    this.#rowEnds = [];

    const firstIndex = this.#firstIndex(this.#maxLines);
    while (this.#closed.length > 0) {
      const next = this.#closed[1]?.start ?? this.#openStart;
      const isPastLines = next.index + Number(next.isMidLine) <= firstIndex;
      if (!isPastLines && this.#closedBytes + BLOCK_BYTES <= this.#maxBytes) break;
      this.#closedBytes -= sizeOf(this.#closed.shift()!);
    }
  }
}

export function later(a: HistoryPlace, b: HistoryPlace): HistoryPlace {
  return a.row >= b.row ? a : b;
}

function sizeOf({ bytes, rowEnds }: Block): number {
  return bytes.length + rowEnds.length * Uint32Array.BYTES_PER_ELEMENT + BLOCK_OVERHEAD;
}
