import { abridge } from "../support/abridge.ts";
import { UsageError } from "../support/errors.ts";
import { closest } from "../support/suggest.ts";

/** A key press: distinct modifiers in the order of {@link KEY_NAMES}, then one other name. */
export type Chord = readonly string[];

const MODIFIERS: readonly string[] = ["Control", "Alt", "Shift", "Meta"];

const NAMED_KEYS: readonly string[] = (
  "Enter Tab Escape Backspace Delete Insert ArrowUp ArrowDown ArrowLeft ArrowRight " +
  "Home End PageUp PageDown F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"
).split(" ");

const PRINTABLE_KEYS: readonly string[] = [
  ..."abcdefghijklmnopqrstuvwxyz0123456789",
  "Space",
  ..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
];

/** The registry `termverify.key/v1`, in its order. */
export const KEY_NAMES: readonly string[] = [...MODIFIERS, ...NAMED_KEYS, ...PRINTABLE_KEYS];

/** Other spellings, in lower case. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  Control: ["ctrl", "ctl"],
  Alt: ["option", "opt"],
  Meta: ["super", "win", "cmd", "command"],
  Enter: ["return", "ret", "cr"],
  Escape: ["esc"],
  Backspace: ["bs", "bksp", "bspace"],
  Delete: ["del"],
  Insert: ["ins"],
  ArrowUp: ["up", "uparrow"],
  ArrowDown: ["down", "downarrow"],
  ArrowLeft: ["left", "leftarrow"],
  ArrowRight: ["right", "rightarrow"],
  PageUp: ["pgup"],
  PageDown: ["pgdn", "pgdown"],
  Space: ["spacebar", " "],
  "+": ["plus"],
  "-": ["minus"],
};

/** Modifiers as tmux and Emacs write them, in `C-c` and `M-x`. Their Meta is the Alt key. */
const INITIALS: ReadonlyMap<string, string> = new Map(
  Object.entries({ C: "Control", M: "Alt", S: "Shift" }),
);

/** The modifier bits that xterm and the kitty protocol share. Their parameter is the sum plus 1. */
export const SHIFT = 1;
export const ALT = 2;
export const CONTROL = 4;
export const META = 8;

const MODIFIER_BITS: Readonly<Record<string, number>> = {
  Shift: SHIFT,
  Alt: ALT,
  Control: CONTROL,
  Meta: META,
};

/** A chord taken apart. */
export interface Keystroke {
  /** The name of the key that is not a modifier. */
  readonly key: string;
  /** What that key prints unmodified, if it is a printable one. */
  readonly character: string | undefined;
  /** A sum of {@link SHIFT}, {@link ALT}, {@link CONTROL} and {@link META}. */
  readonly modifiers: number;
}

export function keystrokeOf(chord: Chord): Keystroke {
  const key = chord[chord.length - 1];
  return {
    key,
    character: key === "Space" ? " " : key.length === 1 ? key : undefined,
    modifiers: chord.slice(0, -1).reduce((sum, name) => sum | MODIFIER_BITS[name], 0),
  };
}

/** The reverse of {@link keystrokeOf}. */
export function chordOf(key: string, modifiers: number): Chord {
  return [...MODIFIERS.filter((name) => modifiers & MODIFIER_BITS[name]), key];
}

/** Whether `value` is one of the registry's 1,382 chords, spelled exactly. */
export function isChord(value: unknown): value is Chord {
  // Transcripts record a printable without Control, Alt or Meta as text, so it is no chord.
  if (!isKey(value)) return false;
  const { character, modifiers } = keystrokeOf(value);
  return character === undefined || (modifiers & ~SHIFT) !== 0;
}

/** Whether {@link parseKey} could have given `value`: a chord, or a printable such as `["q"]`. */
export function isKey(value: unknown): value is Chord {
  if (!Array.isArray(value) || value.length > MODIFIERS.length + 1) return false;
  const key = value.at(-1);
  if (!NAMED_KEYS.includes(key) && !PRINTABLE_KEYS.includes(key)) return false;
  const places = Array.from(value.slice(0, -1), (name) => MODIFIERS.indexOf(name));
  return places.every((place, index) => place > (places[index - 1] ?? -1));
}

/**
 * Reads a key as people write it: `Control+c`, `ctrl+C`, `shift-tab`, `pgdn`, `ctrl++`, `q`.
 * Letter case matters only in a letter on its own: `G` is Shift+g.
 *
 * @throws {UsageError} If it is not a key. The message suggests the nearest name.
 */
export function parseKey(text: string): Chord {
  const written = text.trim() || text;
  if (/^[A-Z]$/.test(written)) return ["Shift", written.toLowerCase()];

  // A separator has something on each side, which leaves the last "+" of "ctrl++" to be the key.
  const words = written.split(/(?<=[^+-])[+-](?=.)/).map((word) => word.trim() || word);
  const unabridged = words.map((word, i) => i < words.length - 1 && INITIALS.get(word) || word);
  const names = unabridged.map((word) => nameOf(word, text));
  const key = names.pop()!;
  const stray = names.find((name) => !MODIFIERS.includes(name));
  if (stray !== undefined) {
    throw notAKey(text, `Only Control, Alt, Shift and Meta can be held down, not ${stray}`);
  }
  if (MODIFIERS.includes(key)) throw notAKey(text, `Add the key to press, as in ${key}+x`);
  return [...MODIFIERS.filter((name) => names.includes(name)), key];
}

/** The spelling that messages and transcripts use, such as `Control+c`. */
export function formatKey(chord: Chord): string {
  return chord.join("+");
}

function nameOf(word: string, text: string): string {
  const spellings = new Map<string, string>();
  for (const name of KEY_NAMES) {
    for (const spelling of [name.toLowerCase(), ...ALIASES[name] ?? []]) {
      spellings.set(spelling, name);
    }
  }
  const name = spellings.get(word.toLowerCase());
  if (name !== undefined) return name;

  const caret = /^\^(.)$/.exec(word);
  const nearest = /^f\d+$/i.test(word) ? undefined : closest(word, spellings.keys());
  const meant = caret ? `Control+${caret[1].toLowerCase()}` : spellings.get(nearest ?? "");
  throw notAKey(
    text,
    meant === undefined
      ? "Name one key, such as Enter, Escape, ArrowUp, PageDown, F1 to F12, q or Control+c"
      : `Did you mean ${meant}?`,
  );
}

function notAKey(text: string, nextStep: string): UsageError {
  return new UsageError(`${JSON.stringify(abridge(text, 40))} is not a key\n${nextStep}`);
}
