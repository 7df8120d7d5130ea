// From what a terminal sends back to the key that was pressed: the reverse of encode.ts.

import {
  ALT,
  type Chord,
  chordOf,
  CONTROL,
  isKey,
  KEY_NAMES,
  keystrokeOf,
  SHIFT,
} from "./chord.ts";
import { kittyCodeOf } from "./extended_encoding.ts";
import { CONTROL_KEYS, LETTER_KEYS, TILDE_KEYS } from "./fixed_encoding.ts";
import { decodeKeyFields, type KeyFields } from "./key_fields.ts";
import { decodeKeyRecord, keyDownOf, type KeyRecord } from "./key_record.ts";
import { pressOf } from "./us_layout.ts";

/** A key that has no name is `text` that holds its sequence. */
export type Pressed = { readonly text: string } | { readonly key: Chord };

const STROKES = KEY_NAMES.filter((name) => isKey([name])).map((name) => keystrokeOf([name]));
const BY_VIRTUAL_KEY = new Map(
  STROKES.map((stroke) => [keyDownOf(stroke).virtualKey, pressOf(stroke)?.plain ?? stroke.key]),
);

/** By a key's number and final character. */
const BY_CODE = new Map<string, string>([
  ...STROKES.filter(({ character }) => !character).map((stroke) => {
    const { code, final } = kittyCodeOf(stroke);
    return [code + final, stroke.key] as const;
  }),
  // As xterm, tmux and rxvt send them.
  ...Object.entries({ "1R": "F3", "1~": "Home", "4~": "End", "7~": "Home", "8~": "End" }),
  // The number pad in the kitty protocol.
  ...[
    ..."0123456789./*-+",
    ..."Enter = , ArrowLeft ArrowRight ArrowUp ArrowDown PageUp PageDown Home End Insert Delete"
      .split(" "),
  ].map((key, index) => [`${57399 + index}u`, key] as const),
]);

const VK_MENU = 18;
const VK_F13 = 124;
const VK_F24 = 135;
const VK_CANCEL = 3;

/**
 * Reads one character or one whole sequence: plain VT, the kitty protocol, modifyOtherKeys or a
 * win32 key record. It gives nothing for a key going up, a modifier on its own or a dead key.
 */
export function decodeKey(sequence: string): Pressed[] {
  const record = decodeKeyRecord(sequence);
  const fields = decodeKeyFields(sequence.replace(/^.O(?=[\d;]*[A-S]$)/, "\x1b["));
  const pressed = record
    ? fromRecord(record, sequence)
    : fields
    ? fromFields(fields, sequence)
    : fromLegacy(sequence);
  return pressed ? Array(Math.min(record?.repeats || 1, 0xffff)).fill(pressed) : [];
}

function fromLegacy(sequence: string): Pressed {
  if (sequence === "\x1b[Z") return { key: ["Shift", "Tab"] };
  const hasAlt = sequence.length === 2 && sequence[0] === "\x1b";
  const character = hasAlt ? sequence[1] : sequence;
  if (sequence[0] === "\x1b" && character.length > 1) return { text: sequence };
  const modifiers = hasAlt ? ALT : 0;
  const named = Object.keys(CONTROL_KEYS).find((key) => CONTROL_KEYS[key] === character);
  const key = character === "\0" ? " " : String.fromCharCode(character.charCodeAt(0) + 0x40);
  const pressed = named === undefined && character < " "
    ? press(key.toLowerCase(), modifiers | CONTROL)
    : press(named ?? character, modifiers);
  return pressed ?? { text: sequence };
}

function fromRecord(record: KeyRecord, sequence: string): Pressed | undefined {
  const { virtualKey, unit, down, modifiers } = record;
  const character = String.fromCharCode(unit);
  // A character that is entered as Alt and a number comes with the release of Alt.
  if (!down) return virtualKey === VK_MENU && unit !== 0 ? { text: character } : undefined;
  // AltGr is reported as Control+Alt, and differs only in that it prints something.
  const chorded = modifiers & (ALT | CONTROL);
  const prints = character >= " " && character !== "\x7f";
  if (prints && (chorded === 0 || chorded === (ALT | CONTROL))) return { text: character };
  const key = BY_VIRTUAL_KEY.get(virtualKey);
  if (key?.length === 1 && chorded === 0) return undefined;
  if (key) return press(key, modifiers);
  if (virtualKey === 0 && unit !== 0) {
    return fromLegacy((modifiers & ALT ? "\x1b" : "") + character);
  }
  const acts = unit !== 0 || virtualKey === VK_CANCEL ||
    (virtualKey >= VK_F13 && virtualKey <= VK_F24);
  return acts ? { text: sequence } : undefined;
}

function fromFields(fields: KeyFields, sequence: string): Pressed | undefined {
  const { code, final, shifted, base, modifiers, down, typed } = fields;
  const isModifier = (code >= 57441 && code <= 57454) || (code >= 57358 && code <= 57360);
  if (!down || isModifier) return undefined;
  const named = BY_CODE.get(code + final);
  const isCharacter = final === "u" && [code, shifted, base, ...typed].every((n) => n <= 0x10ffff);
  let pressed: Pressed | undefined;
  if (named) pressed = press(named, modifiers);
  else if (isCharacter && modifiers & ~SHIFT) {
    // The base key stands in where the layout has no Latin letters.
    pressed = press(String.fromCodePoint(code > 0x7f && base ? base : code), modifiers);
  } else if (isCharacter && typed.length > 0) pressed = { text: String.fromCodePoint(...typed) };
  else if (isCharacter && modifiers && shifted) pressed = { text: String.fromCodePoint(shifted) };
  else if (isCharacter && !/\p{Co}|\p{Cc}/u.test(String.fromCodePoint(code))) {
    pressed = press(String.fromCodePoint(code), modifiers);
  }
  return pressed ?? { text: sequence };
}

/** @param key A name, or a character. Undefined if the chord has no name. */
function press(key: string, modifiers: number): Pressed | undefined {
  const isNamed = (CONTROL_KEYS[key] ?? LETTER_KEYS[key] ?? TILDE_KEYS[key]) !== undefined;
  if (!isNamed && modifiers === 0) return { text: key };
  if (!isNamed && modifiers === SHIFT && key !== " ") {
    return { text: pressOf({ key, character: key, modifiers })?.printed ?? key.toUpperCase() };
  }
  const chord = /^[A-Z]$/.test(key)
    ? chordOf(key.toLowerCase(), modifiers | SHIFT)
    : chordOf(key === " " ? "Space" : key, modifiers);
  return isKey(chord) ? { key: chord } : undefined;
}
