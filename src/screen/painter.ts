import { type Grid, rowSpans, type Span } from "./grid.ts";
import { DEFAULT_PEN, type Pen } from "./pen.ts";
import { CSI, RESET_PEN } from "./sequences.ts";

/** Short enough that a piece's many small strings die young, which halves the cost of painting. */
const PIECE_LENGTH = 32 * 1024;

/** Gathers output for a terminal, and keeps track of the pen that it leaves that terminal with. */
export class Painter {
  #output = "";
  #pen = DEFAULT_PEN;
  #hasGiven = false;

  /** Whether there has been no output at all. */
  get isBlank(): boolean {
    return !this.#hasGiven && this.#output === "";
  }

  /** Gives up what has gathered. */
  take(): string {
    const output = this.#output;
    this.#hasGiven ||= output !== "";
    this.#output = "";
    return output;
  }

  /** Adds output that leaves the pen alone. */
  add(output: string): void {
    this.#output += output;
  }

  use(pen: Pen): void {
    this.#output += pen.after(this.#pen);
    this.#pen = pen;
  }

  /** Goes back to the default pen, always with a sequence: one also ends a repeatable character. */
  reset(): void {
    this.#output += DEFAULT_PEN.after(this.#pen) || RESET_PEN;
    this.#pen = DEFAULT_PEN;
  }

  write(spans: readonly Span[]): void {
    for (const { pen, text } of spans) {
      this.use(pen);
      this.#output += text;
    }
  }

  /**
   * Paints from the row `first` to the end of the screen, on a blank screen with the cursor at home.
   * It writes as an app would, top to bottom, so that history scrolls into the terminal's own and
   * the terminal does the wrapping. Yields what has gathered whenever that is worth sending.
   */
  *paint(grid: Grid, first: number): Generator<string> {
    let last = grid.rows - 1;
    // Blank rows at the bottom are needed only to push history off the screen.
    while (first === 0 && last > 0 && grid.end(last) === 0 && !grid.wrapped(last)) last--;
    for (let row = first; row <= last; row++) {
      const continues = row > first && grid.wrapped(row);
      if (row > first && !continues) {
        // A row that scrolls in takes the pen's background.
        this.use(DEFAULT_PEN);
        this.add("\r\n");
      }
      if (grid.wrapped(row + 1)) this.write(rowSpans(grid, row));
      else this.#writeLastRowOfLine(grid, row, continues);
      if (this.#output.length >= PIECE_LENGTH) yield this.take();
    }
    this.use(DEFAULT_PEN);
  }

  #writeLastRowOfLine(grid: Grid, row: number, continues: boolean): void {
    // Only a character makes the terminal wrap, so a row that continues another needs at least one.
    const end = Math.max(grid.end(row), continues ? 1 : 0);
    const spans = grid.spans(row, end);
    const tail = spans.at(-1);
    if (end === grid.columns && tail?.erased && tail.pen.erases && spans.length > +continues) {
      // Spaces would be text, which a terminal wraps when its window gets narrower.
      this.write(spans.slice(0, -1));
      this.#eraseRest(tail.pen);
      return;
    }
    this.write(spans);
    if (continues && end < grid.columns && spans[0].pen.attributes.bg) this.#eraseRest(DEFAULT_PEN);
  }

  #eraseRest(pen: Pen): void {
    this.use(pen);
    this.add(`${CSI}K`);
  }
}
