import type { Region } from "../../screen/grid.ts";
import type { TextRange } from "./pattern.ts";
import { afterScroll, DIVIDER, type Place, type ScreenText } from "./screen_text.ts";

/** Text that stays away this long was removed rather than caught in the middle of a repaint. */
export const FORGET_MS = 500;

/**
 * - `doubtful`: it is old only until more is known.
 * - `passing`: once it is erased, the same text elsewhere is new.
 */
export type OldKind = "doubtful" | "passing";

/** One match that must not count. */
interface OldMatch {
  place: Place;
  readonly text: string;
  /** The letters just before it, which come along when it moves. */
  readonly lead: string;
  /** Whether to expect it elsewhere when it goes from its place. */
  moves: boolean;
  /** For a suggestion: its first cell. The answer may have the same text, in another style. */
  readonly cell?: string;
  isInDoubt?: boolean;
  missingSince?: number;
  /** Whether other words have stood in its place since it went. */
  replaced?: boolean;
}

/** Follows the matches that do not count as they scroll, move and are painted again. */
export class OldText {
  #marks: OldMatch[] = [];
  /** The marks that are in their places, by offset on the page last seen. */
  #standing = new Map<number, OldMatch>();
  #rows: string[];

  /** @param page The screen before the input. */
  constructor(page: ScreenText) {
    this.#rows = [...page.rows];
  }

  scroll(region: Region): void {
    this.#rows.splice(region.top, 1);
    this.#rows.splice(region.bottom, 0, "");
    this.#marks = this.#marks.filter((mark) => {
      const row = afterScroll(mark.place.row, region);
      if (row !== undefined) mark.place = { ...mark.place, row };
      return row !== undefined;
    });
  }

  isOnRow(row: number): boolean {
    return this.#marks.some(({ place }) => place.row === row);
  }

  /** Finds out which marks still stand. The methods below then speak of this page. */
  update(page: ScreenText, now: number): void {
    this.#standing.clear();
    this.#marks = this.#marks.filter((mark) => {
      if (now - (mark.missingSince ?? now) >= FORGET_MS) return false;
      const start = page.offsetOf(mark.place);
      const there = page.text.slice(start, start + mark.text.length);
      if (there === mark.text && (!mark.cell || mark.cell === cellAt(page, start))) {
        // A repaint never shows other words on the way: Ready, Working, Ready is a new Ready.
        if (mark.replaced) return false;
        mark.missingSince = undefined;
        this.#standing.set(start, mark);
        return true;
      }
      const visible = there.split("\n")[0].trimEnd();
      mark.replaced ||= /[\p{L}\p{N}]/u.test(visible) && !mark.text.startsWith(visible);
      mark.missingSince ??= now;
      return mark.moves;
    });
  }

  /** Whether the match is a mark in its place, or one that has gone from its place to here. */
  claim(page: ScreenText, match: TextRange): boolean {
    const text = page.text.slice(match.start, match.end);
    if (this.#standing.get(match.start)?.text === text) return true;
    const mark = this.#marks.find((mark) =>
      mark.missingSince !== undefined && resembles(mark, page, match)
    );
    if (!mark) return false;
    Object.assign(mark, {
      place: page.placeOf(match.start),
      missingSince: undefined,
      replaced: false,
    });
    this.#standing.set(match.start, mark);
    return true;
  }

  forgetMissing(): void {
    this.#marks = this.#marks.filter(({ missingSince }) => missingSince === undefined);
  }

  /** Expects the marks that stand in the range nowhere else. */
  pin({ start, end }: TextRange): void {
    for (const [at, mark] of this.#standing) if (at >= start && at < end) mark.moves = false;
  }

  forgetDoubtful(): void {
    this.#marks = this.#marks.filter(({ isInDoubt }) => !isInDoubt);
  }

  /** Whether a mark stands where the match starts. */
  begins({ start }: TextRange): boolean {
    return this.#standing.has(start);
  }

  /** Adds a match in the echo, which stays discounted after what shows it to be one scrolls off. */
  addEcho(page: ScreenText, match: TextRange): void {
    this.#mark(page, match, false);
  }

  /** Adds a match in a line editor's suggestion, which counts again once it is erased or restyled. */
  addSuggestion(page: ScreenText, match: TextRange): void {
    this.#mark(page, match, false, cellAt(page, match.start));
  }

  /** Adds a match that turns out to be from before the input. Disposing takes that back. */
  add(page: ScreenText, match: TextRange, kind?: OldKind): Disposable {
    const added = this.#mark(page, match, kind !== "passing");
    added.isInDoubt = kind === "doubtful";
    return { [Symbol.dispose]: () => this.#marks = this.#marks.filter((mark) => mark !== added) };
  }

  /** Whether a repaint that is only half done could explain the match. */
  mayBeRepainting(page: ScreenText, match: TextRange): boolean {
    // Painting runs downwards, so text that moves up shows twice for a moment.
    for (const [start, mark] of this.#standing) {
      if (start > match.start && mark.moves && resembles(mark, page, match)) return true;
    }
    // Half of an old line can match where the whole did not, as `^PS>$` does in "PS> make".
    const { row, index } = page.placeOf(match.start);
    const before = this.#rows[row] ?? "";
    return before.length > page.rows[row].length &&
      before.startsWith(page.text.slice(match.start, match.end), index);
  }

  /** Whether the first row of the old screen that has not scrolled off is nowhere on the page. */
  hasLostItsTop(page: ScreenText): boolean {
    const top = this.#rows.find((row) => row.trim() !== "");
    return top !== undefined && !page.text.includes(top.trim());
  }

  #mark(page: ScreenText, match: TextRange, moves: boolean, cell?: string): OldMatch {
    const text = page.text.slice(match.start, match.end);
    const mark = { place: page.placeOf(match.start), text, lead: leadOf(page, match), moves, cell };
    this.#marks.push(mark);
    return mark;
  }
}

function cellAt(page: ScreenText, offset: number): string {
  return JSON.stringify(page.cellAt(offset));
}

function resembles(mark: OldMatch, page: ScreenText, match: TextRange): boolean {
  if (mark.text !== page.text.slice(match.start, match.end)) return false;
  const lead = leadOf(page, match);
  return lead.endsWith(mark.lead) || mark.lead.endsWith(lead);
}

/** Digits and symbols are left out, since clocks and spinners change them in every repaint. */
function leadOf(page: ScreenText, { start }: TextRange): string {
  const before = page.text.slice(Math.max(page.lineAt(start).start, start - 24), start);
  return before.split(DIVIDER).at(-1)!.replace(/\P{L}/gu, "");
}
