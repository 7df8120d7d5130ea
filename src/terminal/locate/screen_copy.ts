import type { CellPosition } from "../../keys/mouse.ts";
import type { Cell, Cursor, Frame } from "../../screen/frame.ts";
import type { Screen } from "../../screen/screen.ts";
import { formatSize, type Size } from "../../support/size.ts";

/** One row or column, or the first and the last of several. -1 is the last of the screen. */
export type Extent = number | readonly [first: number, last: number];

/** A part of the screen. What is left out is all rows, or all columns. */
export interface Rectangle {
  readonly rows?: Extent;
  readonly columns?: Extent;
}

interface Line {
  readonly text: string;
  readonly wrapped: boolean;
}

export const BLANK_CELL: Cell = { text: " ", width: 1 };

/** A screen at one moment, or a part of one. Unlike the screen itself, it never changes. */
export class ScreenCopy {
  readonly frame: Frame;
  /** Where its first cell is on the whole screen. */
  readonly origin: CellPosition;
  #lines: readonly Line[];

  private constructor(frame: Frame, lines: readonly Line[], origin: CellPosition) {
    this.frame = frame;
    this.origin = origin;
    this.#lines = lines;
  }

  static of(screen: Screen): ScreenCopy {
    const frame = screen.frame();
    const lines = frame.rows.map((_, index) => screen.row(index)!);
    return new ScreenCopy(frame, lines, { column: 0, row: 0 });
  }

  get size(): Size {
    return this.frame.size;
  }

  get cursor(): Cursor {
    return this.frame.cursor;
  }

  row(index: number): Line | undefined {
    return this.#lines[index];
  }

  cells(row: number): Cell[] {
    return this.frame.rows[row] ?? [];
  }

  /** Undefined unless all of the rectangle is on the screen. */
  crop(rectangle: Rectangle | undefined): ScreenCopy | undefined {
    if (!rectangle) return this;
    const [top, bottom] = boundsOf(rectangle.rows, this.size.rows);
    const [left, right] = boundsOf(rectangle.columns, this.size.columns);
    const fits = (first: number, last: number, length: number) =>
      first >= 0 && first <= last && last < length;
    if (!fits(top, bottom, this.size.rows) || !fits(left, right, this.size.columns)) {
      return undefined;
    }
    const size = { columns: right - left + 1, rows: bottom - top + 1 };
    const rows = this.frame.rows.slice(top, bottom + 1).map((cells) =>
      placed(cells).flatMap(({ cell, column }) => {
        const inside = Math.min(column + cell.width, right + 1) - Math.max(column, left);
        // Half of a wide character is a blank.
        return inside <= 0 ? [] : inside < cell.width ? { ...cell, ...BLANK_CELL } : cell;
      })
    );
    const lines = size.columns === this.size.columns
      ? this.#lines.slice(top, bottom + 1)
      : rows.map((cells) => ({
        text: cells.map(({ text }) => text).join("").trimEnd(),
        wrapped: false,
      }));
    const [column, row] = [this.cursor.column - left, this.cursor.row - top];
    const cursor = fits(column, column, size.columns) && fits(row, row, size.rows)
      ? { ...this.cursor, column, row }
      : { ...this.cursor, column: 0, row: 0, visible: false };
    return new ScreenCopy({ ...this.frame, size, rows, cursor }, lines, { column: left, row: top });
  }
}

/** The first and the last index, which may be outside `length`. */
export function boundsOf(extent: Extent | undefined, length: number): [number, number] {
  const [first, last] = typeof extent === "number" ? [extent, extent] : extent ?? [0, -1];
  return [first < 0 ? length + first : first, last < 0 ? length + last : last];
}

/** Each cell of a row with the column that it starts in. */
export function placed(cells: readonly Cell[]): { cell: Cell; column: number }[] {
  let end = 0;
  return cells.map((cell) => ({ cell, column: (end += cell.width) - cell.width }));
}

/** Such as `row 3, columns 0 to 9`. */
export function describeRectangle({ rows, columns }: Rectangle): string {
  const describe = (name: string, extent?: Extent) =>
    typeof extent === "number" ? `${name} ${extent}` : extent && `${name}s ${extent.join(" to ")}`;
  return [describe("row", rows), describe("column", columns)].filter(Boolean).join(", ");
}

/** A rectangle off the screen holds no text, which must not pass for the absence of any. */
export function offScreen({ size }: ScreenCopy): string {
  return `That is outside the screen, which is ${formatSize(size)}`;
}
