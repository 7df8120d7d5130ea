// The adapter's inputs, their records, and their bytes for a cooperative app.

import * as z from "zod/mini";
import { type Chord, formatKey, isChord, keystrokeOf } from "../../keys/chord.ts";
import { encodeKey, encodePaste, encodeText } from "../../keys/encode.ts";
import { encodeFixed } from "../../keys/fixed_encoding.ts";
import { encodeMouse } from "../../keys/mouse.ts";
import type { Modes } from "../../screen/frame.ts";
import { UsageError } from "../../support/errors.ts";
import { lazily, oneOfSchema, parseArgument } from "../../support/schema.ts";
import type { Size } from "../../support/size.ts";
import {
  type KeyboardInput,
  keyboardShape,
  type TerminalInput,
  type Typed,
} from "../../terminal/input.ts";
import type { Entry, InputKind } from "../transcript/record.ts";
import { Failure } from "./failure.ts";

/** Moves the run's manual time on. Nothing reaches the app. */
type ClockAdvance = { readonly advanceMs: number };

/** One thing done to the app. */
export type Input = KeyboardInput | { readonly resize: Size } | ClockAdvance;

export interface InputContext {
  /** The run's manual time. */
  readonly time: number;
  readonly modes: Modes;
  /** Whether text goes out unchanged and keys as their fixed bytes, whatever the modes. */
  readonly fixed: boolean;
}

const inputSchema = lazily(() => {
  const positive = z.int().check(z.gte(1));
  // A size that is too large is no mistake of the caller's here, but a recorded failure.
  const resize = z.object({ columns: positive, rows: positive });
  return oneOfSchema({ ...keyboardShape(), resize, advanceMs: positive }) as z.ZodMiniType<
    TerminalInput | ClockAdvance
  >;
});

/** @throws {UsageError} If `input` is not an {@link Input}. */
export function parseInput(input: Input): TerminalInput | ClockAdvance {
  return parseArgument(inputSchema(), input, "The input");
}

/** @throws {UsageError} If the manual time would overflow. */
export function entryOf(
  input: TerminalInput | ClockAdvance,
  { time, modes, fixed }: InputContext,
): Entry<InputKind> {
  if ("resize" in input) return { kind: "input.resize", payload: { at_ms: time, ...input.resize } };
  if ("mouse" in input) {
    return textEntry(new TextDecoder().decode(encodeMouse(input.mouse, modes)), time);
  }
  if ("paste" in input) return textEntry(encodePaste(input.paste, modes), time);
  if ("text" in input) return textEntry(fixed ? input.text : encodeText(input.text, modes), time);
  if ("advanceMs" in input) {
    const at_ms = checkPositive("time after the advance", time + input.advanceMs);
    return { kind: "input.clock_advanced", payload: { at_ms, delta_ms: input.advanceMs } };
  }
  const { key } = input;
  if (fixed && !isChord(key)) return textEntry(printed(key), time);
  // `input.key` stands for the fixed bytes. Any others are recorded as what they are.
  const bytes = fixed ? undefined : encodeKey(key, modes);
  if (bytes !== undefined && !(isChord(key) && bytes === encodeFixed(key))) {
    return textEntry(bytes, time, { "x-key": formatKey(key) });
  }
  return { kind: "input.key", payload: { at_ms: time, keys: [...key] } };
}

export function textEntry(text: string, at_ms: number, extensions = {}): Entry<InputKind> {
  return { kind: "input.text", payload: { at_ms, text, ...extensions } };
}

/**
 * The bytes that a cooperative app gets: text unchanged, and keys in `termverify.key-encoding/v1`.
 *
 * @throws {Failure} For a key that has none there.
 */
export function encodeFixedInput(input: Typed, modes: Modes): string {
  if ("text" in input) return input.text;
  if ("paste" in input) return encodePaste(input.paste, modes);
  const bytes = isChord(input.key) ? encodeFixed(input.key) : printed(input.key);
  if (bytes !== undefined) return bytes;
  throw new Failure(
    `${formatKey(input.key)} has no bytes in termverify.key-encoding/v1\n` +
      "Send the bytes that the app expects as text",
    { unsupported: "key-encoding", keys: [...input.key] },
  );
}

/** What a printable key types, alone or with Shift. */
function printed(keys: Chord): string {
  const { character, modifiers } = keystrokeOf(keys);
  return modifiers === 0 ? character! : character!.toUpperCase();
}

/** @throws {UsageError} Unless `value` is a whole number above zero. */
export function checkPositive(what: string, value: number): number {
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new UsageError(`The ${what} cannot be ${value}\nGive a whole number above zero`);
}
