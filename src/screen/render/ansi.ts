import type { Cell, Color, Frame, Style } from "../frame.ts";
import { DEFAULT_PEN, Pen, type PenColor, type StyleFlag } from "../pen.ts";
import { printable } from "./markup.ts";
import { allRows, styledRuns, textOfCells } from "./runs.ts";
import { joinRows } from "./text.ts";

/**
 * The frame's history and rows as lines of text with colours, attributes and links. Nothing in it
 * moves the cursor or sets a mode, and each line ends in the default style, so it can be printed,
 * paged or cut by lines.
 */
export function renderAnsi(frame: Frame): string {
  return joinRows(allRows(frame).map(renderRow));
}

export function renderRow(row: readonly Cell[]): string {
  let line = "";
  let previous = DEFAULT_PEN;
  for (const { style, cells } of styledRuns(row)) {
    const pen = penOf(style);
    line += pen.after(previous) + textOfCells(cells);
    previous = pen;
  }
  return line + DEFAULT_PEN.after(previous);
}

function penOf({ fg, bg, underline, underlineStyle, underlineColor, link, ...flags }: Style): Pen {
  const shape = ["double", "curly", "dotted", "dashed"].indexOf(underlineStyle ?? "");
  return new Pen({
    fg: inkOf(fg),
    bg: inkOf(bg),
    flags: Object.keys(flags) as StyleFlag[],
    underline: underline ? shape + 2 : 0,
    underlineInk: inkOf(underlineColor),
    link: link === undefined ? undefined : `;${printable(link)}`,
  });
}

function inkOf(color: Color | undefined): PenColor | undefined {
  if (color === undefined) return undefined;
  if (typeof color === "number") return { space: color < 16 ? 16 : 256, value: color };
  return { space: "rgb", value: parseInt(color.slice(1), 16) };
}
