/** Transcripts on disk. */
import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";
import { parseTranscript, serializeTranscript } from "./codec.ts";
import { InvalidTranscriptError, LIMITS } from "./limits.ts";
import type { Transcript } from "./record.ts";
import { redactTranscript } from "./redact.ts";

/**
 * Reads and validates the transcript at `path`.
 *
 * @throws {UsageError} If it is missing or invalid, naming the file, the line and the rule.
 */
export async function loadTranscript(files: Files, path: string): Promise<Transcript> {
  const bytes = await files.read(path, LIMITS["file-bytes"]);
  if (bytes === undefined) {
    throw new UsageError(
      `There is no transcript ${path}\nRecord one with: dure verify SCENARIO --transcripts DIR`,
    );
  }
  try {
    return parseTranscript(bytes);
  } catch (cause) {
    if (!(cause instanceof InvalidTranscriptError)) throw cause;
    throw new UsageError(
      `${path}:${cause.line}: ${cause.rule}\n` +
        "A transcript must stay exactly as it was written: restore it, or record it again",
      { cause },
    );
  }
}

/**
 * Writes the redacted form of `records` to `path`, replacing any file there atomically.
 *
 * @throws {InvalidTranscriptError} If `records` is not valid. The file is then untouched.
 */
export async function saveRedacted(files: Files, path: string, records: Transcript): Promise<void> {
  await files.replace(path, serializeTranscript(redactTranscript(records)));
}
