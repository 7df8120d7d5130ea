import type { Files } from "../../ports/files.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import { offScreen, type ScreenCopy } from "../../terminal/locate/screen_copy.ts";
import { maskedRows } from "../check/mask.ts";
import type { Judge } from "./judge.ts";
import type { SnapshotStep } from "./scenario.ts";
import {
  diffSnapshots,
  formatSnapshot,
  matchesSnapshot,
  parseSnapshot,
  redraw,
  type Snapshot,
  takeSnapshot,
} from "./snapshot.ts";
import { StepFailure } from "./step_failure.ts";
import { readText } from "./text_file.ts";

const MAX_SNAPSHOT_MIB = 64;
/**
 * How long the screen must be still before it is written down as right. A cursor that the app draws
 * itself blinks every 500 ms or more slowly, and one phase of that has to be enough.
 */
const UPDATE_STILL_MS = 400;

/** Checks snapshots, or takes them. Each method throws a {@link StepFailure} if its step fails. */
export class SnapshotSteps {
  #files: Files;
  #judge: Judge;
  /** By path. They wait for the end of the run, so that a crash does not become the snapshot. */
  #taken = new Map<string, string>();

  constructor(files: Files, judge: Judge) {
    this.#files = files;
    this.#judge = judge;
  }

  async check(step: SnapshotStep): Promise<void> {
    const { path, deadlineMs } = step;
    const expected = await this.#read(step);
    if (expected === undefined) {
      // The screen that is reported should be the one that would be written.
      await this.#judge.observe({ stateOf: () => "any", deadlineMs });
      throw new StepFailure(`There is no snapshot ${path}\nRun with --update to write it`);
    }
    const stateOf = (screen: ScreenCopy) => {
      const rows = pictureOf(screen, step)?.rows;
      return rows && matchesSnapshot(rows, expected) ? "matches" : undefined;
    };
    const { outcome, screen } = await this.#judge.observe({ stateOf, deadlineMs });
    if (outcome === "held") return;
    const actual = pictureOf(screen, step);
    const advice = actual ? "If the new screen is right, run with --update" : offScreen(screen);
    const unmet = this.#judge.unmet(`the screen in ${path}`, outcome === "timeout" && deadlineMs);
    const difference = actual && differenceOf(expected, actual);
    throw new StepFailure(`${unmet}\n${advice}`, { frame: screen.frame, ...difference });
  }

  async take(step: SnapshotStep, settleMs: number): Promise<void> {
    const { path, styles, deadlineMs } = step;
    // A file that already matches stays as its user saved it. One that cannot be read is replaced.
    const old = await this.#read(step).catch(() => undefined);
    const stillMs = Math.max(UPDATE_STILL_MS, settleMs);
    let hasDrawn = false;
    const stateOf = (screen: ScreenCopy) => {
      // A blank screen is that of an app that has yet to draw, until the deadline says otherwise.
      hasDrawn ||= screen.frame.rows.some((cells) => cells.length > 0);
      const rows = pictureOf(screen, step)?.rows;
      return rows && hasDrawn ? formatSnapshot(takeSnapshot(rows, styles)) : undefined;
    };
    const { outcome, screen } = await this.#judge.observe({
      stateOf,
      deadlineMs,
      settleMs: stillMs,
    });
    const rows = pictureOf(screen, step)?.rows;
    if (!rows) throw new StepFailure(offScreen(screen));
    if (outcome !== "held" && hasDrawn) {
      throw new StepFailure(
        `The screen was never still for ${stillMs} ms, so no snapshot was written\n` +
          'Put a "mask" on what keeps changing, or raise "deadlineMs"',
      );
    }
    if (old && matchesSnapshot(rows, old)) return;
    this.#taken.set(path, formatSnapshot(takeSnapshot(rows, styles)));
  }

  /** Writes those that were taken, and gives their paths. */
  async write(): Promise<string[]> {
    for (const [path, text] of this.#taken) await this.#files.replace(path, text);
    return [...this.#taken.keys()];
  }

  async #read({ path, styles }: SnapshotStep): Promise<Snapshot | undefined> {
    const text = this.#taken.get(path) ?? await readText(this.#files, path, MAX_SNAPSHOT_MIB);
    return text === undefined ? undefined : parseSnapshot(text, styles);
  }
}

/** What the step sees of a screen. Undefined if its rectangle is not on it. */
function pictureOf(screen: ScreenCopy, { rectangle, masks }: SnapshotStep): Frame | undefined {
  const part = screen.crop(rectangle);
  return part && { ...part.frame, rows: maskedRows(screen, part, masks) };
}

function differenceOf(expected: Snapshot, actual: Frame): StepFailure["evidence"] {
  const { cells, snapshot } = redraw(expected, actual.rows);
  const plain = (row: Cell[]) => row.map(({ text, width }) => ({ text, width }));
  const both = [cells, expected.styles ? actual.rows : actual.rows.map(plain)];
  const widthOf = (row: Cell[]) => row.reduce((sum, { width }) => sum + width, 0);
  // The snapshot may be of a larger screen.
  const size = {
    columns: cells.reduce((most, row) => Math.max(most, widthOf(row)), actual.size.columns),
    rows: Math.max(cells.length, actual.size.rows),
  };
  const [wanted, found] = both.map((rows): Frame => ({
    ...actual,
    size,
    cursor: { ...actual.cursor, visible: false },
    rows: Array.from({ length: size.rows }, (_, row) => rows[row] ?? []),
  }));
  return {
    diff: diffSnapshots(snapshot, takeSnapshot(actual.rows, expected.styles !== undefined)),
    snapshot: { expected: wanted, actual: found },
  };
}
