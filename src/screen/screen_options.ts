import type { Size } from "../support/size.ts";
import type { HistoryBounds } from "./history/numbered_lines.ts";
import type { Query } from "./query.ts";

export interface ScreenOptions {
  readonly size: Size;
  /** How many lines of history to keep, however many rows each takes. */
  readonly scrollback: number;
  /** The most memory that they may take, past which the oldest go. 128 MiB by default. */
  readonly historyBytes?: number;
  /** Called from within `Screen.write` for each query in the output. */
  readonly onQuery?: (query: Query) => void;
}

export interface FrameOptions {
  readonly history?: boolean;
  /** An earlier value of `Screen.scrolled`: the history from then on is included. */
  readonly since?: number;
}

export interface RestoreOptions extends HistoryBounds {
  /** False gives the modes and the cursor on a blank screen. */
  readonly content?: boolean;
}
