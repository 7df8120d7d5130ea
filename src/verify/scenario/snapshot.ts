/** A screen as a text file that reads well in a review. */
import type { Color, Style } from "../../screen/frame.ts";
import { printable } from "../../screen/render/markup.ts";
import { styledRuns, textOfCells } from "../../screen/render/runs.ts";
import { joinRows } from "../../screen/render/text.ts";
import type { Screen } from "../../screen/screen.ts";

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
const COLOR_NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

export function takeSnapshot(screen: Screen, withStyles: boolean): Snapshot {
  const rows = trimmed(screen.lines().map(printable));
  return withStyles ? { rows, styles: stylesOf(screen) } : { rows };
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

export function matchesSnapshot(screen: Screen, { rows, styles }: Snapshot): boolean {
  const same = (a: readonly string[], b: readonly string[]) =>
    a.length === b.length && a.every((line, index) => line === b[index]);
  // The text is far cheaper to take, and this runs after each piece of output.
  return same(rows, takeSnapshot(screen, false).rows) &&
    (!styles || same(styles.toSorted(), stylesOf(screen).sort()));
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

function stylesOf(screen: Screen): string[] {
  return screen.frame().rows.flatMap((cells, row) =>
    styledRuns(cells).flatMap(({ style, cells, column, width }) => {
      const look = describeStyle(style);
      const text = JSON.stringify(textOfCells(cells).trim());
      return look === "" ? [] : [`${row} ${column}-${column + width - 1} ${look} ${text}`];
    })
  );
}

function describeStyle({ link, ...style }: Style): string {
  const words = Object.entries(style).map(([name, value]) =>
    value === true ? name : `${name}=${nameOfColor(value as Color)}`
  );
  if (link !== undefined) words.push(`link=${JSON.stringify(printable(link))}`);
  return words.sort().join(" ");
}

function nameOfColor(color: Color): string {
  if (typeof color !== "number" || color >= 16) return String(color);
  return (color >= 8 ? "bright-" : "") + COLOR_NAMES[color % 8];
}
