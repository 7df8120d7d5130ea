import type { Span } from "../grid.ts";
import { Links } from "../links.ts";
import { DEFAULT_PEN, Pen, type PenColor } from "../pen.ts";
import {
  type AttributeData,
  BG_EXTENDED,
  BG_PROTECTED,
  CODE_POINT,
  COLOR,
  EMPTY,
  FG_UNDERLINE,
  FLAG_BITS,
  type Line,
  SPACE,
  UNDERLINE_STYLE_SHIFT,
  WIDTH_SHIFT,
  WORDS,
} from "./internals.ts";

const MAX_CACHED_PENS = 4096;

/** Reads xterm.js's packed cells as spans and pens. */
export class CellReader {
  readonly links = new Links();
  #pens = new Map<number | string, Pen>();

  penOf({ fg, bg, extended }: AttributeData): Pen {
    return this.#pen(fg >>> 0, bg >>> 0, extended._ext, extended.urlId);
  }

  spans(line: Line, end: number): Span[] {
    const cells = line._data;
    const spans: Span[] = [];
    for (let column = 0; column < end;) {
      const content = cells[column * WORDS];
      const fg = cells[column * WORDS + 1];
      const bg = cells[column * WORDS + 2];
      const extended = bg & BG_EXTENDED ? line._extendedAttrs[column] : undefined;
      const underline = fg & FG_UNDERLINE && extended ? extended._ext : 0;
      const pen = this.#pen(fg, bg, underline, extended?.urlId ?? 0);
      if (!isPlain(content)) {
        const wide = column + 1 < end && isWide(line, column);
        const whole = wide || content >> WIDTH_SHIFT === 1;
        const text = whole && line.getString(column) || " ";
        spans.push({ text, columns: wide ? 2 : 1, pen, cluster: whole, erased: !whole });
        column += wide ? 2 : 1;
        continue;
      }
      const erased = content === EMPTY;
      const units: number[] = [];
      for (let word = column * WORDS; column < end; column++, word += WORDS) {
        const next = cells[word];
        if (cells[word + 1] !== fg || cells[word + 2] !== bg) break;
        if (!isPlain(next) || (next === EMPTY) !== erased) break;
        if (extended && line._extendedAttrs[column] !== extended) break;
        units.push(next & CODE_POINT || 0x20);
      }
      const text = String.fromCharCode.apply(null, units);
      spans.push({ text, columns: units.length, pen, cluster: false, erased });
    }
    return spans;
  }

  /** @param underline The style and colour of the underline, packed. */
  #pen(fg: number, bg: number, underline: number, linkId: number): Pen {
    const link = linkId ? this.links.get(linkId) : undefined;
    const onlyForeground = (bg & ~BG_EXTENDED) === 0 && underline === 0 && !link;
    if (onlyForeground && fg === 0) return DEFAULT_PEN;
    // That is the common case, and a number is much the cheaper key.
    const key = onlyForeground ? fg : `${fg} ${bg} ${underline} ${link && linkId}`;
    let pen = this.#pens.get(key);
    if (pen) return pen;

    const words = { fg, bg };
    pen = new Pen({
      fg: inkOf(fg),
      bg: inkOf(bg),
      flags: FLAG_BITS.filter(([, word, bit]) => words[word] >>> bit & 1).map(([flag]) => flag),
      underline: fg & FG_UNDERLINE && (underline >> UNDERLINE_STYLE_SHIFT & 7 || 1),
      // xterm.js stores "the default colour" here as all ones.
      underlineInk: (underline & COLOR) === COLOR ? undefined : inkOf(underline),
      link,
      protected: (bg & BG_PROTECTED) !== 0,
    });
    if (this.#pens.size === MAX_CACHED_PENS) this.#pens.clear();
    this.#pens.set(key, pen);
    return pen;
  }
}

/** Whether both halves of a wide character are there. Some edits leave only one. */
export function isWide({ _data: cells }: Line, column: number): boolean {
  return cells[column * WORDS] >> WIDTH_SHIFT === 2 && (column + 1) * WORDS < cells.length &&
    cells[(column + 1) * WORDS] >> WIDTH_SHIFT === 0;
}

/** The column after the last cell that is not blank and unstyled. */
export function endOf({ _data: cells, length }: Line): number {
  let end = length;
  for (let word = (end - 1) * WORDS; end > 0; end--, word -= WORDS) {
    if (!isBlank(cells[word]) || cells[word + 1] !== 0 || cells[word + 2] !== 0) break;
  }
  return end;
}

export function hasText({ _data: cells }: Line): boolean {
  for (let word = 0; word < cells.length; word += WORDS) if (!isBlank(cells[word])) return true;
  return false;
}

export function isBlank(content: number): boolean {
  return content === EMPTY || content === SPACE;
}

/** Narrow, and one UTF-16 code unit at most. */
function isPlain(content: number): boolean {
  return content >> 16 === EMPTY >> 16;
}

function inkOf(word: number): PenColor | undefined {
  const space = ([undefined, 16, 256, "rgb"] as const)[word >> 24 & 3];
  return space && { space, value: word & (space === "rgb" ? 0xffffff : 0xff) };
}
