import type { Screen } from "../../screen/screen.ts";
import {
  type EchoOrigin,
  isFaint,
  originOf,
  PROMPT_END,
  squeeze,
  type SqueezedText,
  SUGGESTION_ROWS,
} from "./echo.ts";
import type { TextRange } from "./pattern.ts";
import { ScreenText } from "./screen_text.ts";

/** Where a copy of typed text has to stand to be its echo. */
export interface EchoPlaces {
  /** Whether it counts even where no input shows. */
  readonly anywhere?: boolean;
  /** Whether only a shell's prompt will do, and not a label such as `Password:`. */
  readonly onlyShell?: boolean;
  /** Whether the line has had no Enter yet, so that a new copy in any input field counts. */
  readonly inFields?: boolean;
  /** A column where a shell's input begins. PSReadLine can draw it one row above its prompt. */
  readonly column?: number;
}

/** The screen as it was when the typing of a line began, which tells its echo from older text. */
export class TypingStart {
  #screen: Screen;
  #page: ScreenText;
  #origin: EchoOrigin;
  #scrolled: number;
  /** Whether the app shows a cursor when it is not drawing. */
  #showsCursor: boolean;

  /** @param previous That of the line before. */
  constructor(screen: Screen, previous?: TypingStart) {
    this.#screen = screen;
    this.#page = new ScreenText(screen);
    this.#origin = originOf(this.#page);
    this.#scrolled = screen.scrolled;
    this.#showsCursor = screen.cursor.visible || !!previous && previous.#page.cursor.visible;
  }

  get page(): ScreenText {
    return this.#page;
  }

  /** Where the typing began, as the screen has scrolled since. */
  get origin(): EchoOrigin {
    const { place, prompt } = this.#origin;
    const row = (place?.row ?? -1) - (this.#screen.scrolled - this.#scrolled);
    return { prompt, place: place && row >= 0 ? { ...place, row } : undefined };
  }

  /** The text from the cursor's line down. */
  get textBelow(): string {
    const page = this.#page;
    return page.text.slice(page.lineAt(page.offsetOf(this.#origin.place!)).start);
  }

  /** Moves to the present screen, and keeps the prompt. */
  renew(): void {
    this.#page = new ScreenText(this.#screen);
    this.#origin = { ...originOf(this.#page), prompt: this.#origin.prompt };
    this.#scrolled = this.#screen.scrolled;
  }

  /** Whether the page is half drawn, as far as a line editor's hidden cursor tells. */
  isDrawnOn(page: ScreenText): boolean {
    return this.#showsCursor && !page.cursor.visible;
  }

  /** The offset from which the page may have been written since the typing began. */
  firstNewLine(page: ScreenText): number {
    const { place } = this.origin;
    // A cursor above the origin means a cleared screen, unless an editor is only passing there.
    const cursor = this.isDrawnOn(page) ? Infinity : page.cursorOffset;
    let { start } = page.lineAt(Math.min(place ? page.offsetOf(place) : 0, cursor));
    while (start > 0 && isContinued(page, start - 1)) ({ start } = page.lineAt(start - 1));
    return start;
  }

  /** The copies of `wanted` that have come since the typing began, and stand where an echo would. */
  find(text: SqueezedText, wanted: string, places: EchoPlaces): TextRange[] {
    const { page } = text;
    const { place, prompt } = this.origin;
    const origin = place ? page.offsetOf(place) : 0;
    const from = this.firstNewLine(page);
    const copies = text.find(wanted);
    // An app that hides the cursor draws its input field wherever it likes.
    const isAdded = !page.cursor.visible && !this.#showsCursor && places.inFields &&
      copies.length > squeeze(this.#page.text).split(wanted).length - 1;
    if (isAdded) {
      const below = copies.filter(({ start }) => start >= from);
      return places.onlyShell ? [] : below.length > 0 ? below : copies;
    }
    return copies.filter((copy) => {
      const { start } = copy;
      if (start < from || this.#isSuggestion(page, copy, wanted)) return false;
      const before = textBefore(page, start);
      if (places.anywhere || PROMPT_END.test(before.slice(-8))) return true;
      if (start - page.lineAt(start).start === places.column) return true;
      const isAtOrigin = place !== undefined && page.lineAt(start).start <= origin;
      return before === prompt &&
        (places.onlyShell ? !isAtOrigin && prompt !== "" : isAtOrigin || !!prompt);
    });
  }

  /** Whether a line editor shows the copy only as a suggestion from its history. */
  #isSuggestion(page: ScreenText, { start, end }: TextRange, wanted: string): boolean {
    // A list of suggestions marks its rows with `>`.
    const { row, index } = page.placeOf(start);
    const isListed = page.rows[row].slice(0, index).trim() === ">" && this.#origin.prompt !== ">";
    if (page.cursor.visible) {
      // An old console host may leave the cursor showing while the list is drawn.
      const above = page.rows.slice(Math.max(row - SUGGESTION_ROWS, 0), row);
      return page.cursorOffset < end ||
        isListed && above.some((each) => showsStartOf(each, wanted));
    }
    return this.#showsCursor && (isListed || isFaint(page.cellAt(end - 1)));
  }
}

/** What stands before `offset` on its line, without blanks and borders. */
export function textBefore(page: ScreenText, offset: number): string {
  return squeeze(page.text.slice(page.lineAt(offset).start, offset));
}

/** Whether an editor that wraps by itself, as Python's does, has marked the line as continued. */
export function isContinued(page: ScreenText, offset: number): boolean {
  const { end } = page.lineAt(offset);
  return page.text[end - 1] === "\\" && end < page.text.length;
}

/** A lone `>` also marks a search field, whose results come while the cursor stays in it. */
export function isShellPrompt(text: string): boolean {
  return text.length > 1 && PROMPT_END.test(text.slice(-8));
}

/** Whether a row is a shell's prompt, followed by only the first characters of `wanted`. */
function showsStartOf(row: string, wanted: string): boolean {
  const text = squeeze(row);
  for (let length = 1; length < wanted.length; length++) {
    if (text.endsWith(wanted.slice(0, length)) && isShellPrompt(text.slice(0, -length))) {
      return true;
    }
  }
  return false;
}
