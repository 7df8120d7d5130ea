// What one step may hold, in a scenario file and in a call of the test API.

import * as z from "zod/mini";
import { parseKey } from "../../keys/chord.ts";
import { MOUSE_BUTTONS, MOUSE_MODIFIERS } from "../../keys/mouse.ts";
import { readBy } from "../../support/schema.ts";
import { notchesSchema } from "../../terminal/input.ts";
import {
  about,
  cursorSchema,
  deadlineSchema,
  keysIn,
  masksSchema,
  pathSchema,
  placeSchema,
  regexSchema,
  soughtSchema,
  styleSchema,
  targetSchema,
  typedSchema,
  WAIT_SHAPE,
  writtenSizeSchema,
} from "./value_schemas.ts";

const MAX_KEYS = 10_000;

const key = readBy(z.string(), parseKey);

const MOUSE = {
  click: about("Clicks on this text or cell.", targetSchema),
  doubleClick: about("Clicks twice on this text or cell.", targetSchema),
  hover: about("Moves the mouse to this text or cell.", targetSchema),
  drag: about('Drags from this text or cell to the one in "to".', targetSchema),
  scroll: about(
    'Turns the wheel down this many notches, or up if negative, at the place in "at".',
    notchesSchema(),
  ),
};

const INPUTS = {
  text: about("Types this text. For an unmodified app, \\n presses Enter.", typedSchema),
  paste: about("Pastes this text, in brackets if the app has asked for them.", typedSchema),
  key: about("Presses one key, such as Enter, ArrowUp or Control+s.", key),
  keys: about(
    "Presses each key in turn.",
    z.array(key).check(z.minLength(1), z.maxLength(MAX_KEYS)),
  ),
  resize: about("Resizes the terminal to COLUMNSxROWS.", writtenSizeSchema),
  ...MOUSE,
};

const TEXT_CHECKS = {
  expect: about("This text must show.", soughtSchema),
  expectRegex: about("A match of this RE2 pattern must show.", regexSchema),
  expectNot: about("This text must not show.", soughtSchema),
  expectNotRegex: about("No match of this RE2 pattern may show.", regexSchema),
};

const CHECKS = {
  ...TEXT_CHECKS,
  expectStyle: about('Every cell of the rectangle in "in" must have this style.', styleSchema),
  expectFile: about("This file or folder must be in the app's working directory.", pathSchema),
  expectNoFile: about("This file or folder must not be there.", pathSchema),
  cursor: about("The cursor must be so. Columns and rows count from 0.", cursorSchema),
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
    'The app must exit with this status. "interrupt" is that of an app that Ctrl+C ends.',
    z.union(
      [z.int().check(z.minimum(-(2 ** 31)), z.maximum(2 ** 32 - 1)), z.literal("interrupt")],
      {
        error: 'must be a status or "interrupt"',
      },
    ),
  ),
};

const ACTIONS = { ...INPUTS, ...CHECKS };

const OPTIONS = {
  in: about("Where to look, if not on the whole screen.", placeSchema),
  style: about("Only text in this style counts.", styleSchema),
  count: about("How many times the text must show.", z.int().check(z.minimum(1))),
  styles: about("Whether the snapshot holds colours and attributes too.", z.boolean()),
  mask: about("What the snapshot leaves out.", masksSchema),
  to: about("Where a drag ends.", targetSchema),
  at: about("Where the wheel is turned.", targetSchema),
  button: about("The mouse button. The default is left.", z.enum(MOUSE_BUTTONS)),
  modifiers: about("Keys held down meanwhile.", z.array(z.enum(MOUSE_MODIFIERS))),
};

/** The actions that each option goes with. */
const GOES_WITH: Record<keyof typeof OPTIONS, string[]> = {
  in: [...Object.keys(TEXT_CHECKS), "expectStyle", "snapshot"],
  style: Object.keys(TEXT_CHECKS),
  count: ["expect", "expectRegex"],
  styles: ["snapshot"],
  mask: ["snapshot"],
  to: ["drag"],
  at: ["scroll"],
  button: ["click", "doubleClick", "drag"],
  modifiers: Object.keys(MOUSE),
};
const NEEDS: Record<string, string | undefined> = { drag: "to", scroll: "at" };

function listed(keys: string[], conjunction: string): string {
  return keys.map((key) => `"${key}"`).join(", ").replace(/, (?!.*, )/, ` ${conjunction} `);
}

/** Why the keys of a step do not go together, if they do not. */
function faultInStep(step: { in?: unknown; style?: unknown }): string | undefined {
  const [actions, waits, options] = [ACTIONS, WAIT_SHAPE, OPTIONS].map((all) => keysIn(step, all));
  const [action] = actions;
  if (waits.length > 0 && keysIn(step, INPUTS).length === 0) {
    return `has "${waits[0]}" but no input\nPut it on an input, or use "expect", which also waits`;
  }
  if (!action) return `does nothing\nGive it ${listed(Object.keys(ACTIONS), "or")}`;
  if (actions.length > 1) return `has ${listed(actions, "and")}\nMake each a step of its own`;
  if (waits.length > 1) return `has ${listed(waits, "and")}\nKeep one of them`;
  for (const [option, owners] of Object.entries(GOES_WITH)) {
    if (!options.includes(option) || owners.includes(action)) continue;
    return `has "${option}" but no ${
      listed(owners, "or")
    }\nMove it to the step that it is meant for`;
  }
  if (NEEDS[action] && !options.includes(NEEDS[action])) {
    return `has "${action}" but no "${NEEDS[action]}"\nAdd it, as text or as a cell`;
  }
  const isOffScreen = typeof step.in === "string" || "file" in Object(step.in);
  if (isOffScreen && (step.style || !(action in TEXT_CHECKS))) {
    return `has "${step.style ? "style" : action}", which only a part of the screen has\n` +
      'Give "in" as a rectangle, such as { "rows": 0 }';
  }
}

/** Each key as a `required` clause of JSON Schema, which cannot see a refinement. */
function alternatives(keys: string[]): { required: string[] }[] {
  return keys.map((key) => ({ required: [key] }));
}

export const stepSchema = z.strictObject({
  ...INPUTS,
  ...WAIT_SHAPE,
  ...CHECKS,
  ...OPTIONS,
  deadlineMs: about("The deadline of this step alone.", deadlineSchema),
}).check(
  z.refine((each) => !faultInStep(each), { error: ({ input }) => faultInStep(input as object) }),
  z.meta({
    oneOf: alternatives(Object.keys(ACTIONS)),
    dependentRequired: { drag: ["to"], scroll: ["at"] },
    dependentSchemas: Object.fromEntries([
      ...Object.entries(GOES_WITH).map(([key, owners]) => [key, { anyOf: alternatives(owners) }]),
      ...Object.keys(WAIT_SHAPE).map((key) => [key, { anyOf: alternatives(Object.keys(INPUTS)) }]),
    ]),
  }),
);

export type StepFile = z.output<typeof stepSchema>;
