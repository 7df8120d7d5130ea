import { penOf } from "./grid/cell_style.ts";
import type { Row } from "./grid/row.ts";
import { RowWriter } from "./history/row_writer.ts";
import { DEFAULT_PEN, type Pen } from "./pen.ts";
import { RESET_PEN } from "./sequences.ts";

/** Gathers output for a terminal, and keeps track of the pen that it leaves that terminal with. */
export class Painter {
  output = "";
  #pen = DEFAULT_PEN;

  /** Adds output that leaves the pen alone. */
  add(output: string): void {
    this.output += output;
  }

  use(pen: Pen): void {
    this.output += pen.after(this.#pen);
    this.#pen = pen;
  }

  /** Goes back to the default pen, always with a sequence: one also ends a repeatable character. */
  reset(): void {
    this.output += DEFAULT_PEN.after(this.#pen) || RESET_PEN;
    this.#pen = DEFAULT_PEN;
  }

  /** Writes the characters that start in a range of columns. */
  write(row: Row, from: number, to: number): void {
    for (let column = from; column < to; column++) {
      this.use(penOf(row.style(column)));
      this.output += row.character(column);
    }
  }

  /**
   * Paints a screen from the start of a blank row.
   *
   * @param followsHistory Paints the blank rows at the bottom too, to push that off the screen.
   */
  paint(rows: readonly Row[], followsHistory: boolean): void {
    const last = rows.findLastIndex((row) =>
      followsHistory || row.end > 0 || row.isWrapped || row.annotations || row.doubleSize
    );
    const writer = new RowWriter(false);
    writer.writeRows(rows.slice(0, last + 1));
    this.use(DEFAULT_PEN);
    this.output += new TextDecoder().decode(writer.output.bytes);
  }
}
