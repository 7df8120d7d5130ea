import { DEFAULT_PEN, Pen, type PenColor } from "../pen.ts";

/**
 * A cell's style, packed as xterm.js packs it. Each word has a colour in its low 24 bits, the
 * colour's space in the next two, and flags above those.
 */
export interface CellStyle {
  fg: number;
  bg: number;
  /** Present exactly when `bg` has {@linkcode BG_EXTRA}. */
  extra: ExtraStyle | undefined;
}

/** What few cells have. */
export interface ExtraStyle {
  /** The underline's colour, packed like the others, with its style above. */
  readonly underline: number;
  /** `parameters;target` */
  readonly link: string | undefined;
}

export const COLOR = 0x3ffffff;
export const SPACE_16 = 1 << 24;
export const SPACE_RGB = 3 << 24;
export const FG_UNDERLINE = 1 << 28;
export const BG_EXTRA = 1 << 28;
export const BG_PROTECTED = 1 << 29;
export const UNDERLINE_STYLE_SHIFT = 26;

/** Each flag's word and bit. */
export const FLAG_BITS = [
  ["bold", "fg", 27],
  ["dim", "bg", 27],
  ["italic", "bg", 26],
  ["blink", "fg", 29],
  ["inverse", "fg", 26],
  ["invisible", "fg", 30],
  ["strikethrough", "fg", 31],
  ["overline", "bg", 30],
] as const;

export const UNSTYLED: Readonly<CellStyle> = { fg: 0, bg: 0, extra: undefined };

const MAX_CACHED_PENS = 4096;
const pens = new Map<number | string, Pen>();

export function penOf({ fg, bg, extra }: CellStyle): Pen {
  if (fg === 0 && bg === 0) return DEFAULT_PEN;
  const { underline = 0, link } = extra ?? {};
  // A foreground alone is the common case, and a number is much the cheaper key.
  const key = bg === 0 ? fg : `${fg} ${bg} ${underline} ${link}`;
  let pen = pens.get(key);
  if (pen) return pen;

  const words = { fg, bg };
  pen = new Pen({
    fg: colorOf(fg),
    bg: colorOf(bg),
    flags: FLAG_BITS.filter(([, word, bit]) => words[word] >>> bit & 1).map(([flag]) => flag),
    underline: fg & FG_UNDERLINE && (underline >> UNDERLINE_STYLE_SHIFT || 1),
    underlineInk: colorOf(underline),
    link,
    protected: (bg & BG_PROTECTED) !== 0,
  });
  if (pens.size === MAX_CACHED_PENS) pens.clear();
  pens.set(key, pen);
  return pen;
}

export function sameCellStyle(a: CellStyle, b: CellStyle): boolean {
  return a.fg === b.fg && a.bg === b.bg && a.extra?.link === b.extra?.link &&
    a.extra?.underline === b.extra?.underline;
}

function colorOf(word: number): PenColor | undefined {
  const space = ([undefined, 16, 256, "rgb"] as const)[word >> 24 & 3];
  return space && { space, value: word & 0xffffff };
}
