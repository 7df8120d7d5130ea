// The arguments of the test API, and how they are written in a scenario.

import { regexOf } from "../../terminal/wait/pattern.ts";
import * as z from "zod/mini";
import { parseArgument } from "../../support/schema.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import type { WantedStyle } from "../check/style.ts";

/** Text as it stands, or a pattern. A pattern runs as RE2: no look-around or back-references. */
export type TextOrPattern = string | RegExp;

export interface CallOptions {
  /** The deadline of this call alone. */
  readonly deadlineMs?: number;
}

export interface InputOptions extends CallOptions {
  /** Waits for this to show, however briefly. Old text and the input's echo do not count. */
  readonly until?: TextOrPattern;
}

export interface TextOptions extends CallOptions {
  /** Only text in this style counts. */
  readonly style?: WantedStyle;
}

export interface SnapshotOptions extends CallOptions {
  /** Whether the snapshot holds colours and attributes too. */
  readonly styles?: boolean;
  /** What it leaves out: each match of a text or a pattern, or a rectangle of the screen. */
  readonly mask?: readonly (TextOrPattern | Rectangle)[];
}

/** `{ expect: TEXT }` for text, and `{ expectRegex: PATTERN }` for a pattern. */
export function soughtAs(key: string, sought: TextOrPattern): object {
  return sought instanceof RegExp
    ? { [`${key}Regex`]: regexOf(sought) }
    : { [key]: sought ?? null };
}

/** A list of masks or of forbidden texts. What is no list is left for the schema to refuse. */
export function withPatterns(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  return list.map((each) => each instanceof RegExp ? { regex: regexOf(each) } : each);
}

/** The schema of a step checks their values, and which of them go with which call. */
const optionsSchema = z.strictObject(Object.fromEntries(
  ["deadlineMs", "until", "style", "count", "styles", "mask", "button", "modifiers"]
    .map((key) => [key, z.optional(z.unknown())]),
));

/** `options` as keys of a step. */
export function stepOptions(options: InputOptions & SnapshotOptions = {}): object {
  parseArgument(optionsSchema, options, "The options");
  const { until, mask, ...rest } = options;
  return { ...rest, ...until !== undefined && soughtAs("until", until), mask: withPatterns(mask) };
}
