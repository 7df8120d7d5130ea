// Looking for text, and finding the cells that hold it.

import type { CellPosition } from "../../keys/mouse.ts";
import { systemClock } from "../../ports/clock.ts";
import type { Cell } from "../../screen/frame.ts";
import { UsageError } from "../../support/errors.ts";
import { describeUntil } from "../condition.ts";
import { literalPattern, type Pattern, regexPattern } from "../wait/pattern.ts";
import { ScreenText } from "../wait/screen_text.ts";
import { placed, type ScreenCopy } from "./screen_copy.ts";

/** Text as it stands, or an RE2 pattern. */
export type Sought = { readonly text: string } | { readonly regex: string };

/** A cell with its place on the whole screen. */
export interface FoundCell extends CellPosition {
  readonly cell: Cell;
}

/** Something to look for, ready for use. */
export class TextSearch {
  /** Such as `the text "Saved"`. */
  readonly description: string;
  #pattern: Pattern;

  private constructor(sought: Sought, pattern: Pattern) {
    this.description = describeUntil(sought);
    this.#pattern = pattern;
  }

  /** @throws {UsageError} For a pattern that cannot be run, or that needs no text to match. */
  static async for(sought: Sought): Promise<TextSearch> {
    if ("text" in sought) return new TextSearch(sought, literalPattern(sought.text));
    const pattern = await regexPattern(sought.regex, systemClock);
    if (!pattern.test("")) return new TextSearch(sought, pattern);
    throw new UsageError(
      `/${sought.regex}/ matches the empty string, so it checks nothing\n` +
        "Make it need at least one character, as with + in place of *",
    );
  }

  /** The cells of each match, in reading order. A line that wraps is one line. */
  on(screen: ScreenCopy): FoundCell[][] {
    const page = new ScreenText(screen);
    this.#pattern.refill();
    const rows: (FoundCell & { index: number })[][] = [];
    const cellsOf = (row: number) => rows[row] ??= indexed(screen, row);
    return page.find(this.#pattern).sort((a, b) => a.start - b.start).map(({ start, end }) => {
      const [first, last] = [page.placeOf(start), page.placeOf(Math.max(end - 1, start))];
      return Array.from({ length: last.row - first.row + 1 }, (_, down) => first.row + down)
        .flatMap((row) =>
          cellsOf(row).filter(({ index, cell }) =>
            (row > first.row || index + cell.text.length > first.index) &&
            (row < last.row || index <= last.index)
          )
        );
    });
  }

  /** How many matches `text` has. Blanks at the end of a line do not count, as on the screen. */
  countIn(text: string): number {
    this.#pattern.refill();
    const lines = text.split(/\r?\n/).map((line) => line.trimEnd());
    return this.#pattern.find(lines.join("\n")).length;
  }
}

/** Such as `column 4, row 0`. */
export function describePosition({ column, row }: CellPosition): string {
  return `column ${column}, row ${row}`;
}

/** The cells of a row, each with its index in the row's text. */
function indexed(screen: ScreenCopy, row: number): (FoundCell & { index: number })[] {
  const { origin } = screen;
  let end = 0;
  return placed(screen.cells(row)).map(({ cell, column }) => ({
    cell,
    column: origin.column + column,
    row: origin.row + row,
    index: (end += cell.text.length) - cell.text.length,
  }));
}
