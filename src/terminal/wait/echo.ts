import type { Cell } from "../../screen/frame.ts";
import type { Region } from "../../screen/grid.ts";
import type { TextRange } from "./pattern.ts";
import { afterScroll, type Place, type ScreenText } from "./screen_text.ts";

/** A stretch of the screen that spells some of the sent text. */
export interface EchoCopy extends TextRange {
  /** Whether it stands where input shows, as opposed to somewhere in the app's output. */
  readonly typed: boolean;
}

/** Blanks, borders and continuation marks, which an app adds and drops as it wraps input. */
const LAYOUT = /[\s|\\\u2500-\u259f\ufffc]/g;
const CONTENT = new RegExp(`[^${LAYOUT.source.slice(1)}+`, "g");

/** The end of a prompt. `=>` and `->` introduce results instead. */
export const PROMPT_END = /(?:(?<![=-])>|[$#%❯›»➜λ∙]|^\s*\.\.\.:?)$/;

/** A line editor lists its suggestions within this many rows under the input. */
export const SUGGESTION_ROWS = 12;

/** This much of the middle of the sent text is no coincidence. */
const FRAGMENT_LENGTH = 16;

/** Where the cursor was before some input. */
export interface EchoOrigin {
  /** Undefined once that row has scrolled off. */
  readonly place: Place | undefined;
  /** The text before it on its line, without blanks and borders. */
  readonly prompt: string;
}

export function originOf(page: ScreenText): EchoOrigin {
  const offset = page.cursorOffset;
  const prompt = squeeze(page.text.slice(page.lineAt(offset).start, offset));
  return { place: page.cursorPlace, prompt };
}

/** A screen's text without blanks and borders, in which input is the same however it wraps. */
export class SqueezedText {
  readonly text: string = "";
  /** Where each character is on the page. */
  readonly offsets: number[] = [];

  constructor(readonly page: ScreenText) {
    for (const { 0: run, index } of page.text.matchAll(CONTENT)) {
      this.text += run;
      for (let at = 0; at < run.length; at++) this.offsets.push(index + at);
    }
  }

  /** The parts of the page that spell `wanted`, which is squeezed too. */
  find(wanted: string): TextRange[] {
    const ranges = [];
    for (let at = -1; wanted !== "" && (at = this.text.indexOf(wanted, at + 1)) >= 0;) {
      ranges.push({ start: this.offsets[at], end: this.offsets[at + wanted.length - 1] + 1 });
    }
    return ranges;
  }
}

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

  constructor(sent: string, origin: EchoOrigin, columns: number) {
    const lines = sent.split(/[\r\n]/).map(squeeze).filter((line) => line !== "");
    this.#sorted = lines.toSorted();
    this.#first = lines[0] ?? "";
    this.#continued = new Set(lines.slice(0, -1));
    this.#whole = lines.join("");
    this.#long = this.#whole.length >= Math.max(columns / 2, FRAGMENT_LENGTH);
    this.#origin = origin.place;
    this.#prompt = origin.prompt;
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
  find(page: ScreenText): EchoCopy[] {
    if (this.isEmpty) return [];
    const { text, offsets } = new SqueezedText(page);
    const origin = this.#origin ? page.offsetOf(this.#origin) : -1;
    const atOrigin = this.#origin ? offsets.findIndex((offset) => offset >= origin) : -1;
    const originLine = origin < 0 ? -1 : page.lineAt(origin).end;

    const copies: EchoCopy[] = [];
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
  return text.replace(LAYOUT, "");
}

/** How much of the beginning of `wanted` stands in `text` at `at`. */
function sharedLength(text: string, at: number, wanted: string): number {
  let length = 0;
  while (length < wanted.length && text[at + length] === wanted[length]) length++;
  return length;
}

/** Whether the cell is dim or grey, as every line editor draws its suggestions. */
export function isFaint(cell: Cell | undefined): boolean {
  const color = cell?.fg;
  if (cell?.dim || color === undefined) return cell?.dim === true;
  if (typeof color === "number") return color === 8 || (color >= 232 && color <= 248);
  return /^#([0-9a][0-9a-f])\1\1$/i.test(color);
}
