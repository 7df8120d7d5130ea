import type { InputState } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import {
  type EchoOrigin,
  isFaint,
  originOf,
  PROMPT_END,
  squeeze,
  SqueezedText,
  SUGGESTION_ROWS,
} from "./echo.ts";
import { headOf, tailOf } from "./line_ends.ts";
import type { TextRange } from "./pattern.ts";
import { ScreenText } from "./screen_text.ts";

/** Text of this length is the echo wherever it shows. Shorter text has to follow a prompt. */
const DISTINCT_LENGTH = 8;
/** How much of a line that is typed over many requests is kept. */
const KEPT_LENGTH = 65_536;
/** How many lines before the last are looked for. */
const EARLIER_LINES = 100;

/** What scripts have typed up to an Enter, and how much of its echo has shown. */
export class TypedLine {
  /** How far the echo of the last line of the text has come. */
  echo: "none" | "begun" | "ended" = "none";
  /** Whether, as far as is known, some of it was unread when it was entered. */
  isTypeAhead = false;
  /** Whether a wait has seen its answer, so that no echo of it is still to come. */
  isAnswered = false;
  #screen: Screen;
  #text = "";
  /** What stood between the origin and the cursor at Enter, if that was one line. */
  #shown = "";
  #isEntered = false;
  /** Whether the cursor has left it since its Enter. */
  #isAccepted = false;
  /** The row, counted from the start of the output, on which its echo last ended. */
  #endRow: number | undefined;
  #isPasted = false;
  #endsInKey = false;
  /** Whether the app shows a cursor when it is not drawing. */
  #showsCursor: boolean;
  /** Also taken to be so when the prompt has scrolled off before it was seen. */
  #isAtShellPrompt = true;
  #ends: { head: string; tail: string; earlier: string[] } | undefined;
  /** The beginnings of lines that were entered before this one and had not shown. */
  #unseenBefore: string[] = [];
  #hasShownEarlier = false;
  /** The rows, counted from the start of the output, on which this line's beginning has shown. */
  #copyRows = new Set<number>();
  #start: { page: ScreenText; origin: EchoOrigin; scrolled: number };

  /** Make it just before the first input. */
  constructor(screen: Screen, previous?: TypedLine) {
    this.#screen = screen;
    this.#start = this.#now();
    this.#showsCursor = screen.cursor.visible || !!previous && previous.#start.page.cursor.visible;
    this.#hasShownEarlier = previous?.isBeingEdited(this.#start.page) ?? false;
    if (!previous?.isUnseen || previous.isAnswered) return;
    const { earlier, head } = previous.#lineEnds;
    this.#unseenBefore = [...earlier, head];
  }

  /** The text, and on a line of its own the form in which the app showed it. */
  get sent(): string {
    return this.#text.includes(this.#shown) ? this.#text : `${this.#text}\n${this.#shown}`;
  }

  /** Whether there is text whose echo has yet to begin. */
  get isUnseen(): boolean {
    return this.echo === "none" && this.#lineEnds.head !== "";
  }

  /** Whether there is text whose echo has yet to end. */
  get isUnfinished(): boolean {
    return this.echo !== "ended" && this.#lineEnds.head !== "";
  }

  /** Whether a shell has shown earlier lines and not this one, so that it is still running those. */
  get isBehindOthers(): boolean {
    return this.isUnseen && this.#hasShownEarlier;
  }

  /** Whether the app may not have got to this line, so that its output need not be the answer. */
  get isPending(): boolean {
    return this.isBehindOthers || (this.isUnfinished && this.isTypeAhead);
  }

  /** Where the typing began, as the screen has scrolled since. */
  get origin(): EchoOrigin {
    const { origin: { place, prompt }, scrolled } = this.#start;
    const row = (place?.row ?? -1) - (this.#screen.scrolled - scrolled);
    return { prompt, place: place && row >= 0 ? { ...place, row } : undefined };
  }

  /** What stood below the cursor before the typing, and so is no suggestion for it. */
  get textBelowAtStart(): string {
    const { page, origin } = this.#start;
    return page.text.slice(page.lineAt(page.offsetOf(origin.place!)).start);
  }

  addText(text: string, isBracketed: boolean): void {
    this.#text = this.#text.slice(-KEPT_LENGTH) + text;
    this.#isPasted ||= isBracketed;
    this.#endsInKey = false;
    this.#ends = undefined;
    this.echo = "none";
  }

  /** A key may complete or edit the text, whose end then says nothing. */
  addKey(): void {
    this.#endsInKey = true;
    this.#ends = undefined;
    if (this.echo === "ended") this.echo = "begun";
  }

  /** Takes note of the screen just before Enter. */
  enter(): void {
    if (this.#isEntered) return;
    const page = new ScreenText(this.#screen);
    this.look(page);
    this.#isEntered = true;
    const { place } = this.origin;
    const [from, to] = [place ? page.offsetOf(place) : Infinity, page.cursorOffset];
    if (page.cursor.visible && from < to && to <= page.lineAt(from).end) {
      this.#shown = page.text.slice(from, to);
    }
  }

  /** The echo so far was the terminal's. The program that reads the line may show it once more. */
  expectEchoAgain(): void {
    const { prompt } = this.#start.origin;
    this.#start = this.#now();
    this.#start.origin = { ...this.#start.origin, prompt };
    this.echo = "none";
    this.isTypeAhead = true;
  }

  /** Whether the app has yet to get to the line's Enter. */
  isUnreadIn(state: InputState | undefined): boolean {
    // An app that acts on one key shows no echo, and may leave the Enter behind it unread.
    const allowed = this.echo === "none" ? this.#lineEnds.head.length : 0;
    return state !== undefined && state.unread > allowed;
  }

  /** Whether printing `line` may be a step of the echo that is still to come. */
  mayEchoOn(line: string): boolean {
    if (!this.isUnseen) return false;
    const { head, earlier } = this.#lineEnds;
    const text = squeeze(line);
    return [head, ...earlier].some((each) => text.includes(each.slice(-DISTINCT_LENGTH)));
  }

  /** Follows the echo, and gives the part of the page that it takes up, however it was altered. */
  look(page: ScreenText): TextRange | undefined {
    const { head, tail, earlier } = this.#lineEnds;
    if (head === "") return undefined;
    const text = new SqueezedText(page);
    // After Enter, the same text anywhere but at a prompt may well be the answer.
    const isAnywhere = !this.#isEntered && head.length >= DISTINCT_LENGTH && !this.isDrawnOn(page);
    const beginning = this.#ownCopy(page, this.#find(text, head, isAnywhere));
    if (beginning && this.echo === "none") this.#begin(page, beginning);
    if (this.echo === "none") {
      this.#hasShownEarlier ||= earlier.some((each) => this.#find(text, each, false, true)[0]);
    }

    // An echo that is taller than the screen has lost its beginning.
    const isCut = page.isCut || isContinued(page, 0);
    const isTall = this.echo === "begun"
      ? isCut || this.origin.place === undefined
      : isCut && (this.echo === "ended" || tail.length >= DISTINCT_LENGTH);
    const start = beginning?.start ?? (isTall ? 0 : undefined);
    if (start === undefined) return undefined;
    let lineEnd = page.lineAt(start).end;
    while (isContinued(page, lineEnd)) lineEnd = page.lineAt(lineEnd + 1).end;
    const after = beginning?.end ?? this.#firstNewLine(page);
    const ending = text.find(tail).find(({ end }) => end >= after);
    if (!ending || (!beginning && ending.end > lineEnd)) {
      const isShown = this.echo === "begun" || beginning && this.isDrawnOn(page);
      return isShown ? { start, end: lineEnd } : undefined;
    }
    // Ahead of the cursor it is a line editor's prediction.
    const isAhead = this.isDrawnOn(page)
      ? !beginning || ending.end > lineEnd || isFaint(page.cellAt(ending.end - 1))
      : page.cursor.visible && page.cursorOffset < ending.end;
    // Once the app has read the line and shown no echo, its end alone may well be the answer.
    const isEcho = beginning || this.echo !== "none" || !this.#isEntered || this.isPending;
    if (!isAhead && isEcho) this.echo = "ended";
    return { start, end: Math.min(ending.end, lineEnd) };
  }

  /** Whether the app has shown the line, or some of it, and has yet to act on its Enter. */
  holdsCursor(page: ScreenText): boolean {
    const range = this.look(page);
    if (!range) return false;
    const { end } = page.lineAt(range.end);
    // After a row that is exactly full, the cursor waits at the start of the next.
    const isFull = page.placeOf(end).index >= this.#screen.size.columns;
    return page.cursorOffset > range.start && page.cursorOffset <= end + Number(isFull);
  }

  /** Whether a shell's line editor still has the line, so that nothing can have answered it. */
  isBeingEdited(page: ScreenText): boolean {
    return this.holdsCursor(page) && this.#isAtShellPrompt && page.cursor.visible;
  }

  /**
   * Whether a half-drawn page may be the work of a shell's line editor that still has the line.
   * Call it for every page, since it is the whole ones that show the line to have been accepted.
   */
  mayBeRedrawn(page: ScreenText): boolean {
    if (this.#isAccepted || this.echo === "none" || !this.#isAtShellPrompt) return false;
    const row = this.#screen.scrolled + page.cursor.row;
    const range = this.look(page);
    if (range) this.#endRow = this.#screen.scrolled + page.placeOf(range.end).row;
    if (this.isDrawnOn(page)) return row <= (this.#endRow ?? row) + SUGGESTION_ROWS;
    this.#isAccepted = this.echo === "ended" && !this.holdsCursor(page);
    return false;
  }

  /** Whether the page is half drawn, as far as a line editor's hidden cursor tells. */
  isDrawnOn(page: ScreenText): boolean {
    return this.#showsCursor && !page.cursor.visible;
  }

  #begin(page: ScreenText, { start }: TextRange): void {
    const before = squeeze(page.text.slice(page.lineAt(start).start, start));
    this.echo = "begun";
    // A lone `>` also marks a search field, whose results come while the cursor stays in it.
    this.#isAtShellPrompt = before.length > 1 && PROMPT_END.test(before.slice(-8));
    this.isTypeAhead ||= this.#isEntered && this.#isAtShellPrompt;
  }

  /** Skips the copies that are the echo of earlier lines which begin the same way. */
  #ownCopy(page: ScreenText, copies: TextRange[]): TextRange | undefined {
    const { head, earlier } = this.#lineEnds;
    const twins = earlier.filter((each) => each.startsWith(head)).length;
    if (twins === 0) return copies[0];
    return copies.find(({ start }) => {
      const row = this.#screen.scrolled + page.placeOf(start).row;
      return [...this.#copyRows.add(row)].indexOf(row) >= twins;
    });
  }

  /** The offset from which the page may have been written since the typing began. */
  #firstNewLine(page: ScreenText): number {
    const { place } = this.origin;
    // A cursor above the origin means a cleared screen, unless an editor is only passing there.
    const cursor = this.isDrawnOn(page) ? Infinity : page.cursorOffset;
    let { start } = page.lineAt(Math.min(place ? page.offsetOf(place) : 0, cursor));
    while (start > 0 && isContinued(page, start - 1)) ({ start } = page.lineAt(start - 1));
    return start;
  }

  /** Whether a line editor shows the copy only as a suggestion from its history. */
  #isSuggestion(page: ScreenText, { start, end }: TextRange): boolean {
    if (page.cursor.visible) return page.cursorOffset < end;
    // A list of suggestions marks its rows with `>`.
    const { row, index } = page.placeOf(start);
    const isListed = page.rows[row].slice(0, index).trim() === ">" &&
      this.#start.origin.prompt !== ">";
    return this.#showsCursor && (isListed || isFaint(page.cellAt(end - 1)));
  }

  /**
   * The copies of `wanted` that have come since the typing began.
   *
   * @param isAnywhere Whether it counts where no input shows.
   * @param needsShell Whether only a shell's prompt will do, and not a label such as `Password:`.
   */
  #find(
    text: SqueezedText,
    wanted: string,
    isAnywhere: boolean,
    needsShell = false,
  ): TextRange[] {
    const { page } = text;
    const { place, prompt } = this.origin;
    const origin = place ? page.offsetOf(place) : 0;
    const from = this.#firstNewLine(page);
    const copies = text.find(wanted);
    // An app that hides the cursor draws its input field wherever it likes.
    const isAdded = !page.cursor.visible && !this.#showsCursor && !this.#isEntered &&
      copies.length > squeeze(this.#start.page.text).split(wanted).length - 1;
    if (isAdded) {
      const below = copies.filter(({ start }) => start >= from);
      return needsShell ? [] : below.length > 0 ? below : copies;
    }
    return copies.filter((copy) => {
      const { start } = copy;
      if (start < from) return false;
      const before = squeeze(page.text.slice(page.lineAt(start).start, start));
      if (this.#isSuggestion(page, copy)) return false;
      if (isAnywhere || PROMPT_END.test(before.slice(-8))) return true;
      const isAtOrigin = place !== undefined && page.lineAt(start).start <= origin;
      return before === prompt &&
        (needsShell ? !isAtOrigin && prompt !== "" : isAtOrigin || !!prompt);
    });
  }

  get #lineEnds(): { head: string; tail: string; earlier: string[] } {
    if (this.#ends) return this.#ends;
    const lines = this.#text.split(/[\r\n]/).filter((line) => line.trim() !== "");
    const last = lines.pop() ?? "";
    const entered = this.#isPasted ? [] : lines.slice(-EARLIER_LINES).map(headOf);
    return this.#ends = {
      head: headOf(last),
      tail: this.#endsInKey ? "" : tailOf(last),
      earlier: [...this.#unseenBefore, ...entered].filter(Boolean).slice(-EARLIER_LINES),
    };
  }

  #now() {
    const page = new ScreenText(this.#screen);
    return { page, origin: originOf(page), scrolled: this.#screen.scrolled };
  }
}

/** Whether an editor that wraps by itself, as Python's does, has marked the line as continued. */
function isContinued(page: ScreenText, offset: number): boolean {
  const { end } = page.lineAt(offset);
  return page.text[end - 1] === "\\" && end < page.text.length;
}
