/** What a step may ask of the screen. */
import { systemClock } from "../../ports/clock.ts";
import type { Cursor } from "../../screen/frame.ts";
import type { Screen } from "../../screen/screen.ts";
import { describeUntil } from "../../terminal/condition.ts";
import { literalPattern, type Pattern, regexPattern } from "../../terminal/wait/pattern.ts";
import { ScreenText } from "../../terminal/wait/screen_text.ts";

export interface Expectation {
  /** Words that follow "Expected". */
  readonly wanted: string;
  holds(screen: Screen): boolean;
  /** What is so in its place, where the screen's text does not show it. */
  found?(screen: Screen): string;
}

export function expectText(text: string): Expectation {
  const pattern = literalPattern(text);
  return { wanted: describeUntil({ text }), holds: (screen) => shows(screen, pattern) };
}

export function expectNoText(text: string): Expectation {
  const { wanted, holds } = expectText(text);
  return { wanted: `not to see ${wanted}`, holds: (screen) => !holds(screen) };
}

/** @throws {UsageError} If the pattern cannot be run. */
export async function expectMatch(regex: string): Promise<Expectation> {
  const pattern = await regexPattern(regex, systemClock);
  const holds = (screen: Screen): boolean => {
    pattern.refill();
    return shows(screen, pattern);
  };
  return { wanted: describeUntil({ regex }), holds };
}

/** Matches as a wait does: a line that wraps is one line. */
function shows(screen: Screen, pattern: Pattern): boolean {
  return new ScreenText(screen).find(pattern).length > 0;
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
