/** Whether two runs did the same, and where they did not. */
import { FORCED_EXIT_CODE } from "../../ports/pseudoconsole.ts";
import { UsageError } from "../../support/errors.ts";
import { parseTranscript } from "./codec.ts";
import { InvalidTranscriptError } from "./limits.ts";
import { canonical } from "./line.ts";
import {
  type Exit,
  isInput,
  isObject,
  type Kind,
  type Transcript,
  type TranscriptRecord,
} from "./record.ts";

/** One member on which two records disagree. */
export interface Difference {
  /** Such as `payload.frame.lines[3]`. */
  readonly path: string;
  /** The value as canonical JSON, or null if that side has no such member. */
  readonly left: string | null;
  readonly right: string | null;
}

/** A pair of records that disagree. */
export interface Divergence {
  /** The left record's, or the right one's if there is none on the left. */
  readonly seq: number;
  /** Null if that side has no record here; there are then no differences. */
  readonly leftKind: Kind | null;
  readonly rightKind: Kind | null;
  readonly differences: readonly Difference[];
}

export interface Verdict {
  readonly equivalent: boolean;
  readonly framesOnly: boolean;
  readonly leftCount: number;
  readonly rightCount: number;
  readonly divergences: readonly Divergence[];
}

export interface CompareOptions {
  /**
   * Compares only what a person at the terminal would notice: the inputs, each screen with its
   * cursor, and how the run ended. Raw output, diagnostics, messages, paths and the subject's
   * description are left out, as they can differ between two runs that look the same.
   */
  readonly frames?: boolean;
}

/** One side of a comparison is not a transcript. */
export class InvalidSideError extends UsageError {
  override name = "InvalidSideError";

  constructor(readonly side: "left" | "right", override readonly cause: InvalidTranscriptError) {
    super(`The ${side} transcript is not valid\n${cause.message}`);
  }
}

/**
 * Compares two transcript files, record by record. Everything counts but the run id.
 *
 * @throws {InvalidSideError} If either is not a valid transcript.
 */
export function compareTranscripts(
  left: Uint8Array,
  right: Uint8Array,
  options: CompareOptions = {},
): Verdict {
  return compareRecords(parseSide("left", left), parseSide("right", right), options);
}

/** {@link compareTranscripts} for records that a reader or recorder has already checked. */
export function compareRecords(
  left: Transcript,
  right: Transcript,
  { frames = false }: CompareOptions = {},
): Verdict {
  const view = frames ? visiblePart : wholeRecord;
  const [lefts, rights] = [left, right].map((records) => {
    const stopped = records.some(({ kind }) => kind === "input.stop");
    return records.map((record) => ({ ...record, seen: view(record, stopped) }))
      .filter(({ seen }) => seen);
  });
  const divergences: Divergence[] = [];
  for (let index = 0; index < Math.max(lefts.length, rights.length); index++) {
    const [a, b] = [lefts.at(index), rights.at(index)];
    const differences: Difference[] = [];
    if (a && b) {
      collect(a.seen, b.seen, "", differences);
      if (differences.length === 0) continue;
    }
    const { seq } = a ?? rights[index];
    divergences.push({ seq, leftKind: a?.kind ?? null, rightKind: b?.kind ?? null, differences });
  }
  return {
    equivalent: divergences.length === 0,
    framesOnly: frames,
    leftCount: left.length,
    rightCount: right.length,
    divergences,
  };
}

function parseSide(side: "left" | "right", bytes: Uint8Array): Transcript {
  try {
    return parseTranscript(bytes);
  } catch (error) {
    throw error instanceof InvalidTranscriptError ? new InvalidSideError(side, error) : error;
  }
}

function wholeRecord(record: TranscriptRecord): object {
  return { ...record, run_id: undefined };
}

function visiblePart(record: TranscriptRecord, stopped: boolean): object | undefined {
  const { kind, payload } = record;
  const exitOf = (exit: Exit) => stopped && isForced(exit) ? "stopped" : exit;
  if (isInput(record)) return { kind, payload };
  if (kind === "run.finished") return { kind, payload: { ...payload, exit: exitOf(payload.exit) } };
  if (kind === "observation") {
    const { frame, ui } = payload;
    const process = payload.process?.state === "exited"
      ? { ...payload.process, exit: exitOf(payload.process.exit) }
      : payload.process;
    // Some writers pad each line to the full width, which does not show.
    const lines = frame?.lines.map((line) => line.trimEnd());
    return { kind, payload: { frame: frame && { ...frame, lines }, ui, process } };
  }
  if (kind === "run.failed") return { kind, payload: { error: { code: payload.error.code } } };
  if (kind === "run.unsupported") return { kind, payload: { constraint: payload.constraint } };
}

/** Each platform has its own status for an app that was stopped, which says nothing of the app. */
function isForced({ value }: Exit): boolean {
  return value === FORCED_EXIT_CODE || value === "SIGKILL";
}

function collect(left: unknown, right: unknown, path: string, into: Difference[]): void {
  if (left === right) return;
  if (Array.isArray(left) && Array.isArray(right) && left.length === right.length) {
    for (let index = 0; index < left.length; index++) {
      if (left[index] !== right[index]) {
        collect(left[index], right[index], `${path}[${index}]`, into);
      }
    }
  } else if (isObject(left) && isObject(right)) {
    for (const key of [...new Set([...Object.keys(left), ...Object.keys(right)])].sort()) {
      const [a, b] = [left, right].map((side) => Object.hasOwn(side, key) ? side[key] : undefined);
      collect(a, b, path ? `${path}.${key}` : key, into);
    }
  } else {
    const [a, b] = [left, right].map((side) => side === undefined ? null : canonical(side));
    into.push({ path, left: a, right: b });
  }
}
