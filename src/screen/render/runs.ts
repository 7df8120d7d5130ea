import type { Cell, Color, Frame, Style } from "../frame.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND, paletteColor } from "../palette.ts";
import { printable } from "./markup.ts";

/** Neighbouring cells of one style. */
export interface Run {
  readonly style: Style;
  readonly cells: Cell[];
  /** Where it starts, from zero. */
  readonly column: number;
  /** How many columns it covers. */
  width: number;
}

/** The colours that a style shows in, each as `#rrggbb`. */
export interface Colors {
  readonly fg: string;
  readonly bg: string;
}

/** The history, if the frame has one, and then the screen. */
export function allRows({ history = [], rows }: Frame): Cell[][] {
  return history.concat(rows);
}

export function styledRuns(row: readonly Cell[]): Run[] {
  const runs: Run[] = [];
  let column = 0;
  for (const cell of row) {
    const { text: _, width, ...style } = cell;
    const last = runs.at(-1);
    if (last && sameStyle(last.style, style)) {
      last.cells.push(cell);
      last.width += width;
    } else {
      runs.push({ style, cells: [cell], column, width });
    }
    column += width;
  }
  return runs;
}

/** What the cells say, with nothing in it that a terminal would obey. */
export function textOfCells(cells: readonly Cell[]): string {
  return printable(cells.map(({ text }) => text).join(""));
}

/** Applies the palette, and what bold, inverse, dim and invisible do to colours. */
export function colorsOf(style: Style): Colors {
  const brighten = style.bold && typeof style.fg === "number" && style.fg < 8;
  const ink = cssColor(brighten ? Number(style.fg) + 8 : style.fg) ?? DEFAULT_FOREGROUND;
  const paper = cssColor(style.bg) ?? DEFAULT_BACKGROUND;
  const [fg, bg] = style.inverse ? [paper, ink] : [ink, paper];
  return { fg: style.invisible ? bg : style.dim ? halfway(fg, bg) : fg, bg };
}

/** `#rrggbb`, or undefined for what is no colour: a frame may have been read from a file. */
export function cssColor(color: Color | undefined): string | undefined {
  if (typeof color === "number") return color === (color & 255) ? paletteColor(color) : undefined;
  return color !== undefined && /^#[0-9a-f]{6}$/i.test(color) ? color : undefined;
}

function halfway(a: string, b: string): string {
  const channel = (at: number): string => {
    const sum = parseInt(a.slice(at, at + 2), 16) + parseInt(b.slice(at, at + 2), 16);
    return (sum >> 1).toString(16).padStart(2, "0");
  };
  return `#${[1, 3, 5].map(channel).join("")}`;
}

function sameStyle(a: Style, b: Style): boolean {
  const keys = Object.keys(a) as (keyof Style)[];
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}
