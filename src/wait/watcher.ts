import type { Clock } from "../ports/clock.ts";
import type { Screen } from "../screen/screen.ts";
import { NewText, type Verdict } from "./new_text.ts";
import { cursorLine, Page } from "./page.ts";
import { literalPattern, type Pattern, regexPattern, type Span } from "./pattern.ts";
import { checkUntil, type Until } from "./until.ts";

/** Decides one wait as output arrives. */
export interface Watcher extends Disposable {
  /** Whether the condition has held. Call it at the start, and after each write or resize. */
  check(): boolean;
  /**
   * Says that the text is being typed and the key that submits it is still to come, so that what
   * shows beside it can only be a suggestion. Dispose of the result just before sending that key.
   */
  typing(): Disposable;
  /**
   * Resolves when the condition first holds, which can be between two checks: idle time passes, or
   * what might have been half a repaint turns out to last. Never for `{ exit }`, which is the
   * owner's to decide, and never after disposal.
   */
  readonly met: Promise<void>;
}

export interface WatchOptions {
  readonly clock: Clock;
  /**
   * Says that input is about to be written, so that neither what the screen shows now nor the echo
   * counts. `echo` is the text in that input, and empty if it is only keys.
   */
  readonly afterInput?: { readonly echo: string };
}

/** What might be half a repaint, or a passing suggestion, counts once it has lasted this long. */
export const CONFIRM_MS = 250;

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
  const outcome = new Outcome(clock);
  if ("text" in until || "regex" in until) {
    const pattern = "text" in until ? literalPattern(until.text) : await regexPattern(until.regex);
    const newText = afterInput && new NewText(screen, pattern, afterInput.echo, clock);
    watchFor(pattern, screen, outcome, newText);
    // Text with a line end in it submits itself.
    if (newText && !/[\r\n]/.test(afterInput.echo)) outcome.onTyping = (on) => newText.typing = on;
  } else if ("gone" in until) {
    watchGone(literalPattern(until.gone), screen, outcome, afterInput !== undefined);
  } else if ("idleMs" in until) {
    outcome.onCheck = () => outcome.restart(until.idleMs);
  }
  return outcome;
}

/** The state that every kind of wait shares: whether it is met, and a timer that would meet it. */
class Outcome implements Watcher {
  onCheck = (): void => {};
  onTyping: ((typing: boolean) => void) | undefined;
  /** Disposed as soon as the wait is over. */
  readonly listeners = new DisposableStack();
  #clock: Clock;
  #met = Promise.withResolvers<void>();
  #isMet = false;
  #timer: Disposable | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get met(): Promise<void> {
    return this.#met.promise;
  }

  check(): boolean {
    if (!this.listeners.disposed) this.onCheck();
    return this.#isMet;
  }

  typing(): Disposable {
    this.onTyping?.(true);
    return {
      [Symbol.dispose]: () => {
        if (!this.onTyping) return;
        this.onTyping(false);
        this.check();
      },
    };
  }

  decide(verdict: Verdict): void {
    if (verdict === "yes") this.meet();
    else if (verdict === "no") this.#stopTimer();
    else if (!this.#timer) this.restart(CONFIRM_MS);
  }

  /** Meets the wait in `ms`, unless something else is decided first. */
  restart(ms: number): void {
    this.#stopTimer();
    this.#timer = this.#clock.after(ms, () => this.meet());
  }

  meet(): void {
    this.#isMet = true;
    this.#met.resolve();
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#stopTimer();
    this.listeners.dispose();
  }

  #stopTimer(): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
  }
}

/** Looks at the screen after each write, and within one whenever a match might be lost. */
function watchFor(pattern: Pattern, screen: Screen, outcome: Outcome, newText?: NewText): void {
  let scrolls = 0;
  let inDoubt = false;
  const look = (): Verdict => {
    const page = new Page(screen);
    const verdict = newText?.look(page) ?? (page.find(pattern).length > 0 ? "yes" : "no");
    inDoubt = verdict === "maybe";
    if (verdict === "yes") outcome.meet();
    return verdict;
  };
  outcome.onCheck = () => outcome.decide(look());

  outcome.listeners.use(onLineLeft(screen, (line) => {
    if (pattern.test(line) || newText?.follows(screen.cursor.row)) look();
  }));
  outcome.listeners.use(screen.onScroll((region, erasing) => {
    // Erasing moves the screen into the history, but what it held may well be painted again.
    if (erasing) return;
    // A look every half screen sees each row twice, so a match of up to half its height is whole
    // in one of them, and the cost for each row of output stays constant.
    if (inDoubt || scrolls++ % Math.ceil(screen.size.rows / 2) === 0) look();
    newText?.scroll(region);
  }));
}

function watchGone(pattern: Pattern, screen: Screen, outcome: Outcome, afterInput: boolean): void {
  let checks = 0;
  let seen = false;
  let last: { page: Page; matches: Span[] } | undefined;
  outcome.listeners.use(onLineLeft(screen, (line) => seen ||= pattern.test(line)));
  outcome.onCheck = () => {
    const page = new Page(screen);
    const matches = page.find(pattern);
    checks++;
    if (matches.length > 0) last = { page, matches };
    outcome.decide(matches.length > 0 ? "no" : verdictOn(page));
  };

  function verdictOn(page: Page): Verdict {
    if (last) return isOverwritten(last.page, last.matches, page) ? "yes" : "maybe";
    if (seen || !afterInput) return "yes";
    // The input may be what brings the text up, so the app must first have reacted to it.
    return checks > 1 ? "maybe" : "no";
  }
}

/** Whether other text stands in each place, as it never does in the middle of a repaint. */
function isOverwritten(before: Page, matches: readonly Span[], page: Page): boolean {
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
