/** What a step may ask of the screen. */
import type { Cursor } from "../screen/frame.ts";
import type { Screen } from "../screen/screen.ts";
import { Page } from "../wait/page.ts";
import type { Pattern } from "../wait/pattern.ts";

export interface Expectation {
  /** Words that follow "Expected". */
  readonly wanted: string;
  holds(screen: Screen): boolean;
  /** What is so in its place, where the screen's text does not show it. */
  found?(screen: Screen): string;
}

/** Matches as a wait does: a line that wraps is one line. */
export function expectMatch(pattern: Pattern, wanted: string, present = true): Expectation {
  return { wanted, holds: (screen) => new Page(screen).find(pattern).length > 0 === present };
}

type CursorState = Partial<Pick<Cursor, "column" | "row" | "visible">>;

export function expectCursor(wanted: CursorState): Expectation {
  const keys = Object.keys(wanted) as (keyof CursorState)[];
  return {
    wanted: `the cursor ${describeCursor(wanted)}`,
    holds: ({ cursor }) => keys.every((key) => cursor[key] === wanted[key]),
    found: ({ cursor }) => `The cursor is ${describeCursor(cursor)}`,
  };
}

export function describeCursor({ column, row, visible }: CursorState): string {
  const place = Object.entries({ column, row }).filter(([, at]) => at !== undefined)
    .map((pair) => pair.join(" ")).join(", ");
  const state = visible === undefined ? "" : visible ? "visible" : "hidden";
  return [state, place && `at ${place}`].filter(Boolean).join(" ");
}
