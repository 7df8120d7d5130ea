/** Reads the files that users write, with errors that name the file, the line, the key and the fix. */
import { parse } from "@std/jsonc";
import type * as z from "zod/mini";
import { messageOf, UsageError } from "./errors.ts";
import { type JsonPath, parseValue, quotePath } from "./schema.ts";

/** Far deeper than any schema goes. */
const MAX_DEPTH = 32;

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

  let value: unknown;
  try {
    value = parse(source);
  } catch (error) {
    const [, token, offset] = /token "(.*)" in JSONC at position (\d+)$/s.exec(messageOf(error)) ??
      [];
    throw faultAt(offset ? Number(offset) : undefined, describeSyntax(source, token));
  }

  const offsets = new Map<string, number>();
  for (const { path, offset } of valuesIn(source)) {
    if (path.length > MAX_DEPTH) throw faultAt(offset, `values nest over ${MAX_DEPTH} levels deep`);
    const id = JSON.stringify(path);
    // The parser would keep the last of the two and say nothing.
    if (offsets.has(id)) throw faultAt(offset, `${nameOf(path)} is given twice\nKeep one of them`);
    offsets.set(id, offset);
  }

  return parseValue(schema, value, (path, message) => {
    const offset = offsets.get(JSON.stringify(path)) ??
      offsets.get(JSON.stringify(path.slice(0, -1)));
    return faultAt(offset, `${nameOf(path)} ${message}`);
  });
}

/** Where each member and item starts, in text that is known to parse. */
function* valuesIn(source: string): Generator<{ path: JsonPath; offset: number }> {
  const tokens = /\/\/[^\r\n]*|\/\*.*?\*\/|"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:/]+/gs;
  const path: (string | number)[] = [];
  let previous = "";
  for (const { 0: token, index: offset } of source.matchAll(tokens)) {
    if (token.startsWith("/")) continue;
    if (token === "}" || token === "]") path.pop();
    else if (previous === "{" || previous === "[" || previous === ",") {
      const last = path.pop();
      path.push(typeof last === "number" ? last + 1 : JSON.parse(token));
      yield { path, offset };
    }
    if (token === "{" || token === "[") path.push(token === "[" ? -1 : "");
    previous = token;
  }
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
