/** What a scenario file may hold. The published JSON Schema is generated from this. */
import * as z from "zod/mini";
import { UsageError } from "../../support/errors.ts";
import { readBy, rule } from "../../support/schema.ts";
import { MAX_CONDITIONS } from "../../terminal/condition.ts";
import { isLocale, isSeed } from "../../termverify/transcript/record_shape.ts";
import { stepSchema } from "./step_schema.ts";
import {
  about,
  argumentSchema,
  deadlineSchema,
  forbiddenSchema,
  masksSchema,
  naturalSchema,
  pathSchema,
  WAIT_SHAPE,
  writtenSizeSchema,
} from "./value_schemas.ts";

export const DEFAULT_DEADLINE_MS = 10_000;
export const DEFAULT_SETTLE_MS = 100;
const MAX_SETTLE_MS = 60_000;
const MAX_STEPS = 10_000;
const MAX_SIZES = 64;

const READY = 'must be "marker", or one wait such as { "until": "Name:" }';
const ready = z.union([
  z.literal("marker"),
  z.strictObject(WAIT_SHAPE).check(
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
    readBy(
      z.union([z.string(), naturalSchema], { error: 'must be digits in quotes, as "7"' }),
      readSeed,
    ),
  ),
  clock: about(
    "The starting time in milliseconds, given as TERMVERIFY_CLOCK_INITIAL_MS. The default is 0.",
    naturalSchema,
  ),
  locale: about(
    "Given to the app as TERMVERIFY_LOCALE. The default is C.",
    z.string().check(rule('must be "C" or a language tag such as "en-US"', isLocale)),
  ),
  root: about(
    "The folder given to the app as TERMVERIFY_FS_ROOT. The default is the scenario's.",
    pathSchema,
  ),
});

const INSIDE = "must be a path inside the folder, with no drive and no ..";
const inside = pathSchema.check(
  rule(INSIDE, (path) => !/^[\\/]|:|(^|[\\/])\.\.([\\/]|$)/.test(path)),
);
const onlyInside = {
  error: ({ code }: { code: string }) => code === "invalid_key" ? INSIDE : undefined,
};

const temp = z.strictObject({
  copy: about(
    "What to copy into it first: a file, or all that a folder holds.",
    z.array(pathSchema),
  ),
  files: about(
    "The text of each file to write in it, by path.",
    z.record(inside, z.string(), onlyInside),
  ),
});

export const appCommandSchema = z.array(argumentSchema.check(z.minLength(1)), {
  error: 'must be a list of the program and its arguments, such as ["my-tui", "--demo"]',
}).check(z.minLength(1));

/** The settings that scenario files and the test API share. */
export const APP_SHAPE = {
  deadlineMs: about(
    `The longest that one step may take. The default is ${DEFAULT_DEADLINE_MS}.`,
    deadlineSchema,
  ),
  settleMs: about(
    `How long a check must go on holding. The default is ${DEFAULT_SETTLE_MS}.`,
    naturalSchema.check(z.maximum(MAX_SETTLE_MS)),
  ),
  cwd: about(
    "The app's working directory. The default is the temporary folder, or else the scenario's.",
    pathSchema,
  ),
  temp: about("Gives the app a fresh folder, which is removed afterwards.", temp),
  env: about(
    "Variables to set for the app, or with null to unset. Transcripts do not hold them.",
    z.record(z.string().check(z.regex(/^[^=\0]+$/)), z.nullable(argumentSchema), {
      error: ({ code }) => code === "invalid_key" ? "is not a name for a variable" : undefined,
    }),
  ),
  never: about(
    "Text that fails the scenario wherever and however briefly it shows.",
    z.array(forbiddenSchema).check(z.maxLength(MAX_CONDITIONS)),
  ),
  mask: about("What every snapshot leaves out.", masksSchema),
};

const settings = z.strictObject({
  command: about("The program and its arguments. No shell reads them.", appCommandSchema),
  size: about(
    "The terminal's COLUMNSxROWS, or a list of sizes to run at. The default is 80x24.",
    z.union([
      writtenSizeSchema,
      z.array(writtenSizeSchema).check(z.minLength(1), z.maxLength(MAX_SIZES)),
    ], {
      error: 'must be a size such as "80x24", with sides from 1 to 2000, or a list of sizes',
    }),
  ),
  ready: about(
    '"marker" for an app that prints readiness markers, or what shows that any other has started.',
    ready,
  ),
  ...APP_SHAPE,
  constraints: about("What a cooperative app is asked to keep to.", constraints),
  skip: about("Why the scenario is not run.", z.string().check(z.minLength(1))),
}).check(z.meta({ id: "settings" }));

export const scenarioSchema = z.strictObject({
  $schema: about("Where an editor finds this schema.", z.string()),
  extends: about("A file without steps, whose settings are the defaults of this one.", pathSchema),
  ...settings.shape,
  windows: about("Settings for Windows only.", settings),
  linux: about("Settings for Linux only.", settings),
  steps: about(
    "Inputs and checks, in order.",
    z.array(stepSchema).check(z.minLength(1), z.maxLength(MAX_STEPS)),
  ),
}).check(z.meta({ title: "dure scenario" }));

export type ScenarioFile = z.output<typeof scenarioSchema>;
export type ScenarioSettings = z.output<typeof settings>;
