import type { Grid } from "./grid.ts";
import type { Row } from "./grid/row.ts";
import { OutputCapture } from "./output_capture.ts";

/** Tells a screen's open captures what happens on its grid. Mostly there are none. */
export class OutputCaptures {
  #open: OutputCapture[] = [];

  add(grid: Grid): OutputCapture {
    const remove = () => this.#open = this.#open.filter((other) => other !== capture);
    const capture: OutputCapture = new OutputCapture(grid, remove);
    this.#open.push(capture);
    return capture;
  }

  retire(row: Row, runsOn: boolean, next: Row | undefined): void {
    for (const capture of this.#open) capture.retire(row, runsOn, next);
  }

  noteMove(column: number, row: number): void {
    for (const capture of this.#open) capture.noteMove(column, row);
  }

  wipe(): void {
    for (const capture of this.#open) capture.wipe();
  }
}
