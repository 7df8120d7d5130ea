// Apart from the probe's parent, so that the probe's process does not load the engine.

import type { Size } from "../../support/size.ts";

export const SIDE_VALUES = 0x10000;

/** The status by which a probe child reports its size. Text would be garbled on a tiny screen. */
export function sizeAsStatus({ columns, rows }: Size): number {
  return columns * SIDE_VALUES + rows;
}
