/** Whole transcripts to and from bytes. Both ways apply every rule of the format. */
import { concatBytes } from "../../support/bytes.ts";
import { InvalidTranscriptError, LIMITS, TranscriptLimitError } from "./limits.ts";
import { decodeLine, encodeLine } from "./line.ts";
import { advance, demandEnded, type Progress } from "./progress.ts";
import { isObject, type Transcript, type TranscriptRecord } from "./record.ts";

const LINE_FEED = 0x0a;

/**
 * Reads a `termverify.transcript/v1` file.
 *
 * @throws {InvalidTranscriptError} Naming a line that breaks a rule, and the rule.
 */
export function parseTranscript(bytes: Uint8Array): Transcript {
  const audit = new SequenceCheck();
  const records = splitLines(bytes).map((line, index) => {
    const value = decodeLine(line, index + 1);
    // The limits apply to the record as it would be written, so that it always can be.
    const written = addMissingChannel(value) ? encodeLine(value, index + 1) : line;
    return audit.add(value, written);
  });
  audit.finish();
  return records;
}

/**
 * Writes a `termverify.transcript/v1` file. It holds all that was typed and shown: see
 * `redactTranscript` for a form that is safe to keep.
 *
 * @throws {InvalidTranscriptError} Naming the first line that would break a rule, and the rule.
 */
export function serializeTranscript(records: Transcript): Uint8Array {
  if (records.length > LIMITS.records) throw tooManyRecords();
  const audit = new SequenceCheck();
  const lines = records.map((record, index) => {
    const line = encodeLine(record, index + 1);
    audit.add(record, line);
    return line;
  });
  audit.finish();
  return joinLines(lines);
}

export function joinLines(lines: readonly Uint8Array[]): Uint8Array {
  const end = Uint8Array.of(LINE_FEED);
  return concatBytes(lines.flatMap((line) => [line, end]));
}

/** Checks the file's own limits on the way, so that nothing of an oversized file is parsed. */
function splitLines(bytes: Uint8Array): Uint8Array[] {
  const allowed = bytes.subarray(0, LIMITS["file-bytes"]);
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length;) {
    if (lines.length === LIMITS.records) throw tooManyRecords();
    const end = allowed.indexOf(LINE_FEED, start);
    if (end < 0) {
      throw allowed.length < bytes.length
        ? new TranscriptLimitError(lines.length + 1, "file-bytes")
        : new InvalidTranscriptError(lines.length + 1, "the last line must end in a line feed");
    }
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}

function tooManyRecords(): Error {
  return new TranscriptLimitError(LIMITS.records + 1, "records");
}

/** Early writers knew one channel, `spawn-env`, and did not name it. */
function addMissingChannel(value: unknown): boolean {
  if (!isObject(value) || value.kind !== "capability.result" || !isObject(value.payload)) {
    return false;
  }
  const { delivery } = value.payload;
  if (!isObject(delivery) || "channel" in delivery) return false;
  Object.assign(delivery, { channel: "spawn-env" });
  return true;
}

/** The rules that span records. */
class SequenceCheck {
  #progress: Progress | undefined;
  #ids = new Set<string>();
  #bytes = 0;

  add(value: unknown, line: Uint8Array): TranscriptRecord {
    const { count } = this.#progress = advance(this.#progress, value);
    const record = value as TranscriptRecord;
    if (this.#ids.has(record.id)) throw new InvalidTranscriptError(count, "id must be unique");
    this.#ids.add(record.id);
    this.#bytes += line.length + 1;
    if (this.#bytes > LIMITS["file-bytes"]) throw new TranscriptLimitError(count, "file-bytes");
    return record;
  }

  finish(): void {
    demandEnded(this.#progress);
  }
}
