import { type Chord, formatKey, isChord, isKey, keystrokeOf, parseKey } from "../../keys/chord.ts";
import { encodeKey, encodePaste, encodeText } from "../../keys/encode.ts";
import { encodeFixed } from "../../keys/fixed_encoding.ts";
import type { Modes } from "../../screen/frame.ts";
import { UsageError } from "../../support/errors.ts";
import type { Size } from "../../support/size.ts";
import type { Entry, InputKind } from "../transcript/record.ts";
import { Failure } from "./failure.ts";

/** One thing done to the app. */
export type Input =
  /** Typed text. */
  | { readonly text: string }
  /** Text that arrives at once, in brackets if the app has asked for them. */
  | { readonly paste: string }
  /** A key, as `"Control+s"` or `["Control", "s"]`. */
  | { readonly key: string | Chord }
  | { readonly resize: Size }
  /** Moves the run's manual time on. Nothing reaches the app. */
  | { readonly advanceMs: number };

/** What an input comes to: its record, and at most one of the effects. */
export interface InputEffect {
  readonly entry: Entry<InputKind>;
  readonly write?: string;
  readonly resize?: Size;
  /** The input is recorded, but cannot be carried out. */
  readonly failure?: Failure;
}

export interface InputContext {
  /** The run's manual time. */
  readonly time: number;
  readonly modes: Modes;
  /** Whether text goes out unchanged and keys as their fixed bytes, whatever the modes. */
  readonly fixed: boolean;
}

/** @throws {UsageError} If `input` is not an {@link Input}. */
export function actionOf(input: Input, context: InputContext): InputEffect {
  const { time, modes, fixed } = context;
  if ("key" in input) return keyAction(input.key, context);
  if ("paste" in input) return textAction(encodePaste(checkText(input.paste), modes), time);
  if ("text" in input) {
    const text = checkText(input.text);
    return textAction(fixed ? text : encodeText(text, modes), time);
  }
  if ("resize" in input) {
    const columns = checkPositive("number of columns", input.resize.columns);
    const rows = checkPositive("number of rows", input.resize.rows);
    const entry = { kind: "input.resize", payload: { at_ms: time, columns, rows } } as const;
    return { entry, resize: { columns, rows } };
  }
  if ("advanceMs" in input) {
    const delta_ms = checkPositive("clock advance", input.advanceMs);
    const at_ms = checkPositive("time after the advance", time + delta_ms);
    return { entry: { kind: "input.clock_advanced", payload: { at_ms, delta_ms } } };
  }
  throw new UsageError(
    `${JSON.stringify(input)} is not an input\nGive text, paste, key, resize or advanceMs`,
  );
}

export function textAction(text: string, at_ms: number, extensions = {}): InputEffect {
  return { entry: { kind: "input.text", payload: { at_ms, text, ...extensions } }, write: text };
}

function keyAction(key: string | Chord, { time, modes, fixed }: InputContext): InputEffect {
  const keys = typeof key === "string" ? parseKey(key) : key;
  if (!isKey(keys)) {
    throw new UsageError(
      `${JSON.stringify(key)} is not a key\nGive modifiers and then a name, as in ["Control", "s"]`,
    );
  }
  if (fixed && !isChord(keys)) return textAction(printed(keys), time);
  const write = isChord(keys) ? encodeFixed(keys) : undefined;
  if (!fixed) {
    // `input.key` stands for the fixed bytes. Any others are recorded as what they are.
    const wanted = encodeKey(keys, modes);
    if (wanted !== write) return textAction(wanted, time, { "x-key": formatKey(keys) });
  }
  const entry = { kind: "input.key", payload: { at_ms: time, keys: [...keys] } } as const;
  if (write !== undefined) return { entry, write };
  const failure = new Failure(
    `${formatKey(keys)} has no bytes in termverify.key-encoding/v1\n` +
      "Send the bytes that the app expects as text",
    { unsupported: "key-encoding", keys: [...keys] },
  );
  return { entry, failure };
}

/** What a printable key types, alone or with Shift. */
function printed(keys: Chord): string {
  const { character, modifiers } = keystrokeOf(keys);
  return modifiers === 0 ? character! : character!.toUpperCase();
}

function checkText(text: string): string {
  if (typeof text === "string" && text.isWellFormed()) return text;
  throw new UsageError("The input is not text that UTF-8 can carry\nRemove any lone surrogate");
}

/** @throws {UsageError} Unless `value` is a whole number above zero. */
export function checkPositive(what: string, value: number): number {
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new UsageError(`The ${what} cannot be ${value}\nGive a whole number above zero`);
}
