import { parseTranscript } from "../transcript/codec.ts";
import { type CompareOptions, compareRecords, type Verdict } from "../transcript/compare.ts";
import { InvalidTranscriptError } from "../transcript/limits.ts";
import { canonical } from "../transcript/line.ts";
import {
  type InputKind,
  isExtension,
  isInput,
  type RunConfig,
  type Subject,
  type Transcript,
  type TranscriptRecord,
} from "../transcript/record.ts";
import { isRedacted } from "../transcript/redact.ts";
import { describeSubject } from "./defaults.ts";
import { WAIT_CONDITION } from "./epoch_log.ts";
import { runScript, ScriptError, type ScriptInput } from "./script.ts";
import type { TerminalAdapter } from "./terminal_adapter.ts";

export interface ReplayOptions extends CompareOptions {
  /** The default is `replay`. */
  readonly runId?: string;
  /** What is run this time. The default is `describeSubject()`. */
  readonly subject?: Subject;
}

export type ReplayResult =
  /** The source's app never became ready, so there is nothing to repeat. */
  | { readonly ran: false; readonly reason: string }
  | {
    readonly ran: true;
    readonly transcript: Transcript;
    /** The source is on the left. */
    readonly verdict: Verdict;
    readonly sameSubject: boolean;
    readonly sourceInputs: number;
    readonly dispatchedInputs: number;
  };

/**
 * Gives a transcript's config and inputs to a new, recording adapter in marker mode, and compares
 * the two runs.
 *
 * @throws {ScriptError} If the source is invalid or cannot be repeated, or if the app is still
 * running after the last input.
 */
export async function replay(
  source: Uint8Array,
  adapter: TerminalAdapter,
  options?: ReplayOptions,
): Promise<ReplayResult> {
  return await replayRecords(parseSource(source), adapter, options);
}

/** {@link replay} for records that a reader has already checked. */
export async function replayRecords(
  records: Transcript,
  adapter: TerminalAdapter,
  { runId = "replay", subject = describeSubject(), frames }: ReplayOptions = {},
): Promise<ReplayResult> {
  const reason = whyNotRun(records);
  if (reason) return { ran: false, reason };
  if (isRedacted(records)) {
    throw new ScriptError(
      "replay-redacted",
      "The transcript is redacted, so its inputs are lost\nReplay one that was saved whole",
    );
  }
  demandMarkers(records);
  const inputs = records.filter(isInput).map(scriptInputOf);
  const started = (records[0] as TranscriptRecord<"run.started">).payload;
  const config: RunConfig = JSON.parse(
    JSON.stringify(started.config, (key, value) => isExtension(key) ? undefined : value),
  );
  const { dispatched } = await runScript(adapter, { runId, config, subject }, inputs)
    .catch((cause) => {
      if (!(cause instanceof ScriptError)) throw cause;
      throw new ScriptError(
        "replay-not-terminated",
        "The app was still running after the last input, where the recorded run had ended\n" +
          "Check that the command is the one that was recorded",
      );
    });
  return {
    ran: true,
    transcript: adapter.records,
    verdict: compareRecords(records, adapter.records, { frames }),
    sameSubject: canonical(subject) === canonical(started.subject),
    sourceInputs: inputs.length,
    dispatchedInputs: dispatched,
  };
}

function parseSource(source: Uint8Array): Transcript {
  try {
    return parseTranscript(source);
  } catch (cause) {
    if (!(cause instanceof InvalidTranscriptError)) throw cause;
    throw new ScriptError("invalid-source", `The transcript is not valid\n${cause.message}`, {
      cause,
    });
  }
}

function whyNotRun(records: Transcript): string | undefined {
  const { kind, payload } = records.at(-1)!;
  if (kind === "run.unsupported") return `its ${payload.constraint} constraint was refused`;
  const wasReady = records.some((record) =>
    record.kind === "observation" && record.payload.process?.state !== "exited"
  );
  if (kind === "run.failed" && !wasReady) return "it failed before the app was ready";
}

function demandMarkers(records: Transcript): void {
  const waited = records.find(({ kind, payload }) =>
    kind === "diagnostic" && payload.code === WAIT_CONDITION
  );
  if (!waited) return;
  throw new ScriptError(
    "replay-needs-markers",
    `Line ${waited.seq + 1}: this step ended on a wait condition, not on a readiness marker, ` +
      "so a replay could not tell where it ends\n" +
      "Run its scenario again, and compare the frames of the two transcripts",
  );
}

function scriptInputOf({ kind, payload, seq }: TranscriptRecord<InputKind>): ScriptInput {
  switch (kind) {
    case "input.text":
      return { text: payload.text };
    case "input.key":
      return { key: payload.keys };
    case "input.resize":
      return { resize: payload };
    case "input.clock_advanced":
      return { advanceMs: payload.delta_ms };
    case "input.stop":
      return { stop: true };
    default:
      throw new ScriptError(
        "replay-unsupported-input",
        `Line ${seq + 1}: ${kind} cannot be sent to a terminal app\n` +
          "Replay it with the adapter that recorded it",
      );
  }
}
