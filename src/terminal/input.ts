// What can be done to an app. The library, the wire and scenario files derive from these schemas.

import * as z from "zod/mini";
import { type Chord, isKey, parseKey } from "../keys/chord.ts";
import type { MouseReport } from "../keys/mouse.ts";
import { UsageError } from "../support/errors.ts";
import { lazily, type OneOf, oneOfSchema, readBy, rule, type ShapeOf } from "../support/schema.ts";
import type { Size } from "../support/size.ts";

/** The most text of one request, in UTF-16 code units. */
export const MAX_INPUT_LENGTH = 16 * 1024 * 1024;

interface KeyboardValues<Key> {
  /** Typed text, in which a line end presses Enter. */
  text: string;
  /** Text that arrives at once, in brackets if the app has asked for them. */
  paste: string;
  /** A key, as `"Control+s"` or `["Control", "s"]`. */
  key: Key;
}

/** One input from the keyboard, as a caller writes it. */
export type KeyboardInput = OneOf<KeyboardValues<string | Chord>>;
/** The same once it has been checked. */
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

export const keyboardInputSchema = lazily(() => oneOfSchema(keyboardShape()));

/** The text that `input` types or pastes. */
export function textOfInput(input: TerminalInput): string {
  return "text" in input ? input.text : "paste" in input ? input.paste : "";
}

export function lengthOfInputs(inputs: readonly TerminalInput[]): number {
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
