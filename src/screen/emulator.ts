import type { Size } from "../support/size.ts";
import { BG_PROTECTED, type CellStyle, COLOR, penOf, UNSTYLED } from "./grid/cell_style.ts";
import { clearScreen, EDITING_ESCAPES, EDITING_SEQUENCES, fillWithE } from "./grid/editing.ts";
import { address, MOVING_CONTROLS, MOVING_ESCAPES, MOVING_SEQUENCES } from "./grid/movement.ts";
import { Printer } from "./grid/printer.ts";
import { RECTANGLE_SEQUENCES } from "./grid/rectangles.ts";
import { resizeGrid } from "./grid/resize.ts";
import { Grid, type GridListener, type Position } from "./grid.ts";
import { MAX_LINK_LENGTH, MAX_REPEAT } from "./limits.ts";
import type { Device, ScreenName } from "./mode_state.ts";
import type { Pen } from "./pen.ts";
import { Parser, readRendition, type Rendition } from "./xterm.ts";

/** A cursor with its pen. */
export interface Mark extends Position {
  readonly wrapPending: boolean;
  readonly pen: Pen;
}

/** A saved cursor, which has no link. In origin mode its position counts from the margins. */
export interface EmulatorMark extends Mark {
  readonly rendition: Rendition;
}

/** A wide character needs two. */
const MIN_COLUMNS = 2;

/** The parser joined to the grid. Modes are its owner's to track. */
export class Emulator implements Device<EmulatorMark>, Disposable {
  readonly grid: Grid;
  readonly parser: Parser = new Parser(() => this.#readPen());
  onPrint: ((codes: Uint32Array) => void) | undefined;
  #printer: Printer;
  #link: string | undefined;
  #isProtected = false;

  constructor({ columns, rows }: Size, listener: GridListener) {
    const grid = this.grid = new Grid({ columns: Math.max(columns, MIN_COLUMNS), rows }, listener);
    const printer = this.#printer = new Printer(grid);
    const { parser } = this;
    parser.onPrint((codes, start, end) => {
      this.onPrint?.(codes.subarray(start, end));
      if (!parser.followsText) printer.interrupt();
      printer.print(codes, start, end);
    });
    for (const [character, act] of Object.entries(MOVING_CONTROLS)) {
      parser.hookControl(character, () => (act(grid), true));
    }
    for (const [name, act] of Object.entries({ ...MOVING_ESCAPES, ...EDITING_ESCAPES })) {
      parser.hookEsc(name, () => (act(grid), true));
    }
    const sequences = { ...MOVING_SEQUENCES, ...EDITING_SEQUENCES, ...RECTANGLE_SEQUENCES };
    for (const [name, act] of Object.entries(sequences)) {
      parser.hookCsi(name, (parameters) => (act(grid, parameters), true));
    }
    parser.hookCsi("b", ([count]) => { // REP
      if (parser.followsText) printer.repeat(Math.min(count || 1, MAX_REPEAT));
      return true;
    });
    parser.hookCsi('"q', ([level]) => { // DECSCA
      if (level <= 2) this.#isProtected = level === 1;
      this.#readPen();
      return true;
    });
  }

  /** The column of the character that a repeat sequence would now repeat. */
  get lastPrinted(): number | undefined {
    return this.parser.followsText ? this.#printer.last : undefined;
  }

  /** The last character, if it was left out at the edge. What extends it will be left out too. */
  get lastDropped(): string {
    return this.parser.followsText && this.#printer.dropped || "";
  }

  get cursor(): Mark {
    const { x: column, y: row, wrapPending } = this.grid;
    return { column, row, wrapPending, pen: this.#pen(this.#link) };
  }

  resize({ columns, rows }: Size): void {
    resizeGrid(this.grid, { columns: Math.max(columns, MIN_COLUMNS), rows });
    this.#printer.interrupt();
  }

  /** Opens the link `parameters;target`, or closes the open one if there is no target. */
  setLink(link: string): void {
    this.#link = link.length <= MAX_LINK_LENGTH && /;./.test(link) ? link : undefined;
    this.#readPen();
  }

  mark(): EmulatorMark {
    const { x, y, wrapPending, columns, addressable: { top, left } } = this.grid;
    return {
      column: x - left,
      row: y - top,
      wrapPending: wrapPending && x - left === columns - 1,
      pen: this.#pen(undefined),
      rendition: this.parser.rendition.clone(),
    };
  }

  returnTo(mark: EmulatorMark | undefined, origin: boolean): void {
    const { grid } = this;
    const { column = 0, row = 0, wrapPending = false } = mark ?? {};
    this.#setPen(mark?.rendition, mark?.pen.attributes.protected);
    this.home(origin);
    address(grid, column + 1, row + 1);
    grid.wrapPending = wrapPending && grid.x === grid.columns - 1;
  }

  home(origin: boolean): void {
    const { grid } = this;
    grid.modes = { ...grid.modes, origin };
    grid.place(grid.addressable.left, grid.addressable.top);
  }

  allowSideMargins(isAllowed: boolean): void {
    const { grid } = this;
    grid.margins = { ...grid.margins, left: 0, right: grid.columns - 1 };
    for (const row of isAllowed ? grid.rows : []) row.doubleSize = "";
  }

  show(screen: ScreenName): void {
    this.grid.show(screen === "main");
  }

  /** What DECSTR does besides resetting modes. */
  softReset(): void {
    this.grid.margins = this.grid.whole;
    this.#setPen(undefined);
  }

  /** What RIS does besides resetting modes. */
  fullReset(): void {
    const { grid } = this;
    this.#link = undefined;
    this.softReset();
    grid.show(true);
    clearScreen(grid);
    grid.listener.eraseHistory?.();
    grid.tabStops.reset(true);
    this.home(false);
  }

  /** What DECALN does besides resetting modes. Only the pen's colours stay. */
  alignmentTest(): void {
    this.grid.margins = this.grid.whole;
    fillWithE(this.grid);
    const { rendition } = this.parser;
    rendition.fg &= COLOR;
    rendition.bg &= COLOR;
    this.#setPen(rendition);
    this.home(false);
  }

  [Symbol.dispose](): void {
    this.parser[Symbol.dispose]();
  }

  #setPen(rendition: Rendition | undefined, isProtected = false): void {
    this.parser.rendition = rendition;
    this.#isProtected = isProtected;
    this.#readPen();
  }

  #readPen(): void {
    this.#readInto(this.grid.style, this.#link, false);
  }

  #pen(link: string | undefined): Pen {
    return penOf(this.#readInto({ ...UNSTYLED }, link, true));
  }

  #readInto(style: CellStyle, link: string | undefined, isPen: boolean): CellStyle {
    readRendition(this.parser.rendition, link, style, isPen);
    if (this.#isProtected) style.bg |= BG_PROTECTED;
    return style;
  }
}
