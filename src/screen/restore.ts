import type { QuerySource } from "./answers.ts";
import { ASCII_CHARSETS, changeCharsets } from "./charsets.ts";
import type { Grid, Mark, Span } from "./grid.ts";
import type { SavedCursor, ScreenName } from "./mode_state.ts";
import { INSERT, ORIGIN } from "./mode_table.ts";
import { Painter } from "./painter.ts";
import { DEFAULT_PEN } from "./pen.ts";
import { CSI, ESC, moveTo, SAVE_CURSOR, setMode } from "./sequences.ts";

/** Everything that a restore reads. */
export interface Restorable extends QuerySource {
  readonly tabStops: readonly number[];
  /** A repeat sequence would now repeat the cell before the cursor. */
  readonly canRepeat: boolean;
  grid(screen: ScreenName): Grid;
}

const TAB_WIDTH = 8;

const NEVER_SAVED: SavedCursor<Mark> = {
  mark: { column: 0, row: 0, pen: DEFAULT_PEN },
  origin: false,
  charsets: ASCII_CHARSETS,
};

/**
 * The output that makes a blank terminal in its default state like the model, in pieces.
 *
 * The order matters. Cells are painted while every mode is still the default. Then comes all that
 * moves the cursor, then the cursor, and last the modes that would have disturbed the painting.
 *
 * @param history How many rows of history to write, or undefined for no cells at all.
 */
export function* restoreOutput(model: Restorable, history: number | undefined): Generator<string> {
  const { state, cursor, margins } = model;
  const painter = new Painter();
  const cells = (screen: ScreenName) => history === undefined ? undefined : model.grid(screen);
  const save = (screen: ScreenName, sequence: string) =>
    saveCursor(painter, state.saved[screen] ?? NEVER_SAVED, model, cells(screen), sequence);

  const alternateFlags = state.kitty.alternate.replay();
  if (alternateFlags && !state.alternate) {
    painter.add(setMode("?1049", true) + alternateFlags + setMode("?1049", false));
  }
  if (history !== undefined) yield* painter.paint(model.grid("main"), 0 - history);
  painter.add(state.kitty.main.replay());

  if (state.alternate === "?1049") save("main", setMode(state.alternate, true));
  else {
    if (state.saved.main) save("main", SAVE_CURSOR);
    if (state.alternate) painter.add(setMode(state.alternate, true));
  }
  if (state.alternate) {
    painter.add(alternateFlags + moveTo(0, 0));
    // Some terminals fill the new screen with the background of the pen that was just saved.
    if (state.saved.main?.mark.pen.attributes.bg) painter.add(`${CSI}J`);
    if (history !== undefined) yield* painter.paint(model.grid("alternate"), 0);
    if (state.saved.alternate) save("alternate", SAVE_CURSOR);
  }

  painter.add(tabStops(model));
  if (margins.top > 0 || margins.bottom < model.rows - 1) {
    painter.add(`${CSI}${margins.top + 1};${margins.bottom + 1}r`);
  }
  if (state.isOn(ORIGIN)) painter.add(setMode(ORIGIN, true));

  const top = state.isOn(ORIGIN) ? margins.top : 0;
  const grid = cells(state.screen);
  const settings = changeCharsets(ASCII_CHARSETS, state.charsets) + state.settings("replay");
  if (grid && model.canRepeat) {
    // The app may be about to repeat its last character, which works only straight after it.
    const last = approach(painter, grid, cursor, top);
    painter.use(cursor.pen);
    painter.add(settings + (state.isOn(INSERT) ? `${CSI}${last.columns}P` : "") + last.text);
  } else {
    if (!painter.isBlank || cursor.column > 0 || cursor.row > 0) {
      place(painter, cursor, model, grid, top);
    }
    painter.use(cursor.pen);
    painter.add(settings);
  }
  yield painter.take();
}

/** Takes on a saved cursor's state, has `sequence` save it, and goes back to the defaults. */
function saveCursor(
  painter: Painter,
  { mark, origin, charsets }: SavedCursor<Mark>,
  model: Restorable,
  grid: Grid | undefined,
  sequence: string,
): void {
  if (origin) painter.add(setMode(ORIGIN, true));
  place(painter, mark, model, grid, 0);
  painter.use(mark.pen);
  painter.add(changeCharsets(ASCII_CHARSETS, charsets) + sequence);
  painter.add(changeCharsets(charsets, ASCII_CHARSETS) + (origin ? setMode(ORIGIN, false) : ""));
  painter.use(DEFAULT_PEN);
}

/** Moves the cursor. No sequence leaves a wrap pending: only writing the last column does. */
function place(
  painter: Painter,
  mark: Mark,
  model: Restorable,
  grid: Grid | undefined,
  top: number,
) {
  if (grid && mark.column === model.columns) {
    painter.write([approach(painter, grid, mark, top)]);
    painter.reset();
  } else painter.add(moveTo(Math.min(mark.column, model.columns - 1), mark.row - top));
}

/** Moves the cursor onto the cell before the mark, and returns that cell for writing again. */
function approach(painter: Painter, grid: Grid, { column, row }: Mark, top: number): Span {
  const spans = grid.spans(row, column);
  const tail = spans[spans.length - 1];
  const last = tail.cluster ? tail : { ...tail, text: tail.text.slice(-1), columns: 1 };
  if (spans.some((span) => span.cluster && span !== last)) {
    // A terminal may give an emoji another width than the model does. Going by the text instead of
    // the column number reaches the same character either way.
    painter.add(moveTo(0, row - top));
    painter.write(grid.spans(row, column - last.columns));
  } else painter.add(moveTo(column - last.columns, row - top));
  return last;
}

function tabStops({ tabStops, columns }: Restorable): string {
  const isDefault = tabStops.length === Math.floor((columns - 1) / TAB_WIDTH) &&
    tabStops.every((column) => column % TAB_WIDTH === 0);
  return isDefault ? "" : `${CSI}3g${tabStops.map((at) => `${CSI}${at + 1}G${ESC}H`).join("")}`;
}
