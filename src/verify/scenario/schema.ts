/** What a scenario file may hold. The published JSON Schema is generated from this. */
import * as z from "zod/mini";
import { parseKey } from "../../keys/chord.ts";
import { UsageError } from "../../support/errors.ts";
import { readBy, rule } from "../../support/schema.ts";
import { parseSize } from "../../support/size.ts";
import { CONDITION_KINDS, type ConditionKind, CONDITIONS } from "../../terminal/condition.ts";
import { textSchema } from "../../terminal/input.ts";
import { isLocale, isSeed } from "../../termverify/transcript/record_shape.ts";

export const DEFAULT_DEADLINE_MS = 10_000;
/** A day. */
const MAX_DEADLINE_MS = 86_400_000;
const MAX_STEPS = 10_000;

function about<Schema extends z.ZodMiniType>(description: string, schema: Schema) {
  return z.optional(schema).check(z.describe(description));
}

/** Each key of `shape` as a `required` clause of JSON Schema, which cannot see a refinement. */
function alternatives(shape: object): { required: string[] }[] {
  return Object.keys(shape).map((key) => ({ required: [key] }));
}

const typed = textSchema().check(z.minLength(1));
const noNul = rule<string>("must not hold a NUL character", (text) => !text.includes("\0"));
const word = typed.check(noNul);
const sought = CONDITIONS.text.schema();
const regex = CONDITIONS.regex.schema();
const natural = z.int().check(z.minimum(0));
const size = readBy(z.string(), parseSize);

const INPUTS = {
  text: about("Types this text. For an unmodified app, \\n presses Enter.", typed),
  paste: about("Pastes this text, in brackets if the app has asked for them.", typed),
  key: about("Presses one key, such as Enter, ArrowUp or Control+s.", readBy(z.string(), parseKey)),
  resize: about("Resizes the terminal to COLUMNSxROWS.", size),
};

/** Each condition that a step can wait for, by its key: its flag in camel case. */
export const WAIT_KINDS: ReadonlyMap<string, ConditionKind> = new Map(
  CONDITION_KINDS.filter((kind) => kind !== "exit").map((kind) => [
    CONDITIONS[kind].flag.replace(/-(.)/g, (_, initial) => initial.toUpperCase()),
    kind,
  ]),
);

const WAITS: Record<`until${string}`, z.ZodMiniOptional> = Object.fromEntries(
  WAIT_KINDS.entries().map(([key, kind]) => {
    const { help, schema } = CONDITIONS[kind];
    return [key, about(`Waits until ${help}.`, schema())];
  }),
);

const CHECKS = {
  expect: about("The screen must show this text.", sought),
  expectRegex: about("The screen must match this RE2 pattern.", regex),
  expectNot: about("The screen must not show this text.", sought),
  cursor: about(
    "The cursor must be so. Columns and rows count from 0.",
    z.strictObject({
      column: z.optional(natural),
      row: z.optional(natural),
      visible: z.optional(z.boolean()),
    }).check(
      rule<object>('needs "column", "row" or "visible"', (each) => Object.keys(each).length > 0),
    ),
  ),
  snapshot: about(
    "The screen must equal the file SCENARIO.NAME.snap beside the scenario.",
    z.string().check(
      // No dots: the name is part of a file name, and must not reach into another scenario's.
      // deno-lint-ignore no-control-regex
      z.regex(/^[^\x00-\x1f"*./:<>?\\|]+$/, {
        error: 'needs a name with none of . " * / : < > ? \\ |',
      }),
      z.maxLength(100),
    ),
  ),
  exit: about(
    "The app must exit with this status.",
    z.int().check(z.minimum(-(2 ** 31)), z.maximum(2 ** 32 - 1)),
  ),
};

function keysIn(value: object, shape: object): string[] {
  return Object.keys(value).filter((key) => Object.hasOwn(shape, key));
}

function listed(keys: string[], conjunction: string): string {
  return keys.map((key) => `"${key}"`).join(", ").replace(/, (?!.*, )/, ` ${conjunction} `);
}

/** Why the keys of a step do not go together, if they do not. */
function faultInStep(step: object): string | undefined {
  const all = { ...INPUTS, ...CHECKS };
  const [actions, waits] = [keysIn(step, all), keysIn(step, WAITS)];
  if (waits.length > 0 && keysIn(step, INPUTS).length === 0) {
    return `has "${waits[0]}" but no input\nPut it on an input, or use "expect", which also waits`;
  }
  if (actions.length === 0) return `does nothing\nGive it ${listed(Object.keys(all), "or")}`;
  if (actions.length > 1) return `has ${listed(actions, "and")}\nMake each a step of its own`;
  if (waits.length > 1) return `has ${listed(waits, "and")}\nKeep one of them`;
  if ("styles" in step && actions[0] !== "snapshot") {
    return 'has "styles" but no "snapshot"\nMove it to the snapshot that it is meant for';
  }
}

const step = z.strictObject({
  ...INPUTS,
  ...WAITS,
  ...CHECKS,
  styles: about("Whether the snapshot holds colours and attributes too.", z.boolean()),
}).check(
  z.refine((each) => !faultInStep(each), { error: ({ input }) => faultInStep(input as object) }),
  z.meta({
    oneOf: alternatives({ ...INPUTS, ...CHECKS }),
    dependentRequired: { styles: ["snapshot"] },
    dependentSchemas: Object.fromEntries(
      Object.keys(WAITS).map((key) => [key, { anyOf: alternatives(INPUTS), maxProperties: 2 }]),
    ),
  }),
);

const READY = 'must be "marker", or one wait such as { "until": "Name:" }';
const ready = z.union([
  z.literal("marker"),
  z.strictObject(WAITS).check(
    rule<object>(READY, (waits) => Object.keys(waits).length === 1),
    z.meta({ minProperties: 1, maxProperties: 1 }),
  ),
], { error: READY });

function readSeed(seed: string | number): string {
  if (isSeed(String(seed))) return String(seed);
  throw new UsageError(`${JSON.stringify(seed)} is not a seed\nGive a whole number below 2^64`);
}

const constraints = z.strictObject({
  seed: about(
    "Given to the app as TERMVERIFY_SEED. The default is 0.",
    readBy(z.union([z.string(), natural], { error: 'must be digits in quotes, as "7"' }), readSeed),
  ),
  clock: about(
    "The starting time in milliseconds, given as TERMVERIFY_CLOCK_INITIAL_MS. The default is 0.",
    natural,
  ),
  locale: about(
    "Given to the app as TERMVERIFY_LOCALE. The default is C.",
    z.string().check(rule('must be "C" or a language tag such as "en-US"', isLocale)),
  ),
  root: about(
    "The folder given to the app as TERMVERIFY_FS_ROOT. The default is the scenario's.",
    word,
  ),
});

export const scenarioSchema = z.strictObject({
  $schema: about("Where an editor finds this schema.", z.string()),
  command: z.array(word, {
    error: 'must be a list of the program and its arguments, such as ["my-tui", "--demo"]',
  }).check(z.minLength(1), z.describe("The program and its arguments. No shell reads them.")),
  size: about("The terminal's COLUMNSxROWS. The default is 80x24.", size),
  ready: about(
    '"marker" for an app that prints readiness markers, or what shows that any other has started.',
    ready,
  ),
  deadlineMs: about(
    `The longest that one step may take. The default is ${DEFAULT_DEADLINE_MS}.`,
    z.int().check(z.minimum(1), z.maximum(MAX_DEADLINE_MS)),
  ),
  cwd: about("The app's working directory. The default is the scenario's folder.", word),
  env: about(
    "Variables to set for the app. Transcripts do not hold them.",
    z.record(z.string().check(z.regex(/^[^=\0]+$/)), z.string().check(noNul), {
      error: ({ code }) => code === "invalid_key" ? "is not a name for a variable" : undefined,
    }),
  ),
  constraints: about("What a cooperative app is asked to keep to.", constraints),
  steps: z.array(step).check(
    z.minLength(1),
    z.maxLength(MAX_STEPS),
    z.describe("Inputs and checks, in order."),
  ),
}).check(z.meta({ title: "dure scenario" }));

export type ScenarioFile = z.output<typeof scenarioSchema>;
export type StepFile = ScenarioFile["steps"][number];
