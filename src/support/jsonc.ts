/** Reads the files that users write, with errors that name the file, the line, the key and the fix. */
import { parse } from "@std/jsonc";
import type * as z from "zod/mini";
import { abridge } from "./abridge.ts";
import { messageOf, UsageError } from "./errors.ts";
import { valuesIn } from "./jsonc_outline.ts";
import { type JsonPath, parseValue, quotePath } from "./schema.ts";

/** Far deeper than any schema goes. */
const MAX_DEPTH = 32;
/** A schema reports on every wrong value, which for millions of them would take minutes. */
const MAX_VALUES = 200_000;
/** The most of a key that a message quotes. */
const MAX_KEY_LENGTH = 100;

/**
 * Reads JSON with comments and trailing commas, and checks it against `schema`.
 *
 * @param nameOf What to call the value at a path.
 * @throws {UsageError} For the first fault.
 */
export function parseJsonc<Schema extends z.ZodMiniType>(
  text: string,
  schema: Schema,
  fileName: string,
  nameOf: (path: JsonPath) => string = quotePath,
): z.output<Schema> {
  const source = text.replace(/^\uFEFF/, "");
  const faultAt = (offset: number | undefined, message: string) => {
    const line = offset === undefined ? "" : `:${source.slice(0, offset).split("\n").length}`;
    return new UsageError(`${fileName}${line}: ${message}`);
  };

  const name = (path: JsonPath) => nameOf(path.map(shortKey));

  // The limits come before the parser, which recurses.
  let count = 0;
  let repeated: UsageError | undefined;
  for (const { path, offset, isRepeated } of valuesIn(source)) {
    if (path.length > MAX_DEPTH) throw faultAt(offset, `values nest over ${MAX_DEPTH} levels deep`);
    if (++count > MAX_VALUES) {
      throw faultAt(offset, `the file has over ${MAX_VALUES} values\nSplit it up`);
    }
    if (isRepeated) repeated ??= faultAt(offset, `${name(path)} is given twice\nKeep one of them`);
  }

  let value: unknown;
  try {
    value = parse(source);
  } catch (error) {
    const [, token, offset] = /token "(.*)" in JSONC at position (\d+)$/s.exec(messageOf(error)) ??
      [];
    throw faultAt(offset ? Number(offset) : undefined, describeSyntax(source, token));
  }
  // The parser has kept the last of the two and said nothing.
  if (repeated) throw repeated;

  try {
    return parseValue(
      schema,
      value,
      (path, message) => faultAt(offsetOf(source, path), `${name(path)} ${message}`),
    );
  } catch (error) {
    // zod passes all the faults of a list as arguments, and over 100,000 of them fill the stack.
    if (!(error instanceof RangeError)) throw error;
    throw faultAt(undefined, "too many values are wrong to name one\nTry a part of the file");
  }
}

/** Where the value at `wanted` starts or, if it is missing, the nearest value around it. */
function offsetOf(source: string, wanted: JsonPath): number | undefined {
  let found: number | undefined;
  for (const { path, offset } of valuesIn(source)) {
    if (path.every((part, depth) => part === wanted[depth])) found = offset;
  }
  return found;
}

function shortKey(key: PropertyKey): PropertyKey {
  return typeof key === "string" ? abridge(key, MAX_KEY_LENGTH) : key;
}

function describeSyntax(source: string, token: string | undefined): string {
  if (source.includes("\0")) return "the file is not UTF-8 text\nSave it as UTF-8";
  if (source.trim() === "") return "the file is empty\nPut a JSON object in it";
  if (token === undefined) {
    return "the JSON never ends\nLook for a bracket, quote or comment that is not closed";
  }
  const fix = /^".*\\/.test(token)
    ? "Check for a comma missing before it, and write a backslash as \\\\ and Escape as \\u001b"
    : /^["{}[\],:]/.test(token)
    ? "Look for a comma, quote or bracket that is missing or extra just before it"
    : 'Put keys and text in straight double quotes ("), and write true, false and numbers as JSON';
  // deno-lint-ignore no-control-regex
  return `unexpected ${token.replace(/[\0-\x1f].*/s, "")}\n${fix}`;
}
