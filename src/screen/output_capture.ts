import type { Grid } from "./grid.ts";
import type { Row } from "./grid/row.ts";
import { linePieces } from "./history/line_pieces.ts";
import { RowWriter } from "./history/row_writer.ts";
import { trimmedText } from "./row_contents.ts";

/** A line at the top of the screen that is not given again, unless the app rewrites it. */
interface KnownLine {
  readonly text: string;
  /** Whether it was there before the capture began. */
  readonly isOld?: boolean;
}

/**
 * The plain text that the main screen gets from the cursor's line on, whatever the history keeps.
 * A line is final once it has left the screen, since until then a progress display may rewrite it.
 */
export class OutputCapture implements Disposable {
  #grid: Grid;
  #onDispose: () => void;
  #known: KnownLine[];
  /** The rows of the first known line that have left the screen. */
  #head = "";
  /** What the screen showed at the start, without white space. */
  #oldText: string;
  /** The rows that were below the cursor then. */
  #oldRowsBelow: ReadonlySet<string>;
  /** Final text comes in this order: `#text`, then the rows in `#retired`. */
  #text = "";
  #retired = new RowWriter(true);
  #isMidLine = false;
  #lastLook: string[] = [];
  /** What the screen showed when the cursor last went home, in case it is then blanked. */
  #beforeHome: string | undefined;

  constructor(grid: Grid, onDispose: () => void) {
    this.#grid = grid;
    this.#onDispose = onDispose;
    this.#known = this.#linesAboveCursor().map((text) => ({ text, isOld: true }));
    this.#oldText = withoutBlanks(this.#known.map(({ text }) => text).join(""));
    this.#oldRowsBelow = new Set(grid.main.slice(this.#cursorRow + 1).map(trimmedText));
  }

  /** Takes a row that leaves the top of the screen. `runsOn` says that `next` continues it. */
  retire(row: Row, runsOn: boolean, next: Row | undefined): void {
    this.#beforeHome = undefined;
    if (this.#isMidLine && !row.isWrapped) this.#endLine();
    if (runsOn) this.#retired.writeRunningOn(row, next);
    else this.#retired.writeLast(row);
    this.#isMidLine = true;
    if (!runsOn) return this.#endLine();
    if (this.#known.length === 0) return;
    this.#head += drain(this.#retired);
    // Longer than it was, so it has changed, and there is no need to gather all of it.
    if (this.#head.trimEnd().length <= this.#known[0].text.length) return;
    this.#known.shift();
    this.#text += this.#head;
    this.#head = "";
  }

  /** Makes all of the screen final, since it is about to be erased. */
  wipe(shown: string = this.#shownText()): void {
    const text = shown.trim() === "" ? "" : shown.replace(/(?<!\n)\n*$/, "\n");
    this.#text = this.take() + text;
    this.#known = [];
    this.#lastLook = [];
    this.#beforeHome = undefined;
  }

  /**
   * Called before the cursor moves. Windows programs erase by writing blanks: over a progress bar's
   * row, or from the home position over the whole screen. Those blanks are no text.
   */
  noteMove(column: number, row: number): void {
    const { showsMain, main, y, wrapPending } = this.#grid;
    if (!showsMain) return;
    const left = main[y];
    if (wrapPending && left.textEnd === 0) {
      for (let x = 0; x < left.width; x++) left.put(x, 0, left.style(x));
      left.annotations = undefined;
    }
    if (this.#beforeHome !== undefined && main.every(({ textEnd }) => textEnd === 0)) {
      this.wipe(this.#beforeHome);
    } else if (column === 0 && row === 0 && y > 0) this.#beforeHome = this.#shownText();
  }

  /** The text that has become final since the last call. */
  take(): string {
    const text = this.#text + drain(this.#retired);
    this.#text = "";
    return text;
  }

  /**
   * The same, and then the lines above the cursor's. One of those that is rewritten later comes
   * again when it is final.
   *
   * @param onlySteady Stops at the first line that has changed since the last such call.
   */
  takeFinished({ onlySteady = false } = {}): string {
    const before = new Set(this.#lastLook);
    let text = this.take();
    this.#lastLook = this.#linesAboveCursor();
    // Blank lines at the end may be room that a progress display has made.
    const end = onlySteady ? this.#lastLook.findLastIndex((line) => line.trim()) + 1 : undefined;
    for (const line of this.#lastLook.slice(this.#known.length, end)) {
      if (onlySteady && !before.has(line)) break;
      this.#known.push({ text: line });
      this.#beforeHome = undefined;
      text += `${line}\n`;
    }
    return text;
  }

  /** All that has not been taken. A last line that the cursor has not left has no line end. */
  takeAll(): string {
    const shown = this.#shownText();
    return this.take() + shown;
  }

  [Symbol.dispose](): void {
    this.#onDispose();
  }

  /** What the screen shows that is not known. */
  #shownText(): string {
    const { main } = this.#grid;
    const cursorRow = this.#cursorRow;
    const lastUsed = main.findLastIndex((row, y) =>
      row.textEnd > 0 && (y <= cursorRow || !this.#oldRowsBelow.has(trimmedText(row)))
    );
    const lines = this.#linesOf(main.slice(0, Math.max(lastUsed, cursorRow) + 1));
    // Blanks to the right of the cursor are what is left of a progress bar that was wiped.
    const isWiped = lastUsed < cursorRow && this.#grid.x === 0 && !main[cursorRow].isWrapped;
    if (isWiped) lines[lines.length - 1] = "";
    const ends = (index: number) => index < lines.length - 1 ? "\n" : "";
    return lines.map((line, i) => this.#isKnown(line, this.#known[i]) ? "" : line + ends(i)).join(
      "",
    );
  }

  #endLine(): void {
    this.#isMidLine = false;
    const known = this.#known.shift();
    if (!known) return this.#retired.endLine();
    const line = this.#head + drain(this.#retired);
    this.#head = "";
    if (!this.#isKnown(line, known)) this.#text += `${line}\n`;
  }

  /** An old line may have moved, or have been painted over and restored. */
  #isKnown(line: string, known: KnownLine | undefined): boolean {
    if (known?.isOld) return this.#oldText.includes(withoutBlanks(line));
    return known?.text.trimEnd() === line.trimEnd();
  }

  get #cursorRow(): number {
    const { showsMain, y, mainCursor } = this.#grid;
    return showsMain ? y : mainCursor.row;
  }

  #linesAboveCursor(): string[] {
    return this.#linesOf(this.#grid.main.slice(0, this.#cursorRow + 1)).slice(0, -1);
  }

  #linesOf(rows: readonly Row[]): string[] {
    if (this.#isMidLine && !rows[0].isWrapped && this.#known.length === 0) this.#endLine();
    const writer = new RowWriter(true);
    writer.writeRows(rows);
    return (this.#head + drain(writer)).split("\n");
  }
}

/** Empties the writer, and gives what it held as plain text. */
function drain({ output }: RowWriter): string {
  let text = "";
  for (const piece of linePieces([{ line: 0, bytes: output.bytes }])) {
    text += piece.ends ? `${piece.text}\n` : piece.text;
  }
  output.length = 0;
  return text;
}

function withoutBlanks(text: string): string {
  return text.replace(/\s/g, "");
}
