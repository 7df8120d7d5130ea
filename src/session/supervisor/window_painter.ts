import type { Cell, Frame } from "../../screen/frame.ts";
import { CURSOR_VISIBLE } from "../../screen/mode_table.ts";
import { renderAnsi } from "../../screen/render/ansi.ts";
import { CSI, moveTo, RESET_PEN, setMode } from "../../screen/sequences.ts";
import type { Size } from "../../support/size.ts";

/** The least time between two pictures. */
export const FRAME_MS = 30;

/** What stands for rows that are left out. */
export function gapLine(rows: number): string {
  return `${CSI}2m[${rows} rows skipped]${RESET_PEN}`;
}

/** Shows frames in a terminal of another size: cropped to fit, around the cursor. */
export class WindowPainter {
  #size: Size;
  /** What each of the terminal's rows holds. */
  #shown: string[] = [];

  constructor(size: Size) {
    this.#size = size;
  }

  /**
   * The output that scrolls the frame's history into the terminal's own, and shows its rows.
   *
   * @param skipped How many rows between the last frame and this one's history are left out.
   */
  paint(frame: Frame, skipped: number): string {
    const history = (frame.history ?? []).map((cells) => this.#line(frame, cells));
    if (skipped > 0) history.unshift(`${CSI}2K${gapLine(skipped)}`);
    return this.#draw(frame, (rows) => {
      if (history.length > 0) return `${CSI}H${[...history, ...rows].join("\r\n")}`;
      return rows.map((line, y) => line === this.#shown[y] ? "" : `${CSI}${y + 1}H${line}`).join(
        "",
      );
    });
  }

  /** The output that shows the frame's rows from the cursor's on, and so scrolls off all above it. */
  paintBelow(frame: Frame): string {
    return this.#draw(frame, (rows) => rows.join("\r\n"));
  }

  /** For a terminal that has been blanked. */
  forget(): void {
    this.#shown = [];
  }

  /** @param place Gives the output that puts these lines on the terminal's rows. */
  #draw(frame: Frame, place: (rows: readonly string[]) => string): string {
    const { cursor } = frame;
    const top = Math.max(0, cursor.row + 1 - this.#size.rows);
    const rows = Array.from(
      { length: this.#size.rows },
      (_, row) => this.#line(frame, frame.rows[top + row] ?? []),
    );
    const content = place(rows);
    this.#shown = rows;
    const isCursorShown = cursor.visible && cursor.column < this.#size.columns;
    return setMode(CURSOR_VISIBLE, false) + content + moveTo(cursor.column, cursor.row - top) +
      (isCursorShown ? setMode(CURSOR_VISIBLE, true) : "");
  }

  #line(frame: Frame, cells: readonly Cell[]): string {
    let width = 0;
    const fitting = cells.filter((cell) => (width += cell.width) <= this.#size.columns);
    return `${CSI}2K${renderAnsi({ ...frame, history: [], rows: [fitting] })}`;
  }
}
