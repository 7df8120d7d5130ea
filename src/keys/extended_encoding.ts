// The two protocols by which an app asks to be told keys that the legacy encoding confuses.

import { ALT, type Keystroke, SHIFT } from "./chord.ts";
import { CONTROL_KEYS, LETTER_KEYS, TILDE_KEYS } from "./fixed_encoding.ts";
import { encodeLegacy } from "./legacy_encoding.ts";
import { pressOf } from "./us_layout.ts";

const DISAMBIGUATE = 1;
export const EVENT_TYPES = 2;
const ALTERNATE_KEYS = 4;
const ALL_KEYS = 8;
const ASSOCIATED_TEXT = 16;

/** The kitty event type of a key going up. */
export const RELEASE = 3;

/** A key's number and final character in the kitty protocol. */
export function kittyCodeOf(stroke: Keystroke): { code: number; final: string } {
  // `CSI R` would read as a cursor position report.
  const number = stroke.key === "F3" ? 13 : TILDE_KEYS[stroke.key];
  if (number !== undefined) return { code: number, final: "~" };
  const letter = LETTER_KEYS[stroke.key];
  if (letter !== undefined) return { code: 1, final: letter };
  return { code: (CONTROL_KEYS[stroke.key] ?? pressOf(stroke)!.plain).charCodeAt(0), final: "u" };
}

/** A press and release under the kitty protocol, or undefined where `flags` leave the key as is. */
export function encodeKitty(stroke: Keystroke, flags: number): string | undefined {
  if (!(flags & (DISAMBIGUATE | EVENT_TYPES | ALL_KEYS))) return undefined;
  const press = pressOf(stroke);
  const { modifiers } = press ?? stroke;
  const { code, final } = kittyCodeOf(stroke);
  const text = press && (modifiers & ~SHIFT) === 0 ? press.printed : undefined;

  // These three stay as they are so that a user can type `reset` after a crash.
  const rescues = modifiers === 0 && ["Enter", "Tab", "Backspace"].includes(stroke.key);
  if (rescues && !(flags & ALL_KEYS)) return undefined;

  const shifted = flags & ALTERNATE_KEYS && press && press.printed !== press.plain;
  const name = shifted ? `${code}:${press.printed.charCodeAt(0)}` : `${code}`;
  const release = flags & EVENT_TYPES ? `\x1b[${name};${modifiers + 1}:${RELEASE}${final}` : "";
  if (text !== undefined && !(flags & ALL_KEYS)) return release ? text + release : undefined;

  const fields = [
    code === 1 && modifiers === 0 ? "" : name,
    modifiers === 0 ? "" : modifiers + 1,
    text !== undefined && flags & ASSOCIATED_TEXT ? text.charCodeAt(0) : "",
  ];
  return `\x1b[${fields.join(";").replace(/;+$/, "")}${final}${release}`;
}

/** A key under xterm's modifyOtherKeys, or undefined where `level` leaves the key as it is. */
export function encodeOtherKey(stroke: Keystroke, level: number): string | undefined {
  const press = pressOf(stroke);
  const { modifiers } = press ?? stroke;
  const character = press?.printed ?? CONTROL_KEYS[stroke.key];
  if (level === 0 || modifiers === 0 || character === undefined) return undefined;
  if (modifiers === SHIFT && (press ? character !== " " : stroke.key === "Tab")) return undefined;
  if (level === 1 && hasLegacyMeaning(stroke)) return undefined;
  return `\x1b[27;${modifiers + 1};${character.charCodeAt(0)}~`;
}

/** Whether the legacy encoding shows Control or Shift in this key, or has neither to show. */
function hasLegacyMeaning(stroke: Keystroke): boolean {
  const modifiers = stroke.modifiers & ~ALT;
  const bare = encodeLegacy({ ...stroke, modifiers: stroke.character ? modifiers & SHIFT : 0 });
  return modifiers === 0 || encodeLegacy({ ...stroke, modifiers }) !== bare;
}
