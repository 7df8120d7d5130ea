// The values that steps and settings are made of.

import * as z from "zod/mini";
import { UsageError } from "../../support/errors.ts";
import { readBy, rule } from "../../support/schema.ts";
import { MAX_SIDE, parseSize } from "../../support/size.ts";
import { CONDITION_KINDS, type ConditionKind, CONDITIONS } from "../../terminal/condition.ts";
import { textSchema } from "../../terminal/input.ts";
import { ATTRIBUTE_NAMES, COLOR_NAMES, type WantedStyle } from "../check/style.ts";

/** A day. */
const MAX_DEADLINE_MS = 86_400_000;
const MAX_MASKS = 64;

/** What JSON makes of `C:\temp` and `.\tests`. */
const MANGLED_PATH = /(?:^|[\s"'=(])(?:[A-Za-z]:|\.\.?)[\b\f\n\r\t]\S/;
/** The same in text to type, where a line may well end in `git add .` or `for x in y:`. */
const MANGLED_TYPED_PATH = /(?:^|[\s"'=(])(?:[A-Z]:[\b\f\n\r\t]|\.\.?[\b\f\t])\w/;

export function about<Schema extends z.ZodMiniType>(description: string, schema: Schema) {
  return z.optional(schema).check(z.describe(description));
}

/** The keys of `value` that `shape` has too, and that are not undefined. */
export function keysIn(value: object, shape: object): string[] {
  return Object.entries(value).filter(([key, each]) =>
    each !== undefined && Object.hasOwn(shape, key)
  )
    .map(([key]) => key);
}

function isGiven(value: object): boolean {
  return keysIn(value, value).length > 0;
}

function noMangledPath(pattern: RegExp): z.core.$ZodCheck<string> {
  return rule(
    "has a control character after a drive or a dot\n" +
      "In a path, write each backslash twice, as in C:\\\\temp\\\\new, or use /",
    (text) => !pattern.test(text),
  );
}

const noNul = rule<string>("must not hold a NUL character", (text) => !text.includes("\0"));

export const typedSchema = textSchema().check(z.minLength(1), noMangledPath(MANGLED_TYPED_PATH));
/** An argument of a command, or the value of a variable. */
export const argumentSchema = textSchema().check(noNul, noMangledPath(MANGLED_TYPED_PATH));
export const pathSchema = textSchema().check(z.minLength(1), noNul, noMangledPath(MANGLED_PATH));
export const soughtSchema = CONDITIONS.text.schema().check(noMangledPath(MANGLED_PATH));
export const regexSchema = CONDITIONS.regex.schema().check(noMangledPath(MANGLED_PATH));
export const naturalSchema = z.int().check(z.minimum(0));
export const writtenSizeSchema = readBy(z.string(), parseSize);
export const deadlineSchema = z.int().check(z.minimum(1), z.maximum(MAX_DEADLINE_MS));

/** Each condition that a step can wait for, by its key: its flag in camel case. */
export const WAIT_KINDS: ReadonlyMap<string, ConditionKind> = new Map(
  CONDITION_KINDS.filter((kind) => !["exit", "prompt", "activity"].includes(kind)).map((kind) => [
    CONDITIONS[kind].flag.replace(/-(.)/g, (_, initial) => initial.toUpperCase()),
    kind,
  ]),
);

export const WAIT_SHAPE: Record<`until${string}`, z.ZodMiniOptional> = Object.fromEntries(
  WAIT_KINDS.entries().map(([key, kind]) => {
    const { help, schema } = CONDITIONS[kind];
    const own = { text: soughtSchema, gone: soughtSchema, regex: regexSchema }[kind as string];
    return [key, about(`Waits until ${help}.`, own ?? schema())];
  }),
);

const index = z.int().check(z.minimum(-MAX_SIDE), z.maximum(MAX_SIDE));
const extent = z.union([
  index,
  z.tuple([index, index]).check(
    rule(
      "must not end before it starts",
      ([first, last]) => first <= last || last < 0 !== first < 0,
    ),
  ),
], { error: "must be a number, or the first and the last as in [0, 9]" });

export const rectangleSchema = z.strictObject({
  rows: about("One row, or the first and the last. They count from 0, and -1 is the last.", extent),
  columns: about("One column, or the first and the last.", extent),
}).check(rule('needs "rows" or "columns"', isGiven), z.meta({ id: "rectangle" }));

export const placeSchema = z.union(
  [rectangleSchema, z.enum(["history", "title"]), z.strictObject({ file: pathSchema })],
  {
    error: 'must be "history", "title", { "file": PATH }, or a rectangle such as ' +
      '{ "rows": 0, "columns": [0, 9] }',
  },
);

const patternSchema = z.strictObject({ regex: regexSchema });

export const forbiddenSchema = z.union([soughtSchema, patternSchema], {
  error: 'must be text, or { "regex": PATTERN }',
});

export const masksSchema = z.array(z.union([soughtSchema, patternSchema, rectangleSchema], {
  error: 'must be text, { "regex": PATTERN }, or a rectangle such as { "rows": -1 }',
})).check(z.maxLength(MAX_MASKS));

export const targetSchema = z.union([
  soughtSchema,
  z.strictObject({ column: naturalSchema, row: naturalSchema }),
  ...[{ text: soughtSchema }, { regex: regexSchema }].map((sought) =>
    z.strictObject({
      ...sought as { text: typeof soughtSchema },
      nth: about("Which match: 0 is the first, and -1 the last.", z.int()),
      in: about("The part of the screen to look in.", rectangleSchema),
    })
  ),
], {
  error: 'must be text, { "column": 0, "row": 0 }, or "text" or "regex" with any of "nth" and "in"',
}).check(z.meta({ id: "target" }));

function readColor(color: string | number): string | number {
  const isColor = typeof color === "number"
    ? color === (color & 255)
    : [...COLOR_NAMES, "default"].includes(color) || /^#[\da-f]{6}$/i.test(color);
  if (isColor) return color;
  throw new UsageError(
    `${JSON.stringify(color)} is not a colour\n` +
      'Give a name such as "red" or "bright-red", 0 to 255, "#rrggbb" or "default"',
  );
}

const color = readBy(z.union([z.string(), z.number()]), readColor);

export const styleSchema = z.strictObject({
  fg: about("The colour of the text.", color),
  bg: about("The colour behind it.", color),
  link: about("The target of a hyperlink.", z.string()),
  ...Object.fromEntries(ATTRIBUTE_NAMES.map((name) => [name, z.optional(z.boolean())])),
}).check(
  rule('needs something to check, such as "fg"', isGiven),
  z.meta({ id: "style" }),
) as z.ZodMiniType<WantedStyle>;

export const cursorSchema = z.strictObject({
  column: z.optional(naturalSchema),
  row: z.optional(naturalSchema),
  visible: z.optional(z.boolean()),
  shape: z.optional(z.enum(["block", "underline", "bar"])),
}).check(rule('needs "column", "row", "visible" or "shape"', isGiven));
