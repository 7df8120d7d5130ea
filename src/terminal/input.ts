// What can be done to an app. The library, the wire and scenario files derive from these schemas.

import * as z from "zod/mini";
import { type Chord, isKey, parseKey } from "../keys/chord.ts";
import type { CellPosition, MouseReport } from "../keys/mouse.ts";
import { UsageError } from "../support/errors.ts";
import { lazily, type OneOf, oneOfSchema, readBy, rule, type ShapeOf } from "../support/schema.ts";
import { MAX_SIDE, type Size } from "../support/size.ts";
import { CONDITIONS } from "./condition.ts";

/** The most text of one request, in UTF-16 code units. */
export const MAX_INPUT_LENGTH = 16 * 1024 * 1024;
const MAX_NOTCHES = 1000;

interface KeyboardValues<Key> {
  /** Typed text, in which a line end presses Enter. */
  text: string;
  /** Text that arrives at once, in brackets if the app has asked for them. */
  paste: string;
  /** A key, as `"Control+s"` or `["Control", "s"]`. */
  key: Key;
}

interface PointerValues {
  /** Clicks on the one place that shows this text, or on a cell. */
  click: string | CellPosition;
  /** Turns the wheel down this many notches, or up if negative. */
  scroll: number;
}

/** One use of the mouse in a session. */
export type Pointing = OneOf<PointerValues>;
/** One input from the keyboard, as a caller writes it. */
export type KeyboardInput = OneOf<KeyboardValues<string | Chord>>;
/** One input for a session, as a caller writes it. */
export type SessionInput = KeyboardInput | Pointing;
/** A keyboard input once it has been checked. */
export type Typed = OneOf<KeyboardValues<Chord>>;
/** One thing that a terminal does to its app. */
export type TerminalInput = Typed | { readonly resize: Size } | {
  readonly mouse: readonly MouseReport[];
};

/** Text that UTF-8 can carry. */
export function textSchema(): z.ZodMiniString<string> {
  return z.string().check(
    rule<string>("must not hold half of a surrogate pair", (text) => text.isWellFormed()),
  );
}

export function keyboardShape(): ShapeOf<KeyboardValues<Chord>> {
  return { text: textSchema(), paste: textSchema(), key: readBy(z.unknown(), readKey) };
}

export function pointerShape(): ShapeOf<PointerValues> {
  const index = z.int().check(z.gte(0), z.lt(MAX_SIDE));
  const click = z.union([
    CONDITIONS.text.schema(),
    z.strictObject({ column: index, row: index }),
  ], { error: `must be text that is not blank, or a column and a row from 0 to ${MAX_SIDE - 1}` });
  return { click, scroll: notchesSchema() };
}

export const sessionInputSchema = lazily(() =>
  oneOfSchema<KeyboardValues<Chord> & PointerValues>({ ...keyboardShape(), ...pointerShape() })
);

export function isTyped(input: Typed | Pointing): input is Typed {
  return !("click" in input || "scroll" in input);
}

/** Notches of the mouse wheel: down, or up if negative. */
export function notchesSchema(): z.ZodMiniType<number> {
  const notZero = rule<number>("must not be 0", (notches) => notches !== 0);
  return z.int().check(z.minimum(-MAX_NOTCHES), z.maximum(MAX_NOTCHES), notZero);
}

/** The text that `input` types or pastes. */
export function textOfInput(input: TerminalInput | Pointing): string {
  return "text" in input ? input.text : "paste" in input ? input.paste : "";
}

export function lengthOfInputs(inputs: readonly (TerminalInput | Pointing)[]): number {
  return inputs.reduce((sum, input) => sum + textOfInput(input).length, 0);
}

export function inputTooLong(): UsageError {
  return new UsageError(
    `The text is longer than the limit of ${MAX_INPUT_LENGTH} characters\n` +
      "Send it in parts, or have the app read it from a file",
  );
}

function readKey(key: unknown): Chord {
  if (typeof key === "string") return parseKey(key);
  if (isKey(key)) return key;
  throw new UsageError(
    `${JSON.stringify(key)} is not a key\nName one, as in "Control+s" or ["Control", "s"]`,
  );
}
