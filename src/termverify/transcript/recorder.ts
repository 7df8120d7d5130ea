import { joinLines } from "./codec.ts";
import { LIMITS, TranscriptLimitError } from "./limits.ts";
import { encodeLine } from "./line.ts";
import { advance, demandEnded, type Progress } from "./progress.ts";
import {
  type Entry,
  padIndex,
  type Payloads,
  PROTOCOL,
  type Transcript,
  type TranscriptRecord,
} from "./record.ts";

/** Kept back for the end of a run: a stop, its diagnostic, a last observation and the outcome. */
const CLOSING_RECORDS = 4;
/** Kept back for those records, besides their run id. It is not meant to hold a frame. */
const CLOSING_BYTES = 128 * 1024;

/**
 * Builds a transcript as a run goes on. Each record is checked and encoded when it is added, and a
 * call adds all of its records or none. So a run that the recorder has accepted always serialises.
 */
export class Recorder {
  #runId: string;
  #records: TranscriptRecord[] = [];
  #lines: Uint8Array[] = [];
  #bytes = 0;
  #progress: Progress | undefined;

  /** @throws {InvalidTranscriptError} If the id, config or subject breaks a rule of the format. */
  constructor(runId: string, started: Payloads["run.started"]) {
    this.#runId = runId;
    const overflow = this.append({ kind: "run.started", payload: started });
    if (overflow) throw overflow;
  }

  get records(): Transcript {
    return this.#records;
  }

  /**
   * Adds records, unless they would pass a limit or leave too little room to close the run.
   *
   * @returns The limit that stood in the way, if one did.
   * @throws {InvalidTranscriptError} If a record is malformed or out of order.
   */
  append(...entries: Entry[]): TranscriptLimitError | undefined {
    const bytes = CLOSING_BYTES + CLOSING_RECORDS * this.#runId.length;
    return this.#add(entries, { records: CLOSING_RECORDS, bytes });
  }

  /** Like {@link append}, for the records that end the run: they may use the room kept back. */
  appendClosing(...entries: Entry[]): TranscriptLimitError | undefined {
    return this.#add(entries, { records: 0, bytes: 0 });
  }

  /**
   * The transcript as a file.
   *
   * @throws {InvalidTranscriptError} If the run has no outcome yet.
   */
  serialize(): Uint8Array {
    demandEnded(this.#progress);
    return joinLines(this.#lines);
  }

  #add(
    entries: Entry[],
    keep: { records: number; bytes: number },
  ): TranscriptLimitError | undefined {
    const records: TranscriptRecord[] = [];
    const lines: Uint8Array[] = [];
    let bytes = this.#bytes;
    let progress = this.#progress;
    for (const entry of entries) {
      const seq = this.#records.length + records.length;
      const id = `record-${padIndex(seq)}`;
      const record = { ...entry, protocol: PROTOCOL, run_id: this.#runId, seq, id } as const;
      progress = advance(progress, record);
      if (seq + keep.records >= LIMITS.records) return new TranscriptLimitError(seq + 1, "records");
      try {
        lines.push(encodeLine(record, seq + 1));
      } catch (error) {
        if (error instanceof TranscriptLimitError) return error;
        throw error;
      }
      bytes += lines[records.length].length + 1;
      if (bytes + keep.bytes > LIMITS["file-bytes"]) {
        return new TranscriptLimitError(seq + 1, "file-bytes");
      }
      records.push(record);
    }
    this.#records.push(...records);
    this.#lines.push(...lines);
    this.#bytes = bytes;
    this.#progress = progress;
  }
}
