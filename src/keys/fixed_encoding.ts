import { ALT, type Chord, CONTROL, type Keystroke, keystrokeOf, SHIFT } from "./chord.ts";

/** Keys sent as `CSI 1 ; modifiers letter`, or in a shorter form when unmodified. */
export const LETTER_KEYS: Readonly<Record<string, string | undefined>> = {
  ArrowUp: "A",
  ArrowDown: "B",
  ArrowRight: "C",
  ArrowLeft: "D",
  Home: "H",
  End: "F",
  F1: "P",
  F2: "Q",
  F3: "R",
  F4: "S",
};

/** Keys sent as `CSI number ; modifiers ~`. */
export const TILDE_KEYS: Readonly<Record<string, number | undefined>> = {
  Insert: 2,
  Delete: 3,
  PageUp: 5,
  PageDown: 6,
  F5: 15,
  F6: 17,
  F7: 18,
  F8: 19,
  F9: 20,
  F10: 21,
  F11: 23,
  F12: 24,
};

/** Keys sent as one control character. */
export const CONTROL_KEYS: Readonly<Record<string, string | undefined>> = {
  Enter: "\r",
  Tab: "\t",
  Escape: "\x1b",
  Backspace: "\x7f",
};

/**
 * The bytes that `termverify.key-encoding/v1` gives a chord, whatever modes the app has set, or
 * undefined where it gives none.
 */
export function encodeFixed(chord: Chord): string | undefined {
  const stroke = keystrokeOf(chord);
  const { key, character, modifiers } = stroke;
  const functionKey = encodeFunctionKey(stroke);
  if (functionKey !== undefined) return functionKey;

  if (modifiers === ALT) return `\x1b${CONTROL_KEYS[key] ?? character}`;
  if (modifiers === 0) return CONTROL_KEYS[key];
  if (modifiers === SHIFT && key === "Tab") return "\x1b[Z";
  if ((modifiers & ~ALT) === CONTROL && /^[a-z]$/.test(key)) {
    return (modifiers & ALT ? "\x1b" : "") + String.fromCharCode(key.charCodeAt(0) - 0x60);
  }
  return undefined;
}

/** The sequence of a cursor, editing or F key, which can carry every modifier. */
export function encodeFunctionKey({ key, modifiers }: Keystroke): string | undefined {
  const letter = LETTER_KEYS[key];
  if (letter !== undefined) {
    if (modifiers !== 0) return `\x1b[1;${modifiers + 1}${letter}`;
    return key.startsWith("F") ? `\x1bO${letter}` : `\x1b[${letter}`;
  }
  const number = TILDE_KEYS[key];
  if (number === undefined) return undefined;
  return modifiers === 0 ? `\x1b[${number}~` : `\x1b[${number};${modifiers + 1}~`;
}
