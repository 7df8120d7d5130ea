import { DureError, messageOf } from "../../support/errors.ts";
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

const STEPS = {
  "spawn": "The app could not be started",
  "write": "The input could not be written",
  "resize": "The terminal could not be resized",
  "read": "The app's output could not be read",
  "normalizer": "The screen model could not be created",
  "normalize": "The screen model could not follow the app",
  "snapshot": "The screen could not be captured",
  "exit-record": "The app's exit status could not be read",
  "close": "The terminal could not be closed",
};

export type Phase = keyof typeof STEPS;

export function failureDuring(step: Phase, cause: unknown, more: JsonObject = {}): Failure {
  const reason = detail(messageOf(cause));
  return new Failure(`${STEPS[step]}: ${reason}`, { during: step, reason, ...more });
}

/** Runs `action`, and blames `step` for whatever it throws. */
export function during<T>(step: Phase, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw failureDuring(step, cause);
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
