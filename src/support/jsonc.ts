/** Reads the files that users write, with errors that name the file, the line, the key and the fix. */
import { parse } from "@std/jsonc";
import * as z from "zod/mini";
import { messageOf, UsageError } from "./errors.ts";
import { closest } from "./suggest.ts";

/** The way from the top of a file to one value: keys and zero-based indexes. */
export type JsonPath = readonly PropertyKey[];

/** Far deeper than any schema goes. */
const MAX_DEPTH = 32;

/**
 * Reads JSON with comments and trailing commas, and checks it against `schema`. A message that the
 * schema supplies follows the name of the value, so it should read like "must be a list of words".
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

  const result = z.safeParse(schema, value, { error: describeIssue });
  if (result.success) return result.data;
  // A misspelt key also leaves a key missing, and is the better thing to report.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  const offset = offsets.get(JSON.stringify(path)) ??
    offsets.get(JSON.stringify(path.slice(0, -1)));
  throw faultAt(offset, `${nameOf(path)} ${issue.message}`);
}

/** A schema that passes its value through `read`, whose {@link UsageError} becomes the message. */
export function readBy<Input extends z.ZodMiniType, Output>(
  input: Input,
  read: (value: z.output<Input>) => Output,
): z.ZodMiniType<Output, z.input<Input>> {
  const transform = z.transform((value: z.output<Input>, context): Output => {
    try {
      return read(value);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      context.issues.push({ code: "custom", input: value, message: `is wrong: ${error.message}` });
      return z.NEVER;
    }
  });
  return z.pipe(input, transform);
}

/** Such as `"steps[2].key"`, with the quotes. */
export function quotePath(path: JsonPath): string {
  const parts = path.map((part) => typeof part === "number" ? `[${part}]` : `.${String(part)}`);
  return path.length === 0 ? "the file" : JSON.stringify(parts.join("").replace(/^\./, ""));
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

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text in double quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type": {
      const type = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `is missing\nAdd it, as ${type}`;
      return `must be ${type}, not ${describeValue(issue.input)}`;
    }
    case "invalid_value":
      return `must be ${issue.values.map(describeValue).join(" or ")}, ` +
        `not ${describeValue(issue.input)}`;
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "string") return `must have at most ${issue.maximum} characters`;
      if (issue.origin === "array") return `must have at most ${issue.maximum} items`;
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}`;
    case "unrecognized_keys": {
      const known = Object.keys(issue.inst instanceof z.ZodMiniObject ? issue.inst.shape : {});
      const meant = closest(issue.keys[0], known);
      return "is not a known key\n" +
        (meant ? `Did you mean "${meant}"?` : `The keys here are ${known.join(", ")}`);
    }
    default:
      return `cannot be ${describeValue(issue.input)}`;
  }
}

function describeValue(value: unknown): string {
  if (typeof value === "object" && value !== null) {
    return Array.isArray(value) ? "a list" : "an object";
  }
  return typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : String(value);
}
