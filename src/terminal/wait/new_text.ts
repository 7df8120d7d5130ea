import type { Clock } from "../../ports/clock.ts";
import type { Cell } from "../../screen/frame.ts";
import type { Region } from "../../screen/grid.ts";
import type { Screen } from "../../screen/screen.ts";
import { sameSize, type Size } from "../../support/size.ts";
import { type Copy, Echo, squeeze } from "./echo.ts";
import { OldText } from "./old_text.ts";
import type { MatchState } from "./outcome.ts";
import type { Pattern, TextRange } from "./pattern.ts";
import { DIVIDER, ScreenText } from "./screen_text.ts";

/** A line editor lists its suggestions within this many rows under the input. */
const SUGGESTION_ROWS = 12;

/** Tells a match that the app printed after some input from old text and from the input's echo. */
export class NewText {
  /** Whether the sent text is known to be still in the app's line editor. */
  typing = false;
  #screen: Screen;
  #pattern: Pattern;
  #clock: Clock;
  #echo: Echo;
  /** What the screen that showed before the input held. */
  #old: OldText;
  /** The same for the other of the main and alternate screens, which starts with nothing. */
  #other: OldText;
  #alternate: boolean;
  #cursorWasVisible: boolean;
  #size: Size;
  /** Lines, up to the end of a match, that showed during the typing and may be drawn again. */
  #suggestions = new Set<string>();

  /** Must be made just before `sent` is written. */
  constructor(screen: Screen, pattern: Pattern, sent: string, clock: Clock) {
    const page = new ScreenText(screen);
    this.#screen = screen;
    this.#pattern = pattern;
    this.#clock = clock;
    this.#echo = new Echo(sent, page, screen.size.columns);
    this.#old = new OldText(page, this.#matches(page));
    this.#other = new OldText(page, []);
    this.#alternate = screen.modes.alternateScreen;
    this.#cursorWasVisible = page.cursor.visible;
    this.#size = screen.size;
  }

  scroll(region: Region): void {
    const old = this.#current;
    old.scroll(region);
    if (old === this.#old) this.#echo.scroll(region);
  }

  /** Whether a change to `row` may remove an old match, which would let a later one count. */
  follows(row: number): boolean {
    return this.#current.isOnRow(row);
  }

  look(page: ScreenText): MatchState {
    const old = this.#current;
    old.update(page, this.#clock.now());
    const matches = this.#matches(page);
    const unknown = matches.filter((match) => !old.claim(page, match));
    if (!sameSize(this.#size, this.#screen.size)) {
      // Wrapping anew pushes rows into the history without a scroll.
      if (!this.#screen.modes.alternateScreen) old.forgetMissing();
      this.#size = this.#screen.size;
    }
    let verdict: MatchState = matches.length > 0 && this.#wasCleared(page) ? "maybe" : "no";
    if (unknown.length === 0) return verdict;

    const copies = this.#echo.find(page);
    const cursor = page.cursor.visible ? page.cursorOffset : Infinity;
    for (const match of unknown) {
      if (copies.some((copy) => this.#isEcho(page, match, copy))) {
        old.addEcho(page, match);
        continue;
      }
      const input = copies.findLast(({ typed, start }) =>
        typed && start <= cursor && start <= match.start
      );
      const own = input ? this.#besideInput(page, match, input) : "yes";
      if (own === "no") continue;
      if (own === "yes" && !old.mayBeRepainting(page, match)) return "yes";
      verdict = "maybe";
    }
    return verdict;
  }

  get #current(): OldText {
    return this.#screen.modes.alternateScreen === this.#alternate ? this.#old : this.#other;
  }

  /** An empty match is no text, so it cannot be new. */
  #matches(page: ScreenText): TextRange[] {
    return page.find(this.#pattern).filter(({ start, end }) => end > start);
  }

  #isEcho(page: ScreenText, match: TextRange, copy: Copy): boolean {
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
  #besideInput(page: ScreenText, match: TextRange, input: Copy): MatchState {
    if (match.end <= input.end) return "yes";
    const line = page.lineAt(input.end);
    const rowsBelow = page.placeOf(match.start).row - page.placeOf(line.end).row;
    if (rowsBelow > SUGGESTION_ROWS) return "yes";
    const wording = page.text.slice(page.lineAt(match.start).start, match.end);
    if (this.typing) {
      this.#suggestions.add(wording);
      return "no";
    }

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
    const drawing = (this.#cursorWasVisible && !visible) || this.#suggestions.has(wording);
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

function size({ start, end }: TextRange): number {
  return end - start;
}

/** Whether the cell is dim or grey, as every line editor draws its suggestions. */
function isFaint(cell: Cell | undefined): boolean {
  const color = cell?.fg;
  if (cell?.dim || color === undefined) return cell?.dim === true;
  if (typeof color === "number") return color === 8 || (color >= 232 && color <= 248);
  return /^#([0-9a][0-9a-f])\1\1$/i.test(color);
}
