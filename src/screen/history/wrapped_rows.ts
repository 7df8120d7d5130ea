import type { Row } from "../grid/row.ts";
import { StatefulEmulator } from "../stateful_emulator.ts";
import type { Excerpt } from "./history.ts";

/** A row, and where its text ends if the next row continues it. */
export interface ShownRow {
  readonly row: Row;
  readonly runsOnFrom?: number;
}

/** Bounds the rows that wait to be taken. */
const SLICE_BYTES = 2048;

/** Lays history out as a terminal of some width would, by showing it on one of a single row. */
export function* wrappedRows(excerpts: readonly Excerpt[], columns: number): Generator<ShownRow> {
  if (excerpts.length === 0) return;
  const shown: ShownRow[] = [];
  using terminal = new StatefulEmulator({ columns, rows: 1 }, {
    retire(row, runsOn) {
      shown.push({ row: row.clone(), runsOnFrom: runsOn ? row.endBefore(undefined) : undefined });
    },
  });
  const { grid } = terminal;
  grid.scrollsInColor = false;
  const decoder = new TextDecoder();
  for (const { bytes } of excerpts) {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      terminal.parser.write(decoder.decode(bytes.subarray(at, at + SLICE_BYTES), { stream: true }));
      yield* shown.splice(0);
    }
  }
  if (grid.x > 0) yield { row: grid.rows[0], runsOnFrom: grid.x + Number(grid.wrapPending) };
}
