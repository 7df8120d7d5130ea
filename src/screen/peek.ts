import { UsageError } from "../support/errors.ts";
import type { Frame } from "./frame.ts";
import type { Row } from "./grid/row.ts";
import type { Excerpt } from "./history/history.ts";
import { linePieces } from "./history/line_pieces.ts";
import { excerptOf } from "./history/numbered_lines.ts";
import { type ShownRow, wrappedRows } from "./history/wrapped_rows.ts";
import { renderRow } from "./render/ansi.ts";
import { svgParts } from "./render/svg.ts";
import { cellsOf, trimmedText } from "./row_contents.ts";

export interface ScreenPeekOptions {
  readonly format?: "text" | "ansi" | "json" | "svg";
  /** Puts the main screen's history above the screen. */
  readonly history?: boolean;
  /** Gives whole lines instead of rows. As text they keep their tabs and trailing spaces. */
  readonly join?: boolean;
}

/** All that a peek shows, which nothing changes. */
export interface PeekSource {
  readonly frame: Omit<Frame, "rows" | "history">;
  readonly rows: readonly Row[];
  /** Its last line is unfinished only if the first of the rows continues it. */
  readonly history: readonly Excerpt[] | undefined;
}

/** A piece is given up once it is this long, or has taken this many steps, each of a row at most. */
const PIECE = { length: 32 * 1024, steps: 128 };

/** The pieces may be empty, so that none takes long to make. */
export function peekPieces(
  source: PeekSource,
  { format = "text", join = false }: ScreenPeekOptions,
): Generator<string> {
  if (format === "json") return inPieces(json(source, join));
  if (format === "svg") {
    if (join) throw new UsageError("An SVG picture has rows, which cannot be joined");
    return inPieces(svgParts(source.frame, () => allRows(source).map(({ row }) => cellsOf(row))));
  }
  if (format === "text" && join) return inPieces(asLines(joinedText(source)));
  const parts = allRows(source).map((shown): TextPart => {
    const { row, runsOnFrom } = join ? shown : { row: shown.row };
    const text = format === "text" ? trimmedText(row) : renderRow(cellsOf(row, runsOnFrom));
    return { text, ends: runsOnFrom === undefined };
  });
  return inPieces(asLines(parts));
}

function historyRows({ history = [], frame }: PeekSource): Generator<ShownRow> {
  return wrappedRows(history, frame.size.columns);
}

function screenRows({ rows }: PeekSource): ShownRow[] {
  return rows.map((row, y) => {
    const next = rows.at(y + 1);
    return { row, runsOnFrom: next?.isWrapped ? row.endBefore(next) : undefined };
  });
}

function* allRows(source: PeekSource): Generator<ShownRow> {
  yield* historyRows(source);
  yield* screenRows(source);
}

/** A frame. A line that runs on from the history has a part there and a part in the rows. */
function* json(source: PeekSource, join: boolean): Generator<string> {
  yield `${JSON.stringify(source.frame).slice(0, -1)},"rows":`;
  yield* jsonRows(screenRows(source), join);
  if (source.history) {
    yield ',"history":';
    yield* jsonRows(historyRows(source), join);
  }
  yield "}";
}

function* jsonRows(rows: Iterable<ShownRow>, join: boolean): Generator<string> {
  let opening = "[";
  let isOpen = false;
  yield "[";
  for (const { row, runsOnFrom } of rows) {
    const cells = JSON.stringify(cellsOf(row, join ? runsOnFrom : undefined)).slice(1, -1);
    const start: string = isOpen ? cells && "," : opening;
    isOpen = join && runsOnFrom !== undefined;
    opening = ",[";
    yield start + cells + (isOpen ? "" : "]");
  }
  yield isOpen ? "]]" : "]";
}

interface TextPart {
  readonly text: string;
  /** A line ends after it. */
  readonly ends: boolean;
}

function joinedText({ history = [], rows }: PeekSource): Generator<TextPart> {
  const used = rows.findLastIndex((row) => row.textEnd > 0) + 1;
  return linePieces([...history, excerptOf(rows.slice(0, used), 0, false)]);
}

/** Puts line feeds between lines, and leaves off the empty lines at the end. */
function* asLines(parts: Iterable<TextPart>): Generator<string> {
  let lineFeeds = 0;
  for (const { text, ends } of parts) {
    yield text && "\n".repeat(lineFeeds) + text;
    lineFeeds = (text ? 0 : lineFeeds) + Number(ends);
  }
}

function* inPieces(parts: Iterable<string>): Generator<string> {
  let piece = "";
  let steps = 0;
  for (const part of parts) {
    piece += part;
    if (++steps < PIECE.steps && piece.length < PIECE.length) continue;
    yield piece;
    piece = "";
    steps = 0;
  }
  yield piece;
}
