import type { Region } from "../../screen/grid.ts";
import type { TextRange } from "./pattern.ts";
import { afterScroll, type Place, type ScreenText } from "./screen_text.ts";

/** A stretch of the screen that spells some of the sent text. */
export interface Copy extends TextRange {
  /** Whether it stands where input shows, as opposed to somewhere in the app's output. */
  readonly typed: boolean;
}

/** Blanks and borders, which an app adds and drops as it wraps input. */
const LAYOUT = /[\s|\u2500-\u259f\ufffc]/;

/** The end of a prompt. `=>` and `->` introduce results instead. */
const PROMPT_END = /(?:(?<![=-])>|[$#%❯›»➜λ∙]|^\s*\.\.\.:?)$/;

/** This much of the middle of the sent text is no coincidence. */
const FRAGMENT_LENGTH = 16;

/** Finds the sent text on the screen, whole or begun, however the app lays it out. */
export class Echo {
  /** The sent lines without their layout, sorted. A shell echoes each after a prompt of its own. */
  #sorted: string[];
  #first: string;
  /** The lines that another follows. */
  #continued: Set<string>;
  #whole: string;
  /** Where the cursor was before the input, until that row scrolls off. */
  #origin: Place | undefined;
  #prompt: string;
  #long: boolean;
  /** How far into the sent text the top of the screen has come. */
  #progress = 0;

  /** @param page The screen before the input. */
  constructor(sent: string, page: ScreenText, columns: number) {
    const lines = sent.split(/[\r\n]/).map(squeeze).filter((line) => line !== "");
    this.#sorted = lines.toSorted();
    this.#first = lines[0] ?? "";
    this.#continued = new Set(lines.slice(0, -1));
    this.#whole = lines.join("");
    this.#long = this.#whole.length >= Math.max(columns / 2, FRAGMENT_LENGTH);
    this.#origin = page.cursorPlace;
    const offset = page.cursorOffset;
    this.#prompt = squeeze(page.text.slice(page.lineAt(offset).start, offset));
  }

  get isEmpty(): boolean {
    return this.#whole === "";
  }

  /** The row where the cursor was before the input, or -1 once that has scrolled off. */
  get originRow(): number {
    return this.#origin?.row ?? -1;
  }

  scroll(region: Region): void {
    if (!this.#origin) return;
    const row = afterScroll(this.#origin.row, region);
    this.#origin = row === undefined ? undefined : { ...this.#origin, row };
  }

  /** The copies on the page, from the top down. */
  find(page: ScreenText): Copy[] {
    if (this.isEmpty) return [];
    const offsets: number[] = [];
    let text = "";
    for (let offset = 0; offset < page.text.length; offset++) {
      if (LAYOUT.test(page.text[offset])) continue;
      offsets.push(offset);
      text += page.text[offset];
    }
    const origin = this.#origin ? page.offsetOf(this.#origin) : -1;
    const atOrigin = this.#origin ? offsets.findIndex((offset) => offset >= origin) : -1;
    const originLine = origin < 0 ? -1 : page.lineAt(origin).end;

    const copies: Copy[] = [];
    let line = { first: 0, start: 0, end: -1 };
    let nextLineAt = -1;
    for (let at = 0; at < text.length;) {
      const start = offsets[at];
      if (start > line.end) {
        line = { ...page.lineAt(start), first: at };
        while (offsets[line.first - 1] >= line.start) line.first--;
      }
      const isOrigin = at === atOrigin && start <= originLine;
      const typed = isOrigin || at === nextLineAt ||
        (at > line.first && this.#isPrompt(text.slice(line.first, at)));

      let length = typed ? this.#beginning(text, at) : sharedLength(text, at, this.#first);
      const cut = this.#long && (isOrigin || (at === 0 && !this.#origin));
      const fragment = cut ? this.#fragment(text, at) : 0;
      if (typed && this.#continued.has(text.slice(at, at + length))) nextLineAt = at + length;
      length = Math.max(length, fragment);
      if (length > 0) {
        copies.push({ start, end: offsets[at + length - 1] + 1, typed: typed || fragment > 0 });
      }
      // A chance beginning must not hide a real one inside it.
      at += (typed || fragment > 0 || length > FRAGMENT_LENGTH) && length > 0 ? length : 1;
    }
    return copies;
  }

  #isPrompt(before: string): boolean {
    return before === this.#prompt || PROMPT_END.test(before.slice(-8));
  }

  /** How much of the beginning of any sent line stands at `at`. */
  #beginning(text: string, at: number): number {
    const rest = text.slice(at);
    let low = 0;
    for (let high = this.#sorted.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.#sorted[middle] < rest) low = middle + 1;
      else high = middle;
    }
    const neighbours = this.#sorted.slice(Math.max(0, low - 1), low + 1);
    return Math.max(...neighbours.map((line) => sharedLength(text, at, line)));
  }

  /** How much of the middle of the sent text stands at `at`, where its beginning is out of view. */
  #fragment(text: string, at: number): number {
    // An editor that scrolls sideways puts a mark such as "<" first.
    for (const skip of [0, 1]) {
      const probe = text.slice(at + skip, at + skip + FRAGMENT_LENGTH);
      const from = probe.length < FRAGMENT_LENGTH ? -1 : this.#whole.indexOf(probe, this.#progress);
      if (from < 0) continue;
      this.#progress = from;
      return skip + sharedLength(text, at + skip, this.#whole.slice(from));
    }
    return 0;
  }
}

/** `text` without blanks and borders. */
export function squeeze(text: string): string {
  return text.replace(new RegExp(LAYOUT, "g"), "");
}

/** How much of the beginning of `wanted` stands in `text` at `at`. */
function sharedLength(text: string, at: number, wanted: string): number {
  let length = 0;
  while (length < wanted.length && text[at + length] === wanted[length]) length++;
  return length;
}
