import type { Size } from "../support/size.ts";
import { type CellStyle, COLOR, UNSTYLED } from "./grid/cell_style.ts";
import { Row } from "./grid/row.ts";
import { TabStops } from "./grid/tab_stops.ts";

/** The first and last rows that scroll. */
export interface Region {
  readonly top: number;
  readonly bottom: number;
}

/** A block of cells, with all four edges inside it. */
export interface Area extends Region {
  readonly left: number;
  readonly right: number;
}

export interface Position {
  readonly column: number;
  readonly row: number;
}

/** The modes that change what the grid does. */
export interface GridModes {
  readonly origin: boolean;
  readonly autowrap: boolean;
  readonly insert: boolean;
  readonly newline: boolean;
  readonly sideMargins: boolean;
  /** Erased cells get the default background instead of the pen's. */
  readonly plainErase: boolean;
  /** An image is shown at the top left, and moves nothing. */
  readonly fixedImages: boolean;
}

/** Hears of the text that leaves the grid. */
export interface GridListener {
  /** A row is about to leave the top of either screen or its scroll region. */
  scrolling?(erasing: boolean): void;
  /**
   * A row is leaving the top of the main screen, and will be reused.
   *
   * @param runsOn Whether the row after it continues its text.
   * @param next That row, unless it is yet to be written.
   */
  retire?(row: Row, runsOn: boolean, next: Row | undefined): void;
  /** The cursor is about to be moved, other than by text or a line feed. */
  placing?(column: number, row: number): void;
  /** All of the main screen is about to be erased, and none of its rows retired. */
  wiping?(): void;
  /** The main screen has been cleared. */
  cleared?(): void;
  eraseHistory?(): void;
}

/**
 * The cells of both screens, the cursor and the margins. The modules in `grid/` act on them as the
 * console host acts on its buffer, because that is what the app places its text by.
 */
export class Grid {
  columns: number;
  main: Row[];
  /** The screen that shows: `main`, or the alternate one. */
  rows: Row[];
  /** Where the cursor left the main screen, while the alternate one shows. */
  mainCursor: Position = { column: 0, row: 0 };
  x = 0;
  y = 0;
  /** The cursor is on the last cell that it wrote, and the next character goes to the next row. */
  wrapPending = false;
  margins: Area;
  readonly tabStops: TabStops = new TabStops();
  /** What text is written with. */
  readonly style: CellStyle = { ...UNSTYLED };
  /** Whether a row that scrolls in is erased like any other, rather than left unstyled. */
  scrollsInColor = true;
  modes: GridModes = {
    origin: false,
    autowrap: true,
    insert: false,
    newline: false,
    sideMargins: false,
    plainErase: false,
    fixedImages: false,
  };

  constructor({ columns, rows }: Size, readonly listener: GridListener) {
    this.columns = columns;
    this.rows = this.main = blankRows(columns, rows);
    this.margins = this.whole;
  }

  get whole(): Area {
    return { top: 0, bottom: this.rows.length - 1, left: 0, right: this.columns - 1 };
  }

  /** What coordinates count from and are kept within. */
  get addressable(): Area {
    return this.modes.origin ? this.margins : this.whole;
  }

  get showsMain(): boolean {
    return this.rows === this.main;
  }

  get hasSideMargins(): boolean {
    return this.margins.left > 0 || this.margins.right < this.columns - 1;
  }

  get isInRegion(): boolean {
    return this.y >= this.margins.top && this.y <= this.margins.bottom;
  }

  get isBetweenSides(): boolean {
    return this.x >= this.margins.left && this.x <= this.margins.right;
  }

  /** The column after the last that text can be written to from the cursor. */
  get limit(): number {
    const { width } = this.rows[this.y];
    const { right } = this.margins;
    return this.x <= right && this.isInRegion ? Math.min(width, right + 1) : width;
  }

  get eraseStyle(): CellStyle {
    const bg = this.modes.plainErase ? 0 : this.style.bg & COLOR;
    return bg === 0 ? UNSTYLED : { fg: 0, bg, extra: undefined };
  }

  /** Puts the cursor on a cell, or on the nearest that the screen has. */
  place(column: number, row: number): void {
    this.listener.placing?.(column, row);
    this.y = Math.max(Math.min(row, this.rows.length - 1), 0);
    this.x = Math.max(Math.min(column, this.rows[this.y].width - 1), 0);
    this.wrapPending = false;
  }

  /** Keeps the cursor within its row, and a wrap pending only where text would wrap. */
  settleCursor(): void {
    const { wrapPending } = this;
    this.place(this.x, this.y);
    this.wrapPending = wrapPending && this.modes.autowrap && this.x === this.limit - 1;
  }

  /** @param isWrap The line feed comes from text that has reached the edge. */
  lineFeed(withReturn: boolean, isWrap = false): void {
    const { rows, y, margins: { left, right, bottom } } = this;
    const from = rows[y];
    const reachesEdge = isWrap && this.x === this.columns - 1;
    from.wrapForced = isWrap;
    if (withReturn) this.x = this.isInRegion && this.x >= left ? left : 0;
    const runsOn = reachesEdge && this.x === 0;
    if (y === bottom && this.x >= left && this.x <= right) {
      this.scrollUp(runsOn ? "wrap" : "line feed");
    } else if (y + 1 < rows.length) {
      rows[++this.y].isWrapped = runsOn && !rows[this.y].doubleSize;
    }
    this.place(this.x, this.y);
  }

  /**
   * Scrolls the region up by a row, which goes into the history if it is the main screen's first.
   */
  scrollUp(cause: "wrap" | "line feed" | "sequence" | "clearing"): void {
    const runsOn = cause === "wrap";
    const region = cause === "clearing" ? this.whole : this.margins;
    const { rows } = this;
    const { top, bottom, left, right } = region;
    this.listener.scrolling?.(cause === "clearing");
    if (right - left + 1 < this.columns) return this.shiftRows(region, -1);
    const row = rows[top];
    const next = top < bottom ? rows[top + 1] : undefined;
    if (top === 0 && this.showsMain) this.listener.retire?.(row, next?.isWrapped ?? runsOn, next);
    else if (next) next.isWrapped = false;
    // The host copies rows and erases the last, unless it can turn its whole buffer.
    const wrapForced = rows.at(top === 0 ? bottom + 1 : bottom)?.wrapForced ?? false;
    for (let y = top; y < bottom; y++) rows[y] = rows[y + 1];
    rows[bottom] = row;
    row.reset(this.scrollsInColor ? this.eraseStyle : UNSTYLED);
    row.isWrapped = runsOn;
    row.wrapForced = wrapForced;
    this.unwrap(bottom + 1);
    this.settleCursor();
  }

  /** Moves the cells of an area down, or up for a negative count, and erases what they leave. */
  shiftRows({ top, bottom, left, right }: Area, count: number): void {
    const { rows, eraseStyle } = this;
    const moved = rows.slice(top, bottom + 1);
    const distance = Math.min(Math.abs(count), moved.length);
    if (right - left + 1 < this.columns) {
      if (count > 0) moved.reverse();
      for (const [i, row] of moved.entries()) {
        const source = moved[i + distance];
        if (source) row.copy(left, source, left, right - left + 1);
        else row.fill(left, right + 1, 0, eraseStyle);
      }
      return;
    }
    const forced = moved.map((row) => row.wrapForced);
    const reused = moved.splice(count > 0 ? -distance : 0, distance);
    for (const row of reused) row.reset(eraseStyle);
    if (moved.length > 0) moved[0].isWrapped = false;
    const shifted = count > 0 ? reused.concat(moved) : moved.concat(reused);
    for (const [i, row] of shifted.entries()) rows[top + i] = row;
    const firstReused = count > 0 ? 0 : moved.length;
    for (const [i, row] of reused.entries()) row.wrapForced = forced[firstReused + i];
    this.unwrap(bottom + 1);
    this.settleCursor();
  }

  /** Has a row, if the screen has it, start a line of its own. */
  unwrap(y: number): void {
    if (y < this.rows.length) this.rows[y].isWrapped = false;
  }

  /** Shows the main screen, or a new alternate one. */
  show(isMain: boolean): void {
    if (this.showsMain) this.mainCursor = { column: this.x, row: this.y };
    this.rows = isMain ? this.main : blankRows(this.columns, this.main.length);
    for (const row of isMain ? [] : this.rows) row.reset(this.eraseStyle);
    this.place(this.x, this.y);
  }
}

export function blankRows(columns: number, length: number): Row[] {
  return Array.from({ length }, () => new Row(columns));
}
