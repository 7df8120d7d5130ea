/** The format's limits, all inclusive, and the errors for breaking them or any other rule. */
import { UsageError } from "../../support/errors.ts";

export const LIMITS = {
  "file-bytes": 32 * 1024 * 1024,
  "records": 10_000,
  /** Without the line feed. */
  "line-bytes": 4 * 1024 * 1024,
  /** The envelope is at depth 1. */
  "depth": 64,
  /** In one record. Arrays and objects count; keys do not. */
  "values": 100_000,
  /** All the strings and keys of one record together, in UTF-8. */
  "record-string-bytes": 2 * 1024 * 1024,
  "string-bytes": 1024 * 1024,
  /** In one array or object. */
  "items": 16_384,
} as const;

export type Limit = keyof typeof LIMITS;

const WORDING: Record<Limit, string> = {
  "file-bytes": "a transcript holds at most # bytes",
  "records": "a transcript holds at most # records",
  "line-bytes": "a line holds at most # bytes",
  "depth": "a record nests at most # levels deep",
  "values": "a record holds at most # values",
  "record-string-bytes": "the strings of a record hold at most # bytes together",
  "string-bytes": "a string holds at most # bytes",
  "items": "an array or object holds at most # items",
};

/** A transcript, or a record meant for one, breaks a rule of the format. */
export class InvalidTranscriptError extends UsageError {
  override name = "InvalidTranscriptError";

  /**
   * @param line Counted from 1.
   * @param rule What the format asks for, such as "payload.rows must be a positive integer".
   */
  constructor(readonly line: number, readonly rule: string) {
    super(`Line ${line}: ${rule}`);
  }
}

/** The rule that was broken is one of the {@link LIMITS}. */
export class TranscriptLimitError extends InvalidTranscriptError {
  override name = "TranscriptLimitError";
  readonly maximum: number;

  constructor(line: number, readonly limit: Limit) {
    super(
      line,
      WORDING[limit].replace("#", String(LIMITS[limit]).replace(/\B(?=(\d{3})+$)/g, ",")),
    );
    this.maximum = LIMITS[limit];
  }
}
