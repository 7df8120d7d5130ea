import { concatBytes } from "../support/bytes.ts";
import { Listeners } from "../support/listeners.ts";
import { sameSize, type Size } from "../support/size.ts";
import type { ReportedDirectory, ReportedProgress } from "./app_reports.ts";
import type { Cell, Cursor, Frame, Modes } from "./frame.ts";
import type { Row } from "./grid/row.ts";
import type { Region } from "./grid.ts";
import { History } from "./history/history.ts";
import {
  type HistoryBounds,
  type LineReading,
  NumberedLines,
  type ReadLinesOptions,
} from "./history/numbered_lines.ts";
import { wrappedRows } from "./history/wrapped_rows.ts";
import { MAX_HISTORY_BYTES } from "./limits.ts";
import { CURSOR_VISIBLE, oscSubject, SYNCHRONIZED_UPDATE } from "./mode_table.ts";
import { type AppNotice, NoticeReader } from "./notifications.ts";
import type { OutputCapture } from "./output_capture.ts";
import { OutputCaptures } from "./output_captures.ts";
import { peekPieces, type ScreenPeekOptions } from "./peek.ts";
import type { ProgramStatus } from "./program_status.ts";
import { parsePromptMark, type PromptMark } from "./prompt_marks.ts";
import { replyKind } from "./query.ts";
import { joinRows } from "./render/text.ts";
import { restoreOpening, restoreScreens } from "./restore.ts";
import { cellsOf, styledText, trimmedText } from "./row_contents.ts";
import type { FrameOptions, RestoreOptions, ScreenOptions } from "./screen_options.ts";
import { StatefulEmulator } from "./stateful_emulator.ts";
import { subscribedReports, type TerminalChange } from "./subscriptions.ts";
import { TerminalProfile } from "./terminal_profile.ts";
import { TextReporter } from "./text_reporter.ts";
import { UnfinishedSequence } from "./unfinished_sequence.ts";
import { Utf8Stream } from "./utf8_stream.ts";

/** The console host ignores these 8-bit controls, which mostly come from text in a wrong encoding. */
const C1_CONTROLS = /[\x80-\x9f]/g;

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
  #lines: NumberedLines;
  #size: Size;
  #captures = new OutputCaptures();
  #utf8 = new Utf8Stream();
  #unfinished = new UnfinishedSequence();
  #textReporter: TextReporter;
  #scrollListeners = new Listeners<[region: Region, erasing: boolean]>();
  #updateListeners = new Listeners<[isBeginning: boolean]>();
  #markListeners = new Listeners<[mark: PromptMark]>();
  #noticeListeners = new Listeners<[notice: AppNotice]>();
  #statusListeners = new Listeners();

  constructor({ size, scrollback, historyBytes = MAX_HISTORY_BYTES, onQuery }: ScreenOptions) {
    const history = new History(scrollback, historyBytes);
    const notices = new NoticeReader();
    this.#size = size;
    this.#model = new StatefulEmulator(size, {
      query: onQuery,
      retire: (row, runsOn, next) => {
        history.append(row, runsOn, next);
        this.#captures.retire(row, runsOn, next);
      },
      placing: (column, row) => this.#captures.noteMove(column, row),
      wiping: () => this.#captures.wipe(),
      cleared: () => this.#lines.renumber(),
      eraseHistory: () => this.#lines.history.erase(),
      scrolling: (erasing) => {
        // This runs for every row of a flood, and mostly nobody listens.
        if (this.#scrollListeners.size === 0) return;
        const { top, bottom } = erasing ? grid.whole : grid.margins;
        this.#scrollListeners.notify({ top, bottom }, erasing);
      },
      command: (command, data) => {
        const [mark, notice] = [parsePromptMark(command, data), notices.read(command, data)];
        if (mark) this.#markListeners.notify(mark);
        if (notice) this.#noticeListeners.notify(notice);
        if (oscSubject(command, data) === "status") this.#statusListeners.notify();
      },
    });
    const { grid, parser } = this.#model;
    this.#lines = new NumberedLines(grid, history);
    this.#textReporter = new TextReporter(this.#model);
    parser.hookControl("\x07", () => (this.#noticeListeners.notify({ title: "", body: "" }), true));
    for (const [name, isBeginning] of [["?h", true], ["?l", false]] as const) {
      parser.hookCsi(name, (modes) => {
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
    const { grid: { x, y }, state } = this.#model;
    return {
      column: Math.min(x, this.#size.columns - 1),
      row: y,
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

  /** The directory that the app last reported. */
  get directory(): ReportedDirectory | undefined {
    return this.#model.state.reports.directory;
  }

  get progress(): ReportedProgress | undefined {
    return this.#model.state.reports.progress;
  }

  /** The status records that hold, the latest last. */
  get programStatus(): ProgramStatus[] {
    return this.#model.state.reports.status;
  }

  /** How many rows have ever left the top of the main screen. */
  get scrolled(): number {
    return this.#lines.history.end.row;
  }

  /** How many rows the history holds, at the widths that they had. */
  get historyRows(): number {
    return this.scrolled - this.#lines.history.firstShown.row;
  }

  /** How many lines the history's limits have dropped or cut since the app last erased it. */
  get droppedLines(): number {
    return this.#lines.history.droppedLines;
  }

  /** The number of the line that the main screen's cursor is on. The first line is 0. */
  get lineNumber(): number {
    return this.#lines.current;
  }

  /** Takes in output, which may be cut anywhere. It has had its full effect on return. */
  write(output: Uint8Array | string): void {
    const { parser } = this.#model;
    const followsPart = this.#utf8.unfinished.length > 0;
    let text = typeof output === "string" ? output : this.#utf8.decode(output);
    const isAscii = !followsPart && text.length === output.length && !text.includes("\ufffd");
    if (isAscii && typeof output !== "string") parser.writeAscii(output);
    else parser.write(text = text.replace(C1_CONTROLS, ""));
    if (parser.inSequence) this.#unfinished.extend(text);
  }

  /** Reflows the main screen, and keeps the cursor on the row where the console host has it. */
  resize(size: Size): void {
    if (sameSize(size, this.#size)) return;
    this.#size = size;
    this.#model.resize(size);
  }

  /** The visible rows, without trailing spaces. */
  lines(): string[] {
    return this.#rows.map(trimmedText);
  }

  /** The rows joined by line feeds, without trailing blank ones. */
  text({ history = false }: { history?: boolean } = {}): string {
    return history ? [...this.peek({ history })].join("") : joinRows(this.lines());
  }

  frame({ since, history = since !== undefined }: FrameOptions = {}): Frame {
    const { size, cursor, modes, title } = this;
    const frame = { size, cursor, modes, title, rows: this.#rows.map((row) => cellsOf(row)) };
    if (!history) return frame;
    const rows = wrappedRows(this.#lines.shown({ since }), size.columns);
    return { ...frame, history: Array.from(rows, ({ row }) => cellsOf(row)) };
  }

  /**
   * The screen as it is now, in pieces that each take little time to make, and may be empty. The
   * screen can go on changing meanwhile.
   *
   * @throws {UsageError} For `join` with the SVG format.
   */
  peek(options: ScreenPeekOptions = {}): IteratorObject<string> {
    const { size, cursor, modes, title } = this;
    const rows = this.#rows.map((row) => row.clone());
    const ending = modes.alternateScreen ? this.#lines.lineEnd : "";
    const history = options.history ? this.#lines.shown({}, ending) : undefined;
    return peekPieces({ frame: { size, cursor, modes, title }, rows, history }, options);
  }

  /**
   * The main screen's lines above the cursor's, in the history or not. With `since`, that includes
   * history that the app has erased, as `cls` does.
   */
  readLines(options: ReadLinesOptions = {}): LineReading {
    return this.#lines.read(options);
  }

  /** Gathers the text from the cursor's line on, however long, until disposed. */
  capture(): OutputCapture {
    return this.#captures.add(this.#model.grid);
  }

  /** A string that is equal for two screens exactly when their visible cells are. */
  fingerprint(): string {
    return this.#rows.map(styledText).join("\n");
  }

  /** One visible row, as a frame has it. */
  cells(row: number): Cell[] {
    return row in this.#rows ? cellsOf(this.#rows[row]) : [];
  }

  /**
   * One visible row, from 0 at the top. `wrapped` says that it continues the row above. The text
   * keeps its trailing spaces when the next row continues it, so that the two can be joined.
   */
  row(index: number): { text: string; wrapped: boolean } | undefined {
    if (!(index in this.#rows)) return undefined;
    const [row, next] = this.#rows.slice(index, index + 2);
    const text = next?.isWrapped ? row.text(0, row.endBefore(next)) : trimmedText(row);
    const hasRowAbove = () =>
      index > 0 || this.#model.grid.showsMain && this.historyRows + this.droppedLines > 0;
    return { text, wrapped: row.isWrapped && hasRowAbove() };
  }

  /**
   * Reports printed characters, never the inside of a sequence. A control function that moves the
   * cursor, erases or switches screens is reported as a line feed. Each report comes just before
   * the screen changes.
   */
  onText(listener: (text: string) => void): Disposable {
    return this.#textReporter.add(listener);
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

  /** Calls the listener from within a write, while {@linkcode lineNumber} is the mark's line. */
  onPromptMark(listener: (mark: PromptMark) => void): Disposable {
    return this.#markListeners.add(listener);
  }

  /** Calls the listener from within a write, for each bell and desktop notification. */
  onNotice(listener: (notice: AppNotice) => void): Disposable {
    return this.#noticeListeners.add(listener);
  }

  /** Calls the listener from within a write, after each report of a program's status. */
  onStatusReport(listener: () => void): Disposable {
    return this.#statusListeners.add(listener);
  }

  /** Answers from now on as the terminal that gave these replies to `TERMINAL_QUERIES`. */
  setTerminal(replies: readonly string[]): void {
    this.#model.terminal = new TerminalProfile(replies);
  }

  /** Takes note of a later reply or report from that terminal. Other input is passed over. */
  learnReply(reply: string): void {
    const { terminal, state } = this.#model;
    const [kind, slot] = replyKind(reply)?.split(" ") ?? [];
    // A colour that the app has set is not the terminal's own.
    if (kind !== "color" || state.colors.get(slot) === undefined) terminal.learn(reply);
  }

  /** The input that tells the app of a change of terminal, as far as it has subscribed to that. */
  reportsOf(change: TerminalChange): string {
    return subscribedReports(change, this.#model);
  }

  /**
   * The bytes that make a terminal like this one, such that the app's next byte has the same
   * effect on both. The terminal must have this size, a blank screen, the cursor at home and
   * default modes. They erase no scrollback, and hold no query, bell or clipboard write.
   */
  restore(options?: RestoreOptions): Uint8Array {
    return concatBytes([...this.restoreInPieces(options)]);
  }

  /**
   * The same in pieces, which the caller must not change. They are of this moment, and the screen
   * can go on changing. The history's pieces are its own blocks, so its length costs nothing here.
   */
  restoreInPieces({ content = true, ...bounds }: RestoreOptions = {}): IteratorObject<Uint8Array> {
    const model = this.#model;
    const history = content ? this.#lines.shown(bounds, this.#lines.seam) : [];
    const screens = restoreScreens(
      model,
      history.length ? "history" : content ? "screens" : "none",
    );
    const encoder = new TextEncoder();
    return [
      encoder.encode(restoreOpening(model)),
      ...history.map(({ bytes }) => bytes),
      encoder.encode(screens + (model.parser.inSequence ? this.#unfinished.text : "")),
      this.#utf8.unfinished.slice(),
    ].values().filter((piece) => piece.length > 0);
  }

  /** The history alone, in the same kind of pieces. Its last line is ended. */
  historyPieces(bounds: HistoryBounds): Uint8Array[] {
    return this.#lines.shown(bounds, this.#lines.lineEnd).map(({ bytes }) => bytes);
  }

  [Symbol.dispose](): void {
    this.#model[Symbol.dispose]();
  }

  get #rows(): readonly Row[] {
    return this.#model.grid.rows;
  }
}
