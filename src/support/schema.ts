/** Checks values against zod schemas, with errors that name the value, the fault and the fix. */
import * as z from "zod/mini";
import { UsageError } from "./errors.ts";
import { closest } from "./suggest.ts";

/** The way from the top of a value to one inside it: keys and zero-based indexes. */
export type JsonPath = readonly PropertyKey[];

/** An object with exactly one of the members of `T`. */
export type OneOf<T> = { [Key in keyof T]: Readonly<Pick<T, Key>> }[keyof T];

/** A schema for each member of `T`, which the compiler holds to that type. */
export type ShapeOf<T> = { [Key in keyof T]-?: z.ZodMiniType<Exclude<T[Key], undefined>> };

/** What people write for a key, where no slip of the finger explains it. */
const SYNONYMS: Readonly<Record<string, string | undefined>> = {
  cwd: "directory",
  directory: "cwd",
  environment: "env",
  history: "scrollback",
};

/** Builds a schema on first use, so that a short command pays only for those that it needs. */
export function lazily<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => built ??= build();
}

/**
 * Gives `value` as `schema` reads it. A message that the schema supplies follows the name of the
 * value, so it should read like "must be a list of words".
 *
 * @param fault Makes the error for the first fault, from its place and the words after its name.
 */
export function parseValue<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  fault: (path: JsonPath, message: string) => Error,
): z.output<Schema> {
  const result = z.safeParse(schema, value, { error: describeIssue });
  if (result.success) return result.data;
  // A misspelt key also leaves a key missing, and is the better thing to report.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  throw fault(path, issue.message);
}

/**
 * Checks what a caller has passed, which from untyped code can be anything.
 *
 * @param name What to call the argument as a whole, such as "The options".
 * @throws {UsageError}
 */
export function parseArgument<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  name: string,
): z.output<Schema> {
  return parseValue(
    schema,
    value,
    (path, message) =>
      new UsageError(`${path.length === 0 ? name : `${name}: ${quotePath(path)}`} ${message}`),
  );
}

/** The schema of a {@link OneOf}. */
export function oneOfSchema<T>(shape: ShapeOf<T>): z.ZodMiniType<OneOf<T>> {
  const error = `must have exactly one of ${Object.keys(shape).join(", ")}`;
  const hasOne = (value: object) => {
    const values = Object.values(value);
    return values.length === 1 && values[0] !== undefined;
  };
  return z.partial(z.strictObject(shape)).check(rule(error, hasOne)) as never;
}

/** A check whose failure has `error` as its message. */
export function rule<T>(error: string, holds: (value: T) => boolean): z.core.$ZodCheck<T> {
  return z.refine<T>(holds, { error });
}

export function callbackSchema<Args extends unknown[] = []>(): z.ZodMiniType<
  (...args: Args) => void
> {
  return z.custom((value) => typeof value === "function", "must be a function");
}

export function signalSchema(): z.ZodMiniType<AbortSignal> {
  return z.instanceof(AbortSignal, { error: "must be an AbortSignal" });
}

/** Unlike zod's numbers, it may be `Infinity`. */
export function timeoutSchema(): z.ZodMiniType<number> {
  return z.custom((ms) => typeof ms === "number" && ms >= 0, "must be a number of milliseconds");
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
      const [key] = issue.keys;
      const meant = known.find((each) => each === SYNONYMS[key]) ?? closest(key, known);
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
