// The conditions on a screen's text: that it shows, and that it has gone.

import type { Screen } from "../../screen/screen.ts";
import type { AnyText } from "./any_text.ts";
import { type MatchState, Monitor, type MonitorContext } from "./monitor.ts";
import type { Pattern, TextRange } from "./pattern.ts";
import { cursorLine, ScreenText } from "./screen_text.ts";

/** Decides which matches count. */
export type TextFinder = Pick<AnyText, "look" | "scroll"> & { follows(line: string): boolean };

/** Looks at each whole frame, and within a write whenever a match might be lost. */
export function monitorText(
  context: MonitorContext,
  pattern: Pattern,
  finder: TextFinder,
): Monitor {
  const { screen, frames, scope, attempt } = context;
  const monitor = new Monitor(context);
  const halfScreen = () => Math.ceil(screen.size.rows / 2);
  let scrolls = 0;
  let wasInDoubt = false;
  const look = (rows?: number): MatchState => {
    const state = finder.look(new ScreenText(screen), rows);
    wasInDoubt = state === "maybe";
    return state;
  };
  const lookInWrite = (): void => {
    // Of a frame that is still open, only the rows that scroll away will ever have been shown.
    if (look(frames.isOpen ? halfScreen() : undefined) === "yes") monitor.decide("yes");
  };
  monitor.check = () => {
    monitor.decide(look());
    pattern.refill();
  };

  scope.use(onLineLeft(screen, (line) =>
    attempt(() => {
      if (!frames.isOpen && (pattern.test(line) || finder.follows(line))) lookInWrite();
    })));
  scope.use(screen.onScroll((region, erasing) => {
    // Erasing moves the screen into the history, but what it held may well be painted again.
    if (erasing) return;
    attempt(() => {
      // A look every half screen sees each row twice, so a match of up to half its height is whole
      // in one of them, and the cost for each row of output stays constant.
      if (wasInDoubt || scrolls++ % halfScreen() === 0) lookInWrite();
      finder.scroll(region);
    });
  }));
  return monitor;
}

/** @param followsInput Whether the text may be yet to come, as the answer to some input. */
export function monitorGone(
  context: MonitorContext,
  pattern: Pattern,
  followsInput: boolean,
): Monitor {
  const { screen, scope, attempt } = context;
  const monitor = new Monitor(context);
  let checks = 0;
  let wasSeen = false;
  let last: { page: ScreenText; matches: TextRange[] } | undefined;
  scope.use(onLineLeft(screen, (line) => attempt(() => wasSeen ||= pattern.test(line))));
  monitor.check = () => {
    const page = new ScreenText(screen);
    const matches = page.find(pattern);
    checks++;
    if (matches.length > 0) last = { page, matches };
    monitor.decide(matches.length > 0 ? "no" : stateOf(page));
  };
  return monitor;

  function stateOf(page: ScreenText): MatchState {
    if (last) return isOverwritten(last.page, last.matches, page) ? "yes" : "maybe";
    if (wasSeen || !followsInput) return "yes";
    // The input may be what brings the text up, so the app must first have reacted to it.
    return checks > 1 ? "maybe" : "no";
  }
}

/** Whether other text stands in each place, as it never does in the middle of a repaint. */
function isOverwritten(
  before: ScreenText,
  matches: readonly TextRange[],
  page: ScreenText,
): boolean {
  return matches.every(({ start, end }) => {
    const { row, index } = before.placeOf(start);
    const there = (page.rows[row] ?? "").slice(index, index + end - start).trimEnd();
    return !before.text.startsWith(there, start);
  });
}

/** Calls `listener` with a line that has been printed on, before the cursor leaves or erases it. */
function onLineLeft(screen: Screen, listener: (line: string) => void): Disposable {
  let printed = false;
  return screen.onText((text) => {
    if (text === "\n" && printed) listener(cursorLine(screen));
    printed = text !== "\n";
  });
}
