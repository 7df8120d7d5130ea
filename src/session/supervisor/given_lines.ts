// An app may go back up and print over lines that a reader already has. Progress displays do that
// for each line of log that they put above themselves, so the reader must get those lines anew.

import type { Screen } from "../../screen/screen.ts";

/** How many of the latest cursors can be gone on from in this way. */
const KEPT_CURSORS = 16;
/** A line in the history can be as long as the history. */
const MAX_FIRST_LENGTH = 65_536;

/** The lines before a cursor that could still change when it was given, by their numbers. */
export type GivenLines = ReadonlyMap<number, string>;

const histories = new WeakMap<Screen, Map<number, GivenLines>>();

/** The finished lines on the screen now. The first is left out if much of it has scrolled off. */
export function linesOnScreen(screen: Screen): GivenLines {
  const { firstOnScreen } = screen.readLines();
  return linesFrom(screen, firstOnScreen, MAX_FIRST_LENGTH) ??
    linesFrom(screen, firstOnScreen + 1)!;
}

function linesFrom(screen: Screen, since: number, maxFirst = Infinity): GivenLines | undefined {
  const lines = new Map<number, string>();
  for (const { line, text } of screen.readLines({ since }).pieces) {
    lines.set(line, (lines.get(line) ?? "") + text);
    if (line === since && lines.get(line)!.length > maxFirst) return undefined;
  }
  return lines;
}

/** Keeps what the reader who was given `cursor` has, for the read that goes on from there. */
export function rememberGiven(screen: Screen, cursor: number, lines = linesOnScreen(screen)): void {
  const byCursor = histories.get(screen) ?? new Map<number, GivenLines>();
  histories.set(screen, byCursor);
  byCursor.delete(cursor);
  byCursor.set(cursor, lines);
  if (byCursor.size > KEPT_CURSORS) byCursor.delete(byCursor.keys().next().value!);
}

/** A reader that stopped part of the way through an answer has a cursor below the one it was given. */
export function recallGiven(screen: Screen, cursor: number): GivenLines {
  const byCursor = histories.get(screen);
  const later = [...byCursor?.keys() ?? []].filter((each) => each >= cursor);
  return byCursor?.get(Math.min(...later)) ?? new Map();
}

/** Those of the given lines before `cursor` that now hold other text. One that was erased is none. */
export function rewrittenLines(
  screen: Screen,
  given: GivenLines,
  { cursor, unfinished }: { cursor: number; unfinished: boolean },
): GivenLines {
  const now = new Map<number, string>();
  const since = Math.min(cursor, ...given.keys());
  for (const { line, text } of screen.readLines({ since, unfinished }).pieces) {
    if (line >= cursor) break;
    if (given.has(line)) now.set(line, (now.get(line) ?? "") + text);
  }
  const isNew = (line: number, text: string) => text !== "" && text !== given.get(line)!.trimEnd();
  return new Map([...now].filter(([line, text]) => isNew(line, text.trimEnd())));
}
