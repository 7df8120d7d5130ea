import type { InputState } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import { type EchoOrigin, isFaint, squeeze, SqueezedText, SUGGESTION_ROWS } from "./echo.ts";
import { headOf, tailOf } from "./line_ends.ts";
import type { TextRange } from "./pattern.ts";
import { ScreenText } from "./screen_text.ts";
import {
  type EchoPlaces,
  isContinued,
  isShellPrompt,
  textBefore,
  TypingStart,
} from "./typing_start.ts";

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
  /** Also taken to be so when the prompt has scrolled off before it was seen. */
  #isAtShellPrompt = true;
  #ends: { head: string; tail: string; earlier: string[] } | undefined;
  /** The beginnings of lines that were entered before this one and had not shown. */
  #unseenBefore: string[] = [];
  #hasShownEarlier = false;
  /** The rows, counted from the start of the output, on which this line's beginning has shown. */
  #copyRows = new Set<number>();
  /** The column at which its echo began, if that was at a shell's prompt. */
  #column: number | undefined;
  /** The same for the line before. */
  #previousColumn: number | undefined;
  #start: TypingStart;

  /** Make it just before the first input. */
  constructor(screen: Screen, previous?: TypedLine) {
    this.#screen = screen;
    this.#start = new TypingStart(screen, previous && previous.#start);
    this.#previousColumn = previous && previous.#column;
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
    return this.#start.origin;
  }

  /** What stood below the cursor before the typing, and so is no suggestion for it. */
  get textBelowAtStart(): string {
    return this.#start.textBelow;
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
    this.#start.renew();
    this.echo = "none";
    this.isTypeAhead = true;
  }

  /** Whether the app has yet to get to the line's Enter. */
  isUnreadIn(state: InputState | undefined): boolean {
    // An app that acts on one key shows no echo, and may leave the rest of a word like "yes" unread.
    const { length } = this.#text;
    const allowed = this.echo === "none" && length < DISTINCT_LENGTH ? length : 0;
    return state !== undefined && state.unread > allowed;
  }

  /** Whether its first characters stand at a prompt, though too few of them to tell it from others. */
  mayHaveBegun(page: ScreenText): boolean {
    if (!this.isUnseen) return false;
    const first = this.#lineEnds.head.slice(0, DISTINCT_LENGTH);
    const cursor = page.cursorOffset;
    return this.#find(new SqueezedText(page), first[0], { onlyShell: true }).some(({ start }) => {
      const end = Math.min(page.lineAt(start).end, cursor > start ? cursor : Infinity);
      return first.startsWith(squeeze(page.text.slice(start, end)).slice(0, first.length));
    });
  }

  /** Whether a line editor may be about to show more of it: it is drawing, or is at its prompt. */
  mayShowSoon(page: ScreenText): boolean {
    if (this.isDrawnOn(page)) return true;
    const prompt = textBefore(page, page.cursorOffset);
    if (!this.isUnseen || !isShellPrompt(prompt)) return false;
    // A shell that has left a prompt empty since the typing began shows no input.
    const passed = page.text.slice(
      this.#start.firstNewLine(page),
      page.lineAt(page.cursorOffset).start,
    );
    return !passed.split("\n").map(squeeze).includes(prompt);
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
    const anywhere = !this.#isEntered && head.length >= DISTINCT_LENGTH && !this.isDrawnOn(page);
    const beginning = this.#ownCopy(page, this.#find(text, head, { anywhere }));
    if (beginning && this.echo === "none") this.#begin(page, beginning);
    if (this.echo === "none") {
      this.#hasShownEarlier ||= earlier.some((each) =>
        this.#find(text, each, { onlyShell: true })[0]
      );
    }

    // An echo that is taller than the screen has lost its beginning.
    const isCut = page.isCut || isContinued(page, 0);
    const isTall = this.echo === "begun"
      ? isCut || this.origin.place === undefined
      : isCut && (this.echo === "ended" || tail.length >= DISTINCT_LENGTH);
    const start = beginning?.start ?? (isTall ? 0 : undefined);
    if (start === undefined) return undefined;
    let lineEnd = page.lineAt(start).end;
    while (isContinued(page, lineEnd) || this.#beginsAgainAfter(page, lineEnd)) {
      lineEnd = page.lineAt(lineEnd + 1).end;
    }
    const after = beginning?.end ?? this.#start.firstNewLine(page);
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
    return this.#start.isDrawnOn(page);
  }

  #begin(page: ScreenText, { start }: TextRange): void {
    const column = start - page.lineAt(start).start;
    this.echo = "begun";
    this.#isAtShellPrompt = column === this.#previousColumn ||
      isShellPrompt(textBefore(page, start));
    if (this.#isAtShellPrompt) this.#column = column;
    this.isTypeAhead ||= this.#isEntered && this.#isAtShellPrompt;
  }

  /** PSReadLine may draw the line anew one row lower, and leave its first attempt standing. */
  #beginsAgainAfter(page: ScreenText, lineEnd: number): boolean {
    if (!this.#column || lineEnd >= page.text.length) return false;
    const next = page.text.slice(lineEnd + 1, page.lineAt(lineEnd + 1).end).slice(this.#column);
    return squeeze(next).startsWith(this.#lineEnds.head);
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

  #find(text: SqueezedText, wanted: string, places: EchoPlaces): TextRange[] {
    const column = this.isTypeAhead ? this.#previousColumn : undefined;
    return this.#start.find(text, wanted, { ...places, column, inFields: !this.#isEntered });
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
}
