/** Which terminal sizes a run may have, and how much output each leaves room for. */
import type { GeometryProbe } from "../../ports/geometry.ts";
import { messageOf } from "../../support/errors.ts";
import { formatSize, MAX_SIDE, sameSize, type Size } from "../../support/size.ts";
import { LIMITS } from "../transcript/limits.ts";
import type { JsonObject } from "../transcript/record.ts";
import { detail, Failure } from "./failure.ts";

export type SizeChange = "spawn" | "resize";

/**
 * ConPTY wraps a side to 16 signed bits without a word, and a resize to the largest side succeeds
 * but kills the app. Every binding is held to the same bounds, so that a run means the same on all.
 */
const LONGEST_SIDE = { spawn: 32_767, resize: 32_766 };

const BYTES_PER_CELL = 4;
/** An observation's keys, envelope and other small strings. */
const FIXED_RECORD_BYTES = 4096;

/** The most UTF-8 bytes of output that one recorded epoch may have, beside its frame. */
export function outputBudget({ columns, rows }: Size): number {
  const frame = BYTES_PER_CELL * columns * rows;
  return Math.min(
    LIMITS["string-bytes"],
    LIMITS["record-string-bytes"] - frame - FIXED_RECORD_BYTES,
  );
}

/** Throws the {@link Failure} of a size that is known not to work, with no need to try it. */
export function refuseSize(size: Size, change: SizeChange, recorded: boolean): void {
  const longest = LONGEST_SIDE[change];
  if (Math.max(size.columns, size.rows) > longest) {
    throw sizeFailure(size, change, `a side may be at most ${longest} cells`);
  }
  const cells = size.columns * size.rows;
  const overBudget = (reason: string, details: JsonObject) =>
    new Failure(`A ${formatSize(size)} screen is too large ${reason}\nUse a smaller size`, {
      budget: "geometry",
      ...details,
    });
  if (recorded && size.rows > LIMITS.items) {
    throw overBudget("to record", { "terminal-rows": size.rows });
  }
  if (recorded ? outputBudget(size) <= 0 : cells > MAX_SIDE ** 2) {
    throw overBudget(recorded ? "to record" : "to keep in memory", { "terminal-cells": cells });
  }
}

/** Rejects with a {@link Failure} unless `probe` finds that a terminal takes on `size`. */
export async function proveSize(
  probe: GeometryProbe,
  size: Size,
  change: SizeChange,
  signal: AbortSignal,
): Promise<void> {
  let adopted;
  try {
    adopted = await probe.measure(size, signal);
  } catch (cause) {
    throw sizeFailure(size, change, messageOf(cause));
  }
  if (sameSize(adopted, size)) return;
  throw sizeFailure(size, change, `it became ${formatSize(adopted)}`, {
    "adopted-columns": adopted.columns,
    "adopted-rows": adopted.rows,
  });
}

function sizeFailure(size: Size, change: SizeChange, reason: string, more = {}): Failure {
  return new Failure(`The terminal cannot be ${formatSize(size)}: ${reason}`, {
    "during": change,
    "terminal-columns": size.columns,
    "terminal-rows": size.rows,
    "reason": detail(reason),
    ...more,
  });
}
