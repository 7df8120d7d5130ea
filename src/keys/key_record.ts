// win32-input-mode: each key event travels as `CSI Vk ; Sc ; Uc ; Kd ; Cs ; Rc _`, the fields of a
// console key record.

import { ALT, CONTROL, type Keystroke, META, SHIFT } from "./chord.ts";
import { controlCharacter, pressOf } from "./us_layout.ts";

/** One key event, as far as dure reads it. */
export interface KeyRecord {
  readonly virtualKey: number;
  /** A UTF-16 code unit, or 0 for none. */
  readonly unit: number;
  readonly down: boolean;
  /** A sum of `SHIFT`, `ALT` and `CONTROL`. Lock keys are left out. */
  readonly modifiers: number;
  readonly repeats: number;
}

const RIGHT_ALT_PRESSED = 0x1;
const LEFT_ALT_PRESSED = 0x2;
const RIGHT_CTRL_PRESSED = 0x4;
const LEFT_CTRL_PRESSED = 0x8;
const SHIFT_PRESSED = 0x10;
/** Tells the navigation keys from their twins on the number pad. */
const ENHANCED_KEY = 0x100;

interface NamedKey {
  readonly virtualKey: number;
  readonly scanCode: number;
  readonly enhanced?: true;
  readonly unit?: number;
  readonly controlUnit?: number;
}

const NAMED_KEYS: Readonly<Record<string, NamedKey | undefined>> = {
  Enter: { virtualKey: 13, scanCode: 28, unit: 13, controlUnit: 10 },
  Tab: { virtualKey: 9, scanCode: 15, unit: 9 },
  Escape: { virtualKey: 27, scanCode: 1, unit: 27, controlUnit: 27 },
  Backspace: { virtualKey: 8, scanCode: 14, unit: 8, controlUnit: 127 },
  Space: { virtualKey: 32, scanCode: 57, unit: 32, controlUnit: 32 },
  PageUp: { virtualKey: 33, scanCode: 73, enhanced: true },
  PageDown: { virtualKey: 34, scanCode: 81, enhanced: true },
  End: { virtualKey: 35, scanCode: 79, enhanced: true },
  Home: { virtualKey: 36, scanCode: 71, enhanced: true },
  ArrowLeft: { virtualKey: 37, scanCode: 75, enhanced: true },
  ArrowUp: { virtualKey: 38, scanCode: 72, enhanced: true },
  ArrowRight: { virtualKey: 39, scanCode: 77, enhanced: true },
  ArrowDown: { virtualKey: 40, scanCode: 80, enhanced: true },
  Insert: { virtualKey: 45, scanCode: 82, enhanced: true },
  Delete: { virtualKey: 46, scanCode: 83, enhanced: true },
};

/** The rest of the printable keys have the code of their capital letter or digit. */
const PUNCTUATION_KEYS: Readonly<Record<string, number | undefined>> = {
  ";": 186,
  "=": 187,
  ",": 188,
  "-": 189,
  ".": 190,
  "/": 191,
  "`": 192,
  "[": 219,
  "\\": 220,
  "]": 221,
  "'": 222,
};

/** A key going down and up on a US keyboard. Undefined with Meta, for which records have no bit. */
export function encodeKeyRecords(stroke: Keystroke): string | undefined {
  if (stroke.modifiers & META) return undefined;
  const { virtualKey, scanCode, unit, modifiers, enhanced } = keyDownOf(stroke);
  const state = (modifiers & ALT ? LEFT_ALT_PRESSED : 0) |
    (modifiers & CONTROL ? LEFT_CTRL_PRESSED : 0) |
    (modifiers & SHIFT ? SHIFT_PRESSED : 0) |
    (enhanced ? ENHANCED_KEY : 0);
  return [1, 0].map((down) => `\x1b[${virtualKey};${scanCode};${unit};${down};${state};1_`).join(
    "",
  );
}

/** The fields of the record that a US keyboard gives for a key. */
export function keyDownOf(
  stroke: Keystroke,
): { virtualKey: number; scanCode: number; unit: number; modifiers: number; enhanced?: true } {
  const { key, modifiers } = stroke;
  // Control with Alt is AltGr, which prints nothing on this layout.
  const unitOf = (plain = 0, withControl = 0): number =>
    modifiers & CONTROL ? (modifiers & ALT ? 0 : withControl) : plain;

  const named = NAMED_KEYS[key];
  if (named) return { ...named, unit: unitOf(named.unit, named.controlUnit), modifiers };

  const press = pressOf(stroke);
  if (press) {
    return {
      virtualKey: PUNCTUATION_KEYS[press.plain] ?? press.plain.toUpperCase().charCodeAt(0),
      scanCode: press.scanCode,
      unit: unitOf(press.printed.charCodeAt(0), controlCharacter(press.printed)?.charCodeAt(0)),
      modifiers: press.modifiers,
    };
  }

  const number = Number(key.slice("F".length));
  return {
    virtualKey: 111 + number,
    scanCode: (number > 10 ? 76 : 58) + number,
    unit: 0,
    modifiers,
  };
}

/** Undefined unless `sequence` is exactly one key record. Any of its fields may be left out. */
export function decodeKeyRecord(sequence: string): KeyRecord | undefined {
  if (!sequence.startsWith("\x1b[") || !/^..[\d;]*_$/s.test(sequence)) return undefined;
  const [virtualKey, , unit = 0, down = 0, state = 0, repeats = 1] = sequence.slice(2, -1)
    .split(";").map(Number);
  return {
    virtualKey,
    unit,
    down: down !== 0,
    modifiers: (state & (LEFT_ALT_PRESSED | RIGHT_ALT_PRESSED) ? ALT : 0) |
      (state & (LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED) ? CONTROL : 0) |
      (state & SHIFT_PRESSED ? SHIFT : 0),
    repeats,
  };
}
