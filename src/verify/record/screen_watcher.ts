import type { Screen } from "../../screen/screen.ts";

/** A row has to have stood this long for a check of it to hold on a replay. */
const STEADY_MS = 200;
/** A change this long after an input is taken for the app's own doing. */
const UNPROMPTED_MS = 400;
/** A row that changes this often with no input is animated. */
const ANIMATION_CHANGES = 3;

/** Times of day, dates, durations, rates, addresses, UUIDs and the frames of braille spinners. */
const VARYING = new RegExp(
  [
    /\d:\d\d\b/,
    /\b\d{4}[-/]\d\d?[-/]\d|\b\d\d?[./]\d\d?[./]\d{4}\b/,
    /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* +\d/,
    /\d ?([nµum]?s|(milli)?sec(ond)?s?|min(ute)?s?|hours?|days?)\b|\w\/s\b/,
    /\b0x[\da-f]{6}|\b[\da-f]{8}-[\da-f]{4}-/,
    /[\u2801-\u28ff]/,
  ].map(({ source }) => source).join("|"),
  "i",
);

/** The screen at one moment, with what is known of how its rows came to be. */
export interface ScreenView {
  readonly rows: readonly ViewRow[];
  /** The text before the cursor, if the cursor shows and nothing follows it. */
  readonly prompt: string;
  readonly columns: number;
  readonly cursorRow: number;
  readonly scrolled: number;
  readonly isAlternate: boolean;
}

export interface ViewRow {
  readonly text: string;
  /** How long after the last input it got its text. */
  readonly delayMs: number;
  /** Whether it has stood for long enough to be checked. */
  readonly isSteady: boolean;
  /** Whether another run is likely to show something else there. */
  readonly varies: boolean;
}

interface RowHistory {
  text: string;
  changedAt: number;
  /** Since the last input or scroll. */
  changes: number;
  longestGapMs: number;
}

/** Follows the rows of a screen, to tell the app's answers from its clocks and spinners. */
export class ScreenWatcher {
  #rows: RowHistory[] = [];
  /** The rows in which only digits have changed by themselves, each without its digits. */
  #counters = new Set<string>();
  #position = { prompt: "", columns: 0, cursorRow: 0, scrolled: 0, isAlternate: false };
  #inputAt: number;

  constructor(now: number) {
    this.#inputAt = now;
  }

  noteInput(now: number): void {
    this.#inputAt = now;
    for (const row of this.#rows) row.changes = row.longestGapMs = 0;
  }

  sample(screen: Screen, now: number): void {
    const { cursor, scrolled, modes } = screen;
    const hasScrolled = scrolled !== this.#position.scrolled;
    const lines = screen.lines();
    this.#rows = lines.map((text, index): RowHistory => {
      const old = this.#rows[index];
      if (old?.text === text) return old;
      if (!old || hasScrolled) return { text, changedAt: now, changes: 1, longestGapMs: 0 };
      if (now - this.#inputAt > UNPROMPTED_MS && shapeOf(text) === shapeOf(old.text)) {
        this.#counters.add(shapeOf(text));
      }
      const longestGapMs = old.changes && Math.max(old.longestGapMs, now - old.changedAt);
      return { text, changedAt: now, changes: old.changes + 1, longestGapMs };
    });
    const written = screen.cells(cursor.row).reduce(
      ({ column, end }, { text, width }) => ({
        column: column + width,
        end: text === " " ? end : column + width,
      }),
      { column: 0, end: 0 },
    );
    const prompt = cursor.visible && written.end <= cursor.column ? lines[cursor.row].trim() : "";
    this.#position = {
      prompt,
      columns: screen.size.columns,
      cursorRow: cursor.row,
      scrolled,
      isAlternate: modes.alternateScreen,
    };
  }

  view(now: number): ScreenView {
    const rows = this.#rows.map(({ text, changedAt, changes, longestGapMs }): ViewRow => {
      // An animation that has missed two of its turns is over.
      const isAnimated = changes >= ANIMATION_CHANGES && now - changedAt < 2 * longestGapMs;
      return {
        text,
        delayMs: changedAt - this.#inputAt,
        isSteady: now - changedAt >= STEADY_MS,
        varies: isAnimated || VARYING.test(text) || this.#counters.has(shapeOf(text)),
      };
    });
    return { rows, ...this.#position };
  }
}

function shapeOf(text: string): string {
  return text.replace(/ *\d+ */g, "0");
}
