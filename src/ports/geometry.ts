import type { Size } from "../support/size.ts";

/** Finds out what size a terminal really has when it is asked for one. */
export interface GeometryProbe {
  /** @param signal Aborted when the caller no longer wants the answer. */
  measure(size: Size, signal: AbortSignal): Promise<Size>;
}
