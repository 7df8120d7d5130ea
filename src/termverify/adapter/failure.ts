import { DureError, messageOf } from "../../support/errors.ts";
import { TERMINAL_FAULTS, TerminalError } from "../../terminal/terminal_error.ts";
import { clip } from "../transcript/clip.ts";
import type { TranscriptLimitError } from "../transcript/limits.ts";
import type { JsonObject } from "../transcript/record.ts";

const MAX_DETAIL_BYTES = 4096;

/** Ends a run. It never reaches the caller: the adapter turns it into a `failed` outcome. */
export class Failure extends DureError {
  override name = "Failure";

  constructor(message: string, readonly details: JsonObject) {
    super(detail(message));
  }
}

/** Text from outside, made fit for a record. */
export function detail(text: string): string {
  return clip(text.toWellFormed(), MAX_DETAIL_BYTES);
}

const PHASES = {
  ...TERMINAL_FAULTS,
  normalizer: "The screen model could not be created",
  normalize: "The screen model could not follow the app",
  snapshot: "The screen could not be captured",
};

export type Phase = keyof typeof PHASES;

export function failureDuring(phase: Phase, cause: unknown, more: JsonObject = {}): Failure {
  const reason = detail(messageOf(cause));
  return new Failure(`${PHASES[phase]}: ${reason}`, { during: phase, reason, ...more });
}

/** Whatever has ended a run, as a failure to record. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof TerminalError) return failureDuring(error.during, error.cause);
  const message = error instanceof DureError
    ? error.message
    : `A callback threw: ${messageOf(error)}`;
  return new Failure(message, { during: "read" });
}

/** Runs `action`, and blames `phase` for whatever it throws. */
export function during<T>(phase: Phase, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw failureDuring(phase, cause);
  }
}

export function missingExitStatus(): Failure {
  return new Failure("The terminal closed, but the app has no exit status", {
    missing: "exit-record",
  });
}

export function overLimit({ limit, maximum, rule }: TranscriptLimitError): Failure {
  return new Failure(
    `This step does not fit in the transcript: ${rule}\nSplit the run, or do not record it`,
    { budget: "transcript", limit, maximum },
  );
}
