/** One record as one line of canonical JSON (RFC 8785), within the limits of a line. */
import canonicalize from "canonicalize";
import { InvalidTranscriptError, type Limit, LIMITS, TranscriptLimitError } from "./limits.ts";

/** The most bytes that one UTF-16 unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;
/** From here up, JSON text has an exponent, so no reader takes the number for an exact integer. */
const EXPONENT_FROM = 1e21;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The RFC 8785 text of a JSON value. */
export function canonical(value: unknown): string {
  return canonicalize(value) as string;
}

/** How many UTF-16 units two strings have in common at their start. */
export function sharedPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The bytes of `record`, without a line feed. Members that are `undefined` are left out. */
export function encodeLine(record: unknown, line: number): Uint8Array {
  checkValues(record, line);
  const bytes = encoder.encode(canonical(record));
  if (bytes.length > LIMITS["line-bytes"]) throw new TranscriptLimitError(line, "line-bytes");
  return bytes;
}

/** The value that `bytes` hold, provided that {@link encodeLine} would write it just so. */
export function decodeLine(bytes: Uint8Array, line: number): unknown {
  const refuse = (rule: string) => new InvalidTranscriptError(line, rule);
  if (bytes.length > LIMITS["line-bytes"]) throw new TranscriptLimitError(line, "line-bytes");
  let text, value;
  try {
    text = decoder.decode(bytes);
  } catch {
    throw refuse("the text must be UTF-8");
  }
  if (text.startsWith("\uFEFF")) throw refuse("a byte order mark is not allowed");
  if (text.endsWith("\r")) {
    throw refuse("a line must end in LF, not CRLF (for git, mark transcripts as `-text`)");
  }
  if (text === "") throw refuse("a blank line is not allowed");
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse("a line must be one JSON object");
  }
  checkValues(value, line);
  const expected = canonical(value);
  if (text !== expected) {
    throw refuse(
      "a line must be canonical JSON, with keys sorted and unique, no spaces and shortest forms; " +
        `this one departs at column ${sharedPrefixLength(text, expected) + 1}`,
    );
  }
  return value;
}

/** Holds a record to the limits on its values, and to what canonical JSON can carry. */
function checkValues(record: unknown, line: number): void {
  const strings: string[] = [];
  let values = 0;
  const within = (limit: Limit, amount: number): void => {
    if (amount > LIMITS[limit]) throw new TranscriptLimitError(line, limit);
  };
  const visit = (value: unknown, depth: number): void => {
    within("values", ++values);
    if (typeof value === "string") {
      strings.push(value);
    } else if (Array.isArray(value)) {
      within("depth", depth);
      within("items", value.length);
      for (const item of value) visit(item, depth + 1);
    } else if (isPlainObject(value)) {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      within("depth", depth);
      within("items", keys.length);
      for (const key of keys) {
        strings.push(key);
        visit(value[key], depth + 1);
      }
    } else if (typeof value === "number") {
      if (!isPortable(value)) {
        throw new InvalidTranscriptError(line, "a number must be finite, an integer below 2^53");
      }
    } else if (typeof value !== "boolean" && value !== null) {
      throw new InvalidTranscriptError(line, "a value must be plain JSON");
    }
  };
  visit(record, 1);

  let units = 0;
  for (const text of strings) {
    within("string-bytes", text.length);
    within("record-string-bytes", units += text.length);
    if (!text.isWellFormed()) {
      throw new InvalidTranscriptError(line, "a string must not hold a lone surrogate");
    }
  }
  // Counting bytes means encoding. Nearly every record is too short for the count to matter.
  if (units * BYTES_PER_UNIT <= LIMITS["string-bytes"]) return;
  within("record-string-bytes", encoder.encode(strings.join("")).length);
  for (const text of strings) {
    if (text.length * BYTES_PER_UNIT <= LIMITS["string-bytes"]) continue;
    within("string-bytes", encoder.encode(text).length);
  }
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function isPortable(number: number): boolean {
  const size = Math.abs(number);
  return size <= Number.MAX_SAFE_INTEGER || (size >= EXPONENT_FROM && size !== Infinity);
}
