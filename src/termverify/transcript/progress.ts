/** The order of records: which may come next, given those so far. */
import { InvalidTranscriptError } from "./limits.ts";
import { canonical } from "./line.ts";
import {
  CONSTRAINTS,
  type Exit,
  isInput,
  type RunConfig,
  type TranscriptRecord,
} from "./record.ts";
import { faultInRecord } from "./record_shape.ts";

/** Each phase, and what may follow in it. */
const EXPECTED = {
  negotiating: "capability.result or run.failed",
  refused: "run.unsupported",
  busy: "diagnostic, observation, run.finished or run.failed",
  idle: "an input, run.finished or run.failed",
  stopping: "diagnostic, observation, run.finished or run.failed, after input.stop",
  over: "run.finished or run.failed, as the subject has exited or been stopped",
  ended: "the end of the transcript",
};

/** Where a run stands. A value never changes, so a refused record leaves nothing to undo. */
export interface Progress {
  readonly phase: keyof typeof EXPECTED;
  readonly count: number;
  readonly runId: string;
  readonly config: RunConfig;
  readonly time: number;
  /** How an observation saw the subject exit. */
  readonly exit?: Exit;
}

/**
 * Where the run stands after `value`, its next record.
 *
 * @throws {InvalidTranscriptError} If `value` is not a record, or cannot come here.
 */
export function advance(before: Progress | undefined, value: unknown): Progress {
  const count = (before?.count ?? 0) + 1;
  const demand = (holds: boolean, rule: string): void => {
    if (!holds) throw new InvalidTranscriptError(count, rule);
  };
  const fault = faultInRecord(value);
  if (fault) throw new InvalidTranscriptError(count, fault);
  const record = value as TranscriptRecord;
  demand(record.seq === count - 1, `seq must be ${count - 1}`);

  if (before === undefined) {
    demand(record.kind === "run.started", "the first record must be run.started");
    const { config } = (record as TranscriptRecord<"run.started">).payload;
    const time = config.clock.initial_ms;
    return { phase: "negotiating", count, runId: record.run_id, config, time };
  }
  demand(record.run_id === before.runId, "run_id must be the same as on line 1");
  const phase = phaseAfter(before.phase, record);
  if (phase === undefined) {
    throw new InvalidTranscriptError(
      count,
      `expected ${EXPECTED[before.phase]}, not ${record.kind}`,
    );
  }

  let { time, exit } = before;
  const { kind, payload } = record;
  if (kind === "input.clock_advanced") time += payload.delta_ms;
  if ("at_ms" in payload) demand(payload.at_ms === time, `payload.at_ms must be ${time}`);
  if (kind === "capability.result" || kind === "run.unsupported") {
    // Results follow line 1 directly, and run.unsupported repeats the last of them.
    const constraint = CONSTRAINTS[record.seq - (kind === "capability.result" ? 1 : 2)];
    demand(payload.constraint === constraint, `payload.constraint must be "${constraint}"`);
  }
  if (kind === "capability.result" && payload.status === "applied") {
    demand(
      canonical(payload.effective) === canonical(before.config[payload.constraint]),
      `payload.effective must equal config.${payload.constraint} on line 1`,
    );
  }
  if (kind === "observation" && payload.process?.state === "exited") exit = payload.process.exit;
  if (kind === "run.finished" && exit) {
    demand(
      payload.exit.kind === exit.kind && payload.exit.value === exit.value,
      "payload.exit must be the exit that the last observation saw",
    );
  }
  return { ...before, phase, count, time, exit };
}

/** @throws {InvalidTranscriptError} Unless the run has its outcome. */
export function demandEnded(progress: Progress | undefined): void {
  if (progress === undefined) throw new InvalidTranscriptError(1, "the transcript is empty");
  if (progress.phase === "ended") return;
  throw new InvalidTranscriptError(
    progress.count,
    "the last record must be run.finished, run.failed or run.unsupported",
  );
}

function phaseAfter(
  phase: Progress["phase"],
  record: TranscriptRecord,
): Progress["phase"] | undefined {
  const { kind, payload } = record;
  if (phase === "ended") return undefined;
  if (phase === "refused") return kind === "run.unsupported" ? "ended" : undefined;
  if (kind === "run.failed") return "ended";
  if (phase === "negotiating") {
    if (kind !== "capability.result") return undefined;
    if (payload.status === "unsupported") return "refused";
    return record.seq === CONSTRAINTS.length ? "busy" : "negotiating";
  }
  if (kind === "run.finished") return "ended";
  if (phase === "over") return undefined;
  if (phase === "idle") {
    return kind === "input.stop" ? "stopping" : isInput(record) ? "busy" : undefined;
  }
  if (kind === "diagnostic") return phase;
  if (kind !== "observation") return undefined;
  return phase === "stopping" || payload.process?.state === "exited" ? "over" : "idle";
}
