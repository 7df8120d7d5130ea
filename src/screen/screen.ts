import { concatBytes } from "../support/bytes.ts";
import { Listeners } from "../support/listeners.ts";
import { sameSize, type Size } from "../support/size.ts";
import type { Cell, Cursor, Frame, Modes } from "./frame.ts";
import { type Grid, type Region, rowSpans, textOf } from "./grid.ts";
import { ALTERNATE_SCREEN, CURSOR_VISIBLE, SYNCHRONIZED_UPDATE } from "./mode_table.ts";
import { DEFAULT_PEN } from "./pen.ts";
import type { Query } from "./query.ts";
import { restoreOutput } from "./restore.ts";
import { StatefulEmulator } from "./stateful_emulator.ts";
import { UnfinishedSequence } from "./unfinished_sequence.ts";
import { Utf8Stream } from "./utf8_stream.ts";

export interface ScreenOptions {
  readonly size: Size;
  /** How many rows of history to keep. */
  readonly scrollback: number;
  /** Called from within {@linkcode Screen.write} for each query in the output. */
  readonly onQuery?: (query: Query) => void;
}

export interface FrameOptions {
  readonly history?: boolean;
  /** An earlier value of {@linkcode Screen.scrolled}: the history from then on is included. */
  readonly since?: number;
}

export interface RestoreOptions {
  /** False gives the modes and the cursor on a blank screen. */
  readonly content?: boolean;
  /** An earlier value of {@linkcode Screen.scrolled}: history from before then is left out. */
  readonly since?: number;
}

// The control functions that move the cursor or erase.
const BREAKING_CONTROLS = "\b\t\n\v\f\r";
const BREAKING_ESCAPES = "8DEMc";
const BREAKING_SEQUENCES = "ABCDEFGHIJKLMPXZ`adefru";

/**
 * What a terminal would show after an app's output, and the state that it would be in.
 *
 * @example
 * ```ts
 * using screen = new Screen({ size: { columns: 80, rows: 24 }, scrollback: 1000 });
 * screen.write("one\r\n\x1b[1mtwo");
 * screen.text(); // "one\ntwo"
 * ```
 */
export class Screen implements Disposable {
  #model: StatefulEmulator;
  #size: Size;
  #utf8 = new Utf8Stream();
  #unfinished = new UnfinishedSequence();
  #textListeners = new Listeners<[text: string]>();
  #scrollListeners = new Listeners<[region: Region, erasing: boolean]>();
  #updateListeners = new Listeners<[isBeginning: boolean]>();
  #breakHooks: { dispose(): void }[] = [];

  constructor({ size, scrollback, onQuery = () => {} }: ScreenOptions) {
    this.#size = size;
    this.#model = new StatefulEmulator(size, scrollback, onQuery);
    this.#model.onScroll = (erasing) => {
      // This runs for every row of a flood, and mostly nobody listens.
      if (this.#scrollListeners.size > 0) {
        this.#scrollListeners.notify(this.#model.margins, erasing);
      }
    };
    for (const [name, isBeginning] of [["?h", true], ["?l", false]] as const) {
      this.#model.hookCsi(name, (modes) => {
        const isMeant = modes.some((mode) => `?${mode}` === SYNCHRONIZED_UPDATE);
        if (isMeant) this.#updateListeners.notify(isBeginning);
        return false;
      });
    }
  }

  get size(): Size {
    return this.#size;
  }

  get cursor(): Cursor {
    const { cursor: { column, row }, state } = this.#model;
    return {
      column: Math.min(column, this.#size.columns - 1),
      row,
      visible: state.isOn(CURSOR_VISIBLE),
      shape: state.cursorStyle > 4 ? "bar" : state.cursorStyle > 2 ? "underline" : "block",
    };
  }

  get modes(): Modes {
    return this.#model.state.modes;
  }

  get title(): string {
    return this.#model.state.titles.current;
  }

  /** How many rows have ever left the top of the main screen. */
  get scrolled(): number {
    return this.#model.scrolled;
  }

  /** How many rows the history holds. */
  get historyRows(): number {
    return this.#model.grid("main").history;
  }

  /** Takes in output, which may be cut anywhere. It has had its full effect on return. */
  write(output: Uint8Array | string): void {
    const text = typeof output === "string" ? output : this.#utf8.decode(output);
    this.#model.write(text);
    if (this.#model.inSequence) this.#unfinished.extend(text);
  }

  /** Reflows the main screen, and keeps the cursor on the row where the console host has it. */
  resize(size: Size): void {
    if (sameSize(size, this.#size)) return;
    const { main, alternate } = this.#model.state.saved;
    this.#size = size;
    this.#model.resize(size, [main, alternate].flatMap((saved) => saved?.mark ?? []));
  }

  /** The visible rows, without trailing spaces. */
  lines(): string[] {
    return mapRows(this.#grid, 0, this.#size.rows, trimmedText);
  }

  /** The rows joined by line feeds, without trailing blank ones. */
  text({ history = false }: { history?: boolean } = {}): string {
    const lines = history ? this.#history(trimmedText).concat(this.lines()) : this.lines();
    return lines.slice(0, lines.findLastIndex((line) => line !== "") + 1).join("\n");
  }

  frame({ since, history = since !== undefined }: FrameOptions = {}): Frame {
    const { size, cursor, modes, title } = this;
    const frame = { size, cursor, modes, title, rows: mapRows(this.#grid, 0, size.rows, cellsOf) };
    return history ? { ...frame, history: this.#history(cellsOf, since) } : frame;
  }

  /** A string that is equal for two screens exactly when their visible cells are. */
  fingerprint(): string {
    return mapRows(this.#grid, 0, this.#size.rows, styledText).join("\n");
  }

  /** One visible row, as a frame has it. */
  cells(row: number): Cell[] {
    return row >= 0 && row < this.#size.rows ? cellsOf(this.#grid, row) : [];
  }

  /**
   * One row: 0 is the top of the screen, and -1 the newest row of the main screen's history.
   * `wrapped` says that it continues the row above. The text keeps its trailing spaces when the
   * next row continues it, so that the two can be joined.
   */
  row(index: number): { text: string; wrapped: boolean } | undefined {
    const grid = index < 0 ? this.#model.grid("main") : this.#grid;
    if (index < -grid.history || index >= grid.rows) return undefined;
    const text = grid.wrapped(index + 1) ? textOf(rowSpans(grid, index)) : trimmedText(grid, index);
    return { text, wrapped: grid.wrapped(index) };
  }

  /**
   * Reports printed characters, never the inside of a sequence. A control function that moves the
   * cursor, erases or switches screens is reported as a line feed. Each report comes just before
   * the screen changes.
   */
  onText(listener: (text: string) => void): Disposable {
    if (this.#textListeners.size === 0) this.#startReportingText();
    const subscription = this.#textListeners.add(listener);
    return {
      [Symbol.dispose]: () => {
        subscription[Symbol.dispose]();
        if (this.#textListeners.size === 0) this.#stopReportingText();
      },
    };
  }

  /**
   * Calls the listener just before a row leaves the top of either screen or its scroll region.
   * `erasing` says that the row moves into the history because the screen is being cleared.
   */
  onScroll(listener: (region: Region, erasing: boolean) => void): Disposable {
    return this.#scrollListeners.add(listener);
  }

  /** Calls the listener from within a write, at each start and end of a synchronized update. */
  onSynchronizedUpdate(listener: (isBeginning: boolean) => void): Disposable {
    return this.#updateListeners.add(listener);
  }

  /**
   * The bytes that make a terminal like this one, such that the app's next byte has the same
   * effect on both. The terminal must have this size, a blank screen, the cursor at home and
   * default modes. They erase no scrollback, and hold no query, bell or clipboard write.
   */
  restore(options?: RestoreOptions): Uint8Array {
    return concatBytes([...this.restoreInPieces(options)]);
  }

  /** The same, painted as it is asked for. The screen must not change until the last piece. */
  *restoreInPieces({ content = true, since }: RestoreOptions = {}): Generator<Uint8Array> {
    const encoder = new TextEncoder();
    const history = content ? this.#rowsSince(since) : undefined;
    for (const piece of restoreOutput(this.#model, history)) yield encoder.encode(piece);
    if (this.#model.inSequence) yield encoder.encode(this.#unfinished.text);
    if (this.#utf8.unfinished.length > 0) yield this.#utf8.unfinished.slice();
  }

  [Symbol.dispose](): void {
    this.#model[Symbol.dispose]();
  }

  get #grid(): Grid {
    return this.#model.grid(this.#model.state.screen);
  }

  #history<T>(read: (grid: Grid, row: number) => T, since?: number): T[] {
    const count = this.#rowsSince(since);
    return mapRows(this.#model.grid("main"), -count, count, read);
  }

  #rowsSince(since = -Infinity): number {
    return Math.min(this.#model.grid("main").history, Math.max(this.scrolled - since, 0));
  }

  #startReportingText(): void {
    const model = this.#model;
    const report = (text: string) => this.#textListeners.notify(text);
    const lineBreak = () => (report("\n"), false);
    model.onPrint = (codes) => report(fromCodePoints(codes));
    this.#breakHooks = [
      ...[...BREAKING_CONTROLS].map((character) => model.hookControl(character, lineBreak)),
      ...[...BREAKING_ESCAPES].map((name) => model.hookEsc(name, lineBreak)),
      ...[...BREAKING_SEQUENCES].map((name) => model.hookCsi(name, lineBreak)),
      ...["?h", "?l"].map((name) =>
        model.hookCsi(
          name,
          (modes) => modes.some((mode) => ALTERNATE_SCREEN.includes(`?${mode}`)) && lineBreak(),
        )
      ),
    ];
  }

  #stopReportingText(): void {
    this.#model.onPrint = undefined;
    for (const hook of this.#breakHooks.splice(0)) hook.dispose();
  }
}

function mapRows<T>(
  grid: Grid,
  first: number,
  length: number,
  read: (grid: Grid, row: number) => T,
) {
  return Array.from({ length }, (_, i) => read(grid, first + i));
}

function trimmedText(grid: Grid, row: number): string {
  const text = textOf(grid.spans(row, grid.end(row)));
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}

function styledText(grid: Grid, row: number): string {
  let text = "";
  let pen = DEFAULT_PEN;
  for (const span of grid.spans(row, grid.end(row))) {
    text += span.pen.after(pen) + span.text;
    pen = span.pen;
  }
  return text;
}

function cellsOf(grid: Grid, row: number): Cell[] {
  return grid.spans(row, grid.end(row)).flatMap((
    { text, columns, cluster, pen: { style } },
  ): Cell[] =>
    cluster
      ? [{ text, width: columns === 2 ? 2 : 1, ...style }]
      : Array.from(text, (text) => ({ text, width: 1, ...style }))
  );
}

function fromCodePoints(codes: Uint32Array): string {
  // In pieces, because each code becomes an argument on the stack.
  const PIECE = 4096;
  let text = "";
  for (let at = 0; at < codes.length; at += PIECE) {
    text += Reflect.apply(String.fromCodePoint, undefined, codes.subarray(at, at + PIECE));
  }
  return text;
}
