import type { Clock } from "../../ports/clock.ts";
import type { Region } from "../../screen/grid.ts";
import type { Screen } from "../../screen/screen.ts";
import { sameSize, type Size } from "../../support/size.ts";
import { Echo, type EchoCopy, isFaint, originOf, squeeze, SUGGESTION_ROWS } from "./echo.ts";
import type { MatchState } from "./monitor.ts";
import { type OldKind, OldText } from "./old_text.ts";
import type { Pattern, TextRange } from "./pattern.ts";
import { DIVIDER, ScreenText } from "./screen_text.ts";
import type { TypedLine } from "./typed_line.ts";

/** The input that a wait's condition is to answer. */
export interface SentText {
  /** The last line that was typed. */
  readonly line?: TypedLine;
  /** Whether its Enter is about to be pressed, so that suggestions for it may be showing. */
  readonly isBeingEntered?: boolean;
  /** The text that is still to be typed. */
  readonly text: string;
}

/** Tells a match that the app printed after some input from old text and from the input's echo. */
export class NewText {
  #screen: Screen;
  #pattern: Pattern;
  #clock: Clock;
  #echo: Echo;
  #line: TypedLine | undefined;
  /** What the screen that showed before the input held. */
  #old: OldText;
  /** The same for the other of the main and alternate screens. */
  #other: OldText;
  #alternate: boolean;
  /** Whether the main screen has yet to show since the input. */
  #hidesMain: boolean;
  #cursorWasVisible: boolean;
  #size: Size;
  /** Lines, up to the end of a match, that were suggested before Enter and may be drawn again. */
  #suggestions = new Set<string>();

  /** What the screen shows now is old. */
  constructor(
    screen: Screen,
    pattern: Pattern,
    { line, text, isBeingEntered }: SentText,
    clock: Clock,
  ) {
    const page = new ScreenText(screen);
    const sent = line ? `${line.sent}\n${text}` : text;
    this.#screen = screen;
    this.#pattern = pattern;
    this.#clock = clock;
    this.#line = line;
    this.#echo = new Echo(sent, line?.origin ?? originOf(page), screen.size.columns);
    this.#old = new OldText(page);
    const inputEnd = isBeingEntered && line ? endOfInput(page, line) : Infinity;
    for (const match of this.#matches(page)) {
      const wording = wordingOf(page, match);
      const isSuggestion = match.end > inputEnd && !line!.textBelowAtStart.includes(wording);
      if (!isSuggestion) this.#old.add(page, match);
      else {
        this.#old.addSuggestion(page, match);
        this.#suggestions.add(wording);
      }
    }
    this.#other = new OldText(page);
    this.#hidesMain = this.#alternate = screen.modes.alternateScreen;
    this.#cursorWasVisible = page.cursor.visible;
    this.#size = screen.size;
  }

  /** Call it before each change to the screen. What the main screen held all along is not new. */
  beforeChange(): void {
    if (!this.#hidesMain || this.#screen.modes.alternateScreen) return;
    this.#hidesMain = false;
    this.takeAsOld(new ScreenText(this.#screen));
  }

  scroll(region: Region): void {
    const old = this.#current;
    old.scroll(region);
    if (old === this.#old) this.#echo.scroll(region);
  }

  /** Whether the line that the cursor is leaving matters, although it has no match. */
  follows(line: string): boolean {
    // An old match that is overwritten there would let a later one count.
    return this.#current.isOnRow(this.#screen.cursor.row) || (this.#line?.mayEchoOn(line) ?? false);
  }

  /** Makes the matches on the page old. Disposing takes that back. */
  takeAsOld(page: ScreenText, kind?: OldKind): Disposable {
    const old = this.#current;
    const added = new DisposableStack();
    for (const match of this.#matches(page)) {
      if (!old.claim(page, match)) added.use(old.add(page, match, kind));
    }
    return added;
  }

  /** Judges anew the matches that were in doubt, now that the echo shows which came before it. */
  reconsider(page: ScreenText, rows?: number): MatchState {
    this.#current.forgetDoubtful();
    return this.look(page, rows, true);
  }

  /**
   * @param rows Only matches that start in this many rows from the top count.
   * @param wasPending Whether the app may have been busy with earlier input until now.
   */
  look(page: ScreenText, rows = Infinity, wasPending = this.#line?.isPending): MatchState {
    this.beforeChange();
    const old = this.#current;
    old.update(page, this.#clock.now());
    const matches = this.#matches(page);
    const unknown = matches.filter((match) => !old.claim(page, match));
    if (!sameSize(this.#size, this.#screen.size)) {
      // Wrapping anew pushes rows into the history without a scroll.
      if (!this.#screen.modes.alternateScreen) old.forgetMissing();
      this.#size = this.#screen.size;
    }
    let state: MatchState = matches.length > 0 && this.#wasCleared(page) ? "maybe" : "no";
    const wasUnseen = this.#line?.isUnseen;
    const typed = unknown.length > 0 || this.#line?.isUnfinished
      ? this.#line?.look(page)
      : undefined;
    // The prompt that the line was typed at must not be taken for the one that follows it.
    if (typed && wasUnseen) old.pin({ start: page.lineAt(typed.start).start, end: typed.start });
    if (unknown.length === 0) return state;

    const copies = this.#echo.find(page);
    const cursor = page.cursor.visible ? page.cursorOffset : Infinity;
    for (const match of unknown) {
      // The app has only now got to the line, so what stands above it was for earlier input.
      const isEarlier = wasPending && typed !== undefined && match.start < typed.start;
      const isTyped = typed !== undefined && match.start >= typed.start && match.end <= typed.end;
      if (isEarlier || isTyped || copies.some((copy) => this.#isEcho(page, match, copy))) {
        old.addEcho(page, match);
        continue;
      }
      if (page.placeOf(match.start).row >= rows) continue;
      const input = copies.findLast(({ typed, start }) =>
        typed && start <= cursor && start <= match.start
      );
      const own = input ? this.#besideInput(page, match, input) : "yes";
      if (own === "no") continue;
      if (own === "yes" && !old.mayBeRepainting(page, match)) return "yes";
      state = "maybe";
    }
    return state;
  }

  get #current(): OldText {
    return this.#screen.modes.alternateScreen === this.#alternate ? this.#old : this.#other;
  }

  /** An empty match is no text, so it cannot be new. */
  #matches(page: ScreenText): TextRange[] {
    return page.find(this.#pattern).filter(({ start, end }) => end > start);
  }

  #isEcho(page: ScreenText, match: TextRange, copy: EchoCopy): boolean {
    if (match.end <= copy.start || match.start >= copy.end) return false;
    // Beyond the copy the app has said something of its own, unless that is only a border.
    if (squeeze(page.text.slice(copy.end, match.end)) !== "") return false;
    // Elsewhere than at a prompt, only more of the command than was asked for marks a quotation.
    if (!copy.typed) return match.start >= copy.start && size(match) < size(copy);
    // `.*DONE` takes the prompt along and is still the echo. "Name: Ann" needs its label.
    return match.start >= copy.start || this.#current.begins(match) ||
      this.#pattern.test(page.text.slice(copy.start, copy.end));
  }

  /** Judges a match that may be a line editor's suggestion for the input being typed. */
  #besideInput(page: ScreenText, match: TextRange, input: EchoCopy): MatchState {
    if (match.end <= input.end) return "yes";
    const line = page.lineAt(input.end);
    const rowsBelow = page.placeOf(match.start).row - page.placeOf(line.end).row;
    if (rowsBelow > SUGGESTION_ROWS) return "yes";
    const { visible } = page.cursor;
    const cursor = page.cursorOffset;
    const ahead = visible && cursor >= input.start && cursor <= line.end && cursor < match.end;
    const faint = rowsBelow <= 1 && cursor <= page.lineAt(match.end).end &&
      isFaint(page.cellAt(match.end - 1));
    if (ahead || faint) {
      const inline = rowsBelow <= 0 && !DIVIDER.test(page.text.slice(input.end, match.start));
      return inline ? "no" : "maybe";
    }
    // An editor that is still drawing has not yet put the cursor back in the input.
    const drawing = (this.#cursorWasVisible && !visible) ||
      this.#suggestions.has(wordingOf(page, match));
    return drawing ? "maybe" : "yes";
  }

  /** Whether a command such as `cls` has wiped the screen, so that whatever shows now is new. */
  #wasCleared(page: ScreenText): boolean {
    return !this.#echo.isEmpty && this.#current === this.#old &&
      page.cursor.row < this.#echo.originRow &&
      page.text.slice(page.cursorOffset).trim() === "" &&
      this.#old.hasLostItsTop(page) &&
      !this.#echo.find(page).some(({ typed }) => typed);
  }
}

/** The offset from which a line editor's suggestions for `line` may stand. */
function endOfInput(page: ScreenText, line: TypedLine): number {
  if (page.cursor.visible) return page.cursorOffset;
  if (!line.isDrawnOn(page)) return Infinity;
  // A slow editor lists its suggestions before it has drawn enough of the line to know it by.
  const { place } = line.origin;
  return line.look(page)?.end ?? (place ? page.offsetOf(place) : Infinity);
}

/** The line of a match, up to its end. */
function wordingOf(page: ScreenText, { start, end }: TextRange): string {
  return page.text.slice(page.lineAt(start).start, end);
}

function size({ start, end }: TextRange): number {
  return end - start;
}
