import type { Clock } from "../../ports/clock.ts";
import type { Screen } from "../../screen/screen.ts";
import { NewText } from "./new_text.ts";
import { type MatchState, MonitorState, type Watcher } from "./outcome.ts";
import { literalPattern, type Pattern, regexPattern, type TextRange } from "./pattern.ts";
import { RegexBudget } from "./regex_budget.ts";
import { cursorLine, ScreenText } from "./screen_text.ts";
import { checkUntil, type Until } from "./until.ts";

export { CONFIRM_MS, type Watcher } from "./outcome.ts";

export interface WatchOptions {
  readonly clock: Clock;
  /**
   * Says that input is about to be written, so that neither what the screen shows now nor the echo
   * counts. `echo` is the text in that input, and empty if it is only keys.
   */
  readonly afterInput?: { readonly echo: string };
}

/**
 * Starts to watch `screen`.
 *
 * @throws {UsageError} For a blank or oversized condition, or a regex that cannot be run.
 */
export async function createWatcher(
  screen: Screen,
  until: Until,
  { clock, afterInput }: WatchOptions,
): Promise<Watcher> {
  checkUntil(until);
  const outcome = new MonitorState(clock);
  if ("text" in until || "regex" in until) {
    const budget = new RegexBudget(clock);
    const pattern = "text" in until
      ? literalPattern(until.text)
      : await regexPattern(until.regex, budget);
    const newText = afterInput && new NewText(screen, pattern, afterInput.echo, clock);
    watchFor(pattern, screen, outcome, { budget, newText });
    // Text with a line end in it submits itself.
    if (newText && !/[\r\n]/.test(afterInput.echo)) outcome.onTyping = (on) => newText.typing = on;
  } else if ("gone" in until) {
    watchGone(literalPattern(until.gone), screen, outcome, afterInput !== undefined);
  } else if ("idleMs" in until) {
    outcome.onCheck = () => outcome.restart(until.idleMs);
  }
  return outcome;
}

/** Looks at the screen after each write, and within one whenever a match might be lost. */
function watchFor(
  pattern: Pattern,
  screen: Screen,
  outcome: MonitorState,
  { budget, newText }: { budget: RegexBudget; newText?: NewText },
): void {
  let scrolls = 0;
  let inDoubt = false;
  const look = (): MatchState => {
    const page = new ScreenText(screen);
    const verdict = newText?.look(page) ?? (page.find(pattern).length > 0 ? "yes" : "no");
    inDoubt = verdict === "maybe";
    if (verdict === "yes") outcome.meet();
    return verdict;
  };
  outcome.onCheck = () => {
    outcome.decide(look());
    budget.refill();
  };

  outcome.listeners.use(onLineLeft(screen, (line) =>
    outcome.attempt(() => {
      if (pattern.test(line) || newText?.follows(screen.cursor.row)) look();
    })));
  outcome.listeners.use(screen.onScroll((region, erasing) => {
    // Erasing moves the screen into the history, but what it held may well be painted again.
    if (erasing) return;
    // A look every half screen sees each row twice, so a match of up to half its height is whole
    // in one of them, and the cost for each row of output stays constant.
    if (inDoubt || scrolls++ % Math.ceil(screen.size.rows / 2) === 0) outcome.attempt(look);
    newText?.scroll(region);
  }));
}

function watchGone(
  pattern: Pattern,
  screen: Screen,
  outcome: MonitorState,
  afterInput: boolean,
): void {
  let checks = 0;
  let seen = false;
  let last: { page: ScreenText; matches: TextRange[] } | undefined;
  outcome.listeners.use(onLineLeft(screen, (line) => seen ||= pattern.test(line)));
  outcome.onCheck = () => {
    const page = new ScreenText(screen);
    const matches = page.find(pattern);
    checks++;
    if (matches.length > 0) last = { page, matches };
    outcome.decide(matches.length > 0 ? "no" : verdictOn(page));
  };

  function verdictOn(page: ScreenText): MatchState {
    if (last) return isOverwritten(last.page, last.matches, page) ? "yes" : "maybe";
    if (seen || !afterInput) return "yes";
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
