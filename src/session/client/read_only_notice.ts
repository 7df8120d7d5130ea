import type { TerminalOutput } from "../../console/terminal_output.ts";
import { type Clock, RestartableTimer } from "../../ports/clock.ts";
import { CSI, RESET_PEN, RESTORE_CURSOR, SAVE_CURSOR } from "../../screen/sequences.ts";
import type { Size } from "../../support/size.ts";

export const NOTICE_MS = 3000;
const TEXT = " Read-only. Ctrl+C leaves. To type here: dure resume --share ";

/** Covers a watching terminal's last row for a moment: at first, and whenever a key is dropped. */
export class ReadOnlyNotice implements Disposable {
  #output: TerminalOutput;
  #timer: RestartableTimer;
  #isShown = false;

  /** @param onOver Has to get the covered row painted again. */
  constructor(output: TerminalOutput, clock: Clock, onOver: () => void) {
    this.#output = output;
    this.#timer = new RestartableTimer(clock, () => {
      this.#isShown = false;
      onOver();
    });
  }

  show(size: Size): void {
    this.#isShown = true;
    this.#timer.restart(NOTICE_MS);
    this.redraw(size);
  }

  /** Call it after each picture. */
  redraw({ columns, rows }: Size): void {
    if (!this.#isShown) return;
    this.#output.interject(
      `${SAVE_CURSOR}${CSI}${rows}H${CSI}0;7m${
        TEXT.slice(0, columns)
      }${RESET_PEN}${RESTORE_CURSOR}`,
    );
  }

  /** Draws it no more, until it is shown again. */
  [Symbol.dispose](): void {
    this.#isShown = false;
    this.#timer[Symbol.dispose]();
  }
}
