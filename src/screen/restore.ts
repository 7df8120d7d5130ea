import { ASCII_CHARSETS, changeCharsets } from "./charsets.ts";
import type { Mark } from "./emulator.ts";
import { CLUSTER, CODE_POINT, Row, WIDE } from "./grid/row.ts";
import { TAB_WIDTH } from "./grid/tab_stops.ts";
import type { Area, Grid } from "./grid.ts";
import type { SavedCursor, ScreenName } from "./mode_state.ts";
import { INSERT, ORIGIN, SIDE_MARGINS } from "./mode_table.ts";
import { Painter } from "./painter.ts";
import { DEFAULT_PEN } from "./pen.ts";
import { CSI, ESC, moveTo, SAVE_CURSOR, setMode } from "./sequences.ts";
import type { StatefulEmulator } from "./stateful_emulator.ts";

/** What a restore draws: no cells at all, the screens, or the screens below some history. */
export type Content = "none" | "screens" | "history";

const NEVER_SAVED: SavedCursor<Mark> = {
  mark: { column: 0, row: 0, wrapPending: false, pen: DEFAULT_PEN },
  origin: false,
  charsets: ASCII_CHARSETS,
};

/** The part of a restore that goes before the history: the state of a hidden alternate screen. */
export function restoreOpening({ state, grid }: StatefulEmulator): string {
  if (state.alternate) return "";
  const painter = new Painter();
  const { alternate } = state.saved;
  painter.add(state.kitty.alternate.replay());
  if (alternate) {
    const rows = Array<Row>(grid.rows.length).fill(new Row(grid.columns));
    saveCursor(painter, alternate, grid, rows, SAVE_CURSOR);
  }
  return painter.output && setMode("?1049", true) + painter.output + setMode("?1049", false);
}

/**
 * The rest of the output that makes a blank terminal in its default state like the model.
 *
 * The order matters. Cells are painted while every mode is still the default. Then comes all that
 * moves the cursor, then the cursor, and last the modes that would have disturbed the painting.
 */
export function restoreScreens(model: StatefulEmulator, content: Content): string {
  const { state, cursor, grid, lastPrinted } = model;
  const painter = new Painter();
  const cells = (screen: ScreenName) =>
    content === "none" ? undefined : screen === "main" ? grid.main : grid.rows;
  const save = (screen: ScreenName, sequence: string) =>
    saveCursor(painter, state.saved[screen] ?? NEVER_SAVED, grid, cells(screen), sequence);

  if (content !== "none") painter.paint(grid.main, content === "history");
  painter.add(state.kitty.main.replay());

  if (state.alternate === "?1049") save("main", setMode(state.alternate, true));
  else {
    if (state.saved.main) save("main", SAVE_CURSOR);
    if (state.alternate) painter.add(setMode(state.alternate, true));
  }
  if (state.alternate) {
    painter.add(state.kitty.alternate.replay() + moveTo(0, 0));
    // Some terminals fill the new screen with the background of the pen that was just saved.
    if (state.saved.main?.mark.pen.attributes.bg) painter.add(`${CSI}J`);
    if (content !== "none") painter.paint(grid.rows, false);
    if (state.saved.alternate) save("alternate", SAVE_CURSOR);
  }

  painter.add(tabStops(grid) + margins(grid));
  if (state.isOn(ORIGIN)) painter.add(setMode(ORIGIN, true));

  const row = cells(state.screen)?.[cursor.row];
  const settings = changeCharsets(ASCII_CHARSETS, state.charsets) + state.settings("replay");
  if (row && lastPrinted !== undefined) {
    // The app may be about to repeat its last character, which works only straight after it.
    approach(painter, grid, row, lastPrinted, cursor.row, grid.addressable);
    painter.use(cursor.pen);
    const columns = row.content(lastPrinted) & WIDE ? 2 : 1;
    const room = state.isOn(INSERT) ? `${CSI}${columns}P` : "";
    painter.add(settings + room + row.character(lastPrinted));
  } else {
    const isHome = painter.output === "" && content !== "history" &&
      cursor.column + cursor.row === 0;
    if (!isHome) place(painter, cursor, grid, row, grid.addressable);
    painter.use(cursor.pen);
    painter.add(settings + (row ? model.lastDropped : ""));
  }
  return painter.output;
}

/** Takes on a saved cursor's state, has `sequence` save it, and goes back to the defaults. */
function saveCursor(
  painter: Painter,
  { mark, origin, charsets }: SavedCursor<Mark>,
  grid: Grid,
  rows: readonly Row[] | undefined,
  sequence: string,
): void {
  const { whole } = grid;
  const [column, row] = [Math.min(mark.column, whole.right), Math.min(mark.row, whole.bottom)];
  const wrapPending = mark.wrapPending && column === whole.right;
  // Some terminals save the row as it counts from the top margin, and some from the screen's top.
  const { top, bottom } = grid.margins;
  const region = origin && !wrapPending && top > 0 && top + row <= bottom ? setRegion(grid) : "";
  if (origin) painter.add(region + setMode(ORIGIN, true));
  place(painter, { ...mark, column, row, wrapPending }, grid, rows?.[row], whole);
  painter.use(mark.pen);
  painter.add(changeCharsets(ASCII_CHARSETS, charsets) + sequence);
  painter.add(changeCharsets(charsets, ASCII_CHARSETS) + (origin ? setMode(ORIGIN, false) : ""));
  if (region) painter.add(`${CSI}r`);
  painter.use(DEFAULT_PEN);
}

/** Moves the cursor. No sequence leaves a wrap pending: only writing the last column does. */
function place(painter: Painter, mark: Mark, grid: Grid, row: Row | undefined, within: Area): void {
  if (row && mark.wrapPending && mark.column < row.width && !(row.content(mark.column) & WIDE)) {
    const last = row.startOf(mark.column);
    approach(painter, grid, row, last, mark.row, within);
    painter.write(row, last, last + 1);
    painter.reset();
  } else painter.add(moveTo(mark.column - within.left, mark.row - within.top));
}

/** Moves the cursor onto a character, for writing it again. */
function approach(
  painter: Painter,
  grid: Grid,
  row: Row,
  x: number,
  y: number,
  within: Area,
): void {
  // A terminal may give an emoji another width than the model does. Going by the text instead of
  // the column number reaches the same character either way.
  const hasOddWidths = Array(x).keys().some((column) => {
    const content = row.content(column);
    return content & (WIDE | CLUSTER) || (content & CODE_POINT) > 0xffff;
  });
  const start = hasOddWidths && !grid.hasSideMargins ? 0 : x;
  painter.add(moveTo(start - within.left, y - within.top));
  painter.write(row, start, x);
}

function tabStops({ tabStops, columns }: Grid): string {
  const all = Array.from({ length: columns - 1 }, (_, i) => i + 1);
  if (all.every((column) => tabStops.has(column) === (column % TAB_WIDTH === 0))) return "";
  const stops = all.filter((column) => tabStops.has(column));
  return `${CSI}3g${stops.map((column) => `${CSI}${column + 1}G${ESC}H`).join("")}`;
}

function margins(grid: Grid): string {
  const { left, right } = grid.margins;
  return setRegion(grid) + (grid.modes.sideMargins ? setMode(SIDE_MARGINS, true) : "") +
    (grid.hasSideMargins ? `${CSI}${left + 1};${right + 1}s` : "");
}

function setRegion({ margins: { top, bottom }, whole }: Grid): string {
  return top > 0 || bottom < whole.bottom ? `${CSI}${top + 1};${bottom + 1}r` : "";
}
