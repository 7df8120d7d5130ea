import { ALT, CONTROL, type Keystroke, SHIFT } from "./chord.ts";
import { CONTROL_KEYS, encodeFunctionKey, LETTER_KEYS } from "./fixed_encoding.ts";
import { controlCharacter, pressOf } from "./us_layout.ts";

/** The keys that, with Alt, look like the start of a longer sequence. */
export const INTRODUCERS = "[]OP_^X";

/** What Control makes of keys outside ASCII's own rule, as it has since the VT220. */
const CONTROL_EXTRAS: Readonly<Record<string, string | undefined>> = {
  "2": "\x00",
  "3": "\x1b",
  "4": "\x1c",
  "5": "\x1d",
  "6": "\x1e",
  "7": "\x1f",
  "8": "\x7f",
  "/": "\x1f",
  "?": "\x7f",
};

/**
 * What xterm sends when the app has asked for no key protocol. Modifiers that this encoding cannot
 * carry are dropped, so Shift+Enter is Enter.
 */
export function encodeLegacy(stroke: Keystroke, applicationCursorKeys = false): string {
  const { key, modifiers } = stroke;
  const letter = LETTER_KEYS[key];
  if (letter !== undefined && modifiers === 0 && applicationCursorKeys) return `\x1bO${letter}`;
  const functionKey = encodeFunctionKey(stroke);
  if (functionKey !== undefined) return functionKey;

  const prefix = modifiers & ALT ? "\x1b" : "";
  if (key === "Tab" && modifiers & SHIFT) return `${prefix}\x1b[Z`;
  if (key === "Backspace" && modifiers & CONTROL) return `${prefix}\b`;
  const printed = pressOf(stroke)?.printed;
  if (printed === undefined) return prefix + CONTROL_KEYS[key];
  if (!(modifiers & CONTROL)) return prefix + printed;
  return prefix + (controlCharacter(printed) ?? CONTROL_EXTRAS[printed] ?? printed);
}
