// Styles in words, and what a cell shows of its style.

import type { Cell, Color, Style } from "../../screen/frame.ts";
import { printable } from "../../screen/render/markup.ts";

const BASIC_COLORS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/** The names of the first 16 colours of the palette. */
export const COLOR_NAMES = [...BASIC_COLORS, ...BASIC_COLORS.map((name) => `bright-${name}`)];

export const ATTRIBUTE_NAMES = [
  "bold",
  "dim",
  "italic",
  "underline",
  "blink",
  "inverse",
  "invisible",
  "strikethrough",
  "overline",
] as const;

/** What a style must have. What is left out may be anything. */
export type WantedStyle =
  & {
    /** A name such as `"red"` or `"bright-red"`, a palette index, `"#rrggbb"` or `"default"`. */
    readonly fg?: string | number;
    readonly bg?: string | number;
    /** The target of a hyperlink. */
    readonly link?: string;
  }
  & { readonly [Name in (typeof ATTRIBUTE_NAMES)[number]]?: boolean };

/**
 * The style without what a blank does not show, such as boldness or the colour of its ink. Console
 * hosts and apps differ in what they leave there.
 */
export function shownStyle({ text, width: _, ...style }: Cell): Style {
  const { bg, inverse, underline, strikethrough, overline, link } = style;
  if (text !== " ") return style;
  if (inverse || underline || strikethrough || overline) {
    const { bold: _bold, italic: _italic, ...shown } = style;
    return shown;
  }
  return { ...(bg !== undefined && { bg }), ...(link !== undefined && { link }) };
}

/** The first of `cells` that shows something else than `wanted`. */
export function firstUnlike<T extends { cell: Cell }>(
  cells: readonly T[],
  wanted: WantedStyle,
): T | undefined {
  const hasText = cells.some(({ cell }) => cell.text !== " ");
  const wishes = Object.entries(wanted).filter(([, value]) => value !== undefined);
  return cells.find(({ cell }) =>
    wishes.some(([name, value]) => {
      // Between words, only what would show on a blank has to be there.
      if (hasText && cell.text === " " && ["fg", "bold", "dim", "italic"].includes(name)) {
        return false;
      }
      const actual = cell[name as keyof Style];
      if (name === "fg" || name === "bg") return actual !== parseColor(String(value));
      return (actual ?? false) !== value;
    })
  );
}

/** Such as `bold fg=red`, and empty for the default style. */
export function describeStyle({ link, ...style }: Style | WantedStyle): string {
  const words = Object.entries(style).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? name : `not-${name}`;
    if (value === undefined) return [];
    return `${name}=${typeof value === "number" ? COLOR_NAMES[value] ?? value : value}`;
  });
  if (link !== undefined) words.push(`link=${JSON.stringify(printable(link))}`);
  return words.sort().join(" ");
}

/**
 * The reverse of {@link describeStyle}.
 *
 * @throws {SyntaxError} If a link is not a JSON string.
 */
export function parseStyle(words: string): Style {
  const pairs = words.matchAll(/(\w+)(?:=("(?:[^"\\]|\\.)*"|\S+))?/g).map(([, name, value]) => {
    if (name === "link") return [name, String(JSON.parse(value))];
    return [name, value === undefined || parseColor(value)];
  });
  return Object.fromEntries(pairs);
}

function parseColor(name: string): Color | undefined {
  if (name === "default") return undefined;
  if (COLOR_NAMES.includes(name)) return COLOR_NAMES.indexOf(name);
  return /^\d+$/.test(name) ? Number(name) : name.toLowerCase() as Color;
}
