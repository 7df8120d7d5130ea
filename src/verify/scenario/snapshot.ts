/** A screen as a text file that reads well in a review. */
import stringWidth from "string-width";
import type { Cell, Style } from "../../screen/frame.ts";
import { styledRuns, textOfCells } from "../../screen/render/runs.ts";
import { joinRows } from "../../screen/render/text.ts";
import { MAX_SIDE } from "../../support/size.ts";
import { BLANK_CELL, placed } from "../../terminal/locate/screen_copy.ts";
import { describeStyle, parseStyle, shownStyle } from "../check/style.ts";

export interface Snapshot {
  /** Without blanks at their ends, or blank rows at the end: editors and git hooks strip both. */
  readonly rows: readonly string[];
  /** If styles were asked for: a line for each stretch of cells that is not plain. */
  readonly styles?: readonly string[];
}

/** One line of the difference between two snapshots. */
export interface DiffLine {
  readonly change: "same" | "expected" | "actual";
  /** Absent for a line about styles. */
  readonly row?: number;
  readonly text: string;
}

const STYLES_HEADING = "--- styles: row, columns, style, text ---";
const STYLE_LINE = /^(\d+) (\d+)-(\d+) (.+) "(?:[^"\\]|\\.)*"$/;

export function takeSnapshot(cells: readonly Cell[][], withStyles: boolean): Snapshot {
  const rows = trimmed(cells.map(textOfCells));
  return withStyles ? { rows, styles: cells.flatMap(styleLines) } : { rows };
}

export function formatSnapshot({ rows, styles }: Snapshot): string {
  return (styles ? [...rows, "", STYLES_HEADING, ...styles] : rows).join("\n") + "\n";
}

/** @param withStyles Whether to look for styles. Without them, every line is a row. */
export function parseSnapshot(text: string, withStyles: boolean): Snapshot {
  const lines = trimmed(text.split(/\r*\n|\r/));
  if (!withStyles) return { rows: lines };
  const heading = lines.lastIndexOf(STYLES_HEADING);
  if (heading < 0) return { rows: lines, styles: [] };
  return { rows: trimmed(lines.slice(0, heading)), styles: lines.slice(heading + 1) };
}

export function matchesSnapshot(cells: readonly Cell[][], expected: Snapshot): boolean {
  const same = (a: readonly string[], b: readonly string[]) =>
    a.length === b.length && a.every((line, index) => line === b[index]);
  // The text is far cheaper to take.
  return same(expected.rows, takeSnapshot(cells, false).rows) &&
    (!expected.styles || same(redraw(expected, cells).snapshot.styles!, cells.flatMap(styleLines)));
}

/**
 * The cells that a snapshot stands for, and the snapshot as it would be written of those. The same
 * picture can be cut into stretches in many ways, and its blanks can have styles that do not show.
 *
 * @param actual Gives the widths of characters, in the rows where it has the same text.
 */
export function redraw(
  { rows, styles }: Snapshot,
  actual: readonly Cell[][],
): { cells: Cell[][]; snapshot: Snapshot } {
  const cells = rows.map((text, row): Cell[] =>
    textOfCells(actual[row] ?? []).trimEnd() === text
      ? (actual[row] ?? []).map(({ text, width }) => ({ text, width }))
      : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => ({
        text: segment,
        width: stringWidth(segment) > 1 ? 2 : 1,
      }))
  );
  // A line that means nothing stays, so that it shows as a difference.
  const unusable = styles?.filter((line) => !paint(cells, line));
  const all = Array.from(cells, (row) => row ?? []);
  const lines = unusable && [...all.flatMap(styleLines), ...unusable];
  return { cells: all, snapshot: { rows, styles: lines } };
}

/** Every row, paired by position as a screen's rows are, and then the styles that differ. */
export function diffSnapshots(expected: Snapshot, actual: Snapshot): DiffLine[] {
  const lines: DiffLine[] = [];
  for (let row = 0; row < Math.max(expected.rows.length, actual.rows.length); row++) {
    const [wanted, found] = [expected, actual].map(({ rows }) => rows[row] ?? "");
    if (wanted === found) lines.push({ change: "same", row, text: found });
    else {
      lines.push({ change: "expected", row, text: wanted }, { change: "actual", row, text: found });
    }
  }
  const [wanted, found] = [new Set(expected.styles), new Set(actual.styles)];
  for (const text of wanted.difference(found)) lines.push({ change: "expected", text });
  for (const text of found.difference(wanted)) lines.push({ change: "actual", text });
  return lines;
}

function trimmed(lines: readonly string[]): string[] {
  const text = joinRows(lines.map((line) => line.trimEnd()));
  return text === "" ? [] : text.split("\n");
}

/** Gives the cells of `rows` the style of one line of a snapshot. False if it is no such line. */
function paint(rows: Cell[][], line: string): boolean {
  const [, ...parts] = STYLE_LINE.exec(line) ?? [];
  const [row, first, last] = parts.map(Number);
  if (!(row < MAX_SIDE && first <= last && last < MAX_SIDE)) return false;
  let style: Style;
  try {
    style = parseStyle(parts[3]);
  } catch {
    return false;
  }
  if ("text" in style || "width" in style) return false;
  const cells = rows[row] ??= [];
  const used = cells.reduce((sum, { width }) => sum + width, 0);
  for (let column = used; column <= last; column++) cells.push({ ...BLANK_CELL });
  for (const { cell, column } of placed(cells)) {
    if (column >= first && column <= last) Object.assign(cell, style);
  }
  return true;
}

function styleLines(cells: readonly Cell[], row: number): string[] {
  return styledRuns(asShown(cells)).flatMap(({ style, cells, column, width }) => {
    const look = describeStyle(style);
    const text = JSON.stringify(textOfCells(cells).trim());
    return look === "" ? [] : [`${row} ${column}-${column + width - 1} ${look} ${text}`];
  });
}

/** Blanks keep only what they show, unless they look the same in the style of the words around. */
function asShown(cells: readonly Cell[]): Cell[] {
  const shown = cells.map((cell) => ({ text: cell.text, width: cell.width, ...shownStyle(cell) }));
  const lookOf = (cell: Cell) => describeStyle(shownStyle(cell));
  let word = -1;
  for (const [index, cell] of shown.entries()) {
    if (cell.text === " ") continue;
    if (word >= 0 && index > word + 1 && lookOf(shown[word]) === lookOf(cell)) {
      const blank = { ...cell, ...BLANK_CELL };
      const look = lookOf(blank);
      const gap = shown.slice(word + 1, index);
      if (gap.every((each) => lookOf(each) === look)) shown.fill(blank, word + 1, index);
    }
    word = index;
  }
  return shown;
}
