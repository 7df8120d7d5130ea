// Where the mouse goes.

import type { CellPosition } from "../../keys/mouse.ts";
import { describeRectangle, offScreen, type Rectangle, type ScreenCopy } from "./screen_copy.ts";
import { describePosition, type TextSearch } from "./search.ts";

const LISTED_MATCHES = 10;

export interface Target {
  /** Such as `the text "Save"`. */
  readonly description: string;
  /** The cells that it could mean, or why there is none. */
  locate(screen: ScreenCopy): CellPosition[] | string;
}

export function cellTarget(cell: CellPosition): Target {
  return {
    description: describePosition(cell),
    locate: (screen) =>
      screen.crop({ rows: cell.row, columns: cell.column }) ? [cell] : offScreen(screen),
  };
}

/** The middle of a match. `nth` picks one of several: 0 is the first, and -1 the last. */
export function textTarget(search: TextSearch, rectangle?: Rectangle, nth?: number): Target {
  return {
    description: search.description + (rectangle ? ` in ${describeRectangle(rectangle)}` : "") +
      (nth === undefined ? "" : ` (number ${nth})`),
    locate(screen) {
      const part = screen.crop(rectangle);
      if (!part) return offScreen(screen);
      const all = search.on(part).filter((cells) => cells.length > 0).map((cells) => {
        const { column, row } = cells[(cells.length - 1) >> 1];
        return { column, row };
      });
      if (all.length === 0) return "";
      if (nth === undefined) return all;
      return all.at(nth) ? [all.at(nth)!] : `There are only ${all.length}, which count from 0`;
    },
  };
}

export function describeAmbiguity(
  { description }: Target,
  cells: readonly CellPosition[],
  screen: ScreenCopy,
  advice: string,
): string {
  const listed = cells.slice(0, LISTED_MATCHES).map((cell, nth) =>
    `  ${nth}: ${describePosition(cell)}: ${screen.row(cell.row)!.text.trim()}`
  );
  if (cells.length > listed.length) listed.push(`  and ${cells.length - listed.length} more`);
  return [
    `Expected one place with ${description}, and found ${cells.length}`,
    ...listed,
    advice,
  ].join("\n");
}
