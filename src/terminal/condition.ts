// What a wait can wait for. The library, the wire, flags and scenario files derive from this table.

import * as z from "zod/mini";
import {
  lazily,
  type OneOf,
  oneOfSchema,
  parseArgument,
  rule,
  type ShapeOf,
} from "../support/schema.ts";
import { KNOWN_ACTIVITIES } from "./activity.ts";
import { CONDITION_FLAGS, type ConditionFlag } from "./condition_flags.ts";

/** The longest text to wait for: several screens of it. */
export const MAX_SOUGHT_LENGTH = 65_536;
export const MAX_REGEX_LENGTH = 4096;
/** The most conditions of one wait. Each is looked for in all output. */
export const MAX_CONDITIONS = 64;

function sought(limit: number): z.ZodMiniType<string> {
  const notBlank = rule<string>("must not be blank", (text) => text.trim() !== "");
  return z.string().check(notBlank, z.maxLength(limit));
}

interface ConditionValues {
  /** This text shows. */
  text: string;
  /** A match of this RE2 pattern shows. `^` and `$` hold at the ends of each line. */
  regex: string;
  /** This text is not on the screen. */
  gone: string;
  /** No cell has changed, and nothing has scrolled, for this long. */
  idleMs: number;
  /** The shell is at its prompt, by the marks that it sends. */
  prompt: true;
  /** The app has reported this activity, or its shell's prompt marks show it. */
  activity: typeof KNOWN_ACTIVITIES[number];
  /** The app has ended. */
  exit: true;
}

/** What a wait waits for. */
export type Until = OneOf<ConditionValues>;
export type ConditionKind = keyof ConditionValues;

interface ConditionTraits<Value> extends ConditionFlag {
  schema(): z.ZodMiniType<Value>;
  /** Words that follow "waiting for". */
  describe(value: Value): string;
}

export const CONDITIONS: {
  readonly [Kind in ConditionKind]: ConditionTraits<ConditionValues[Kind]>;
} = {
  text: {
    ...CONDITION_FLAGS.text,
    schema: () => sought(MAX_SOUGHT_LENGTH),
    describe: (text) => `the text ${JSON.stringify(text)}`,
  },
  regex: {
    ...CONDITION_FLAGS.regex,
    schema: () => sought(MAX_REGEX_LENGTH),
    describe: (regex) => `a match of /${regex}/`,
  },
  gone: {
    ...CONDITION_FLAGS.gone,
    schema: () => sought(MAX_SOUGHT_LENGTH),
    describe: (text) => `the text ${JSON.stringify(text)} to go`,
  },
  idleMs: {
    ...CONDITION_FLAGS.idleMs,
    schema: () => z.number().check(z.gt(0)),
    describe: (ms) => `${ms / 1000} s of a still screen`,
  },
  prompt: {
    ...CONDITION_FLAGS.prompt,
    schema: () => z.literal(true),
    describe: () => "the shell's prompt",
  },
  activity: {
    ...CONDITION_FLAGS.activity,
    schema: () => z.enum(KNOWN_ACTIVITIES),
    describe: (activity) => `the activity "${activity}"`,
  },
  exit: {
    ...CONDITION_FLAGS.exit,
    schema: () => z.literal(true),
    describe: () => "the app to exit",
  },
};

export const CONDITION_KINDS = Object.keys(CONDITIONS) as ConditionKind[];

export const untilSchema = lazily(() => {
  const shape = Object.fromEntries(
    CONDITION_KINDS.map((kind) => [kind, CONDITIONS[kind].schema()]),
  );
  return oneOfSchema(shape as ShapeOf<ConditionValues>);
});

/** Conditions of which the first to hold ends a wait. */
export const untilListSchema = lazily(() =>
  z.array(untilSchema()).check(z.maxLength(MAX_CONDITIONS))
);

/**
 * Refuses a condition that is malformed, blank or too large. A regex's syntax is checked when it is
 * compiled.
 *
 * @throws {UsageError}
 */
export function parseUntil(until: unknown): Until {
  return parseArgument(untilSchema(), until, "The condition");
}

/** Words that follow "waiting for", such as `the text "DONE" or the app to exit`. */
export function describeUntil(until: Until | readonly Until[]): string {
  return [until].flat().map((each) => {
    const [[kind, value]] = Object.entries(each);
    return CONDITIONS[kind as ConditionKind].describe(value as never);
  }).join(" or ");
}
