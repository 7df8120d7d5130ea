import { UsageError } from "../support/errors.ts";
import {
  ALT,
  type Chord,
  CONTROL,
  formatKey,
  type Keystroke,
  keystrokeOf,
  META,
  parseKey,
  SHIFT,
} from "./chord.ts";
import { kittyCodeOf } from "./extended_encoding.ts";
import { encodeFunctionKey } from "./fixed_encoding.ts";
import { decodeKeyFields } from "./key_fields.ts";
import { decodeKeyRecord, keyDownOf, type KeyRecord } from "./key_record.ts";
import { encodeLegacy, INTRODUCERS } from "./legacy_encoding.ts";
import { pressOf } from "./us_layout.ts";

/**
 * Reads a key that dure is to act on itself, such as the detach key.
 *
 * @throws {UsageError} If it is no key, or one that apps need or some terminals cannot report.
 */
export function parseDetachKey(text: string): Chord {
  const chord = parseKey(text);
  const objection = objectionTo(keystrokeOf(chord));
  if (objection === undefined) return chord;
  throw new UsageError(
    `${formatKey(chord)} cannot be kept from the app: ${objection}\n` +
      "Choose a key that your apps do not use, such as Control+], Control+\\ or F12",
  );
}

/** Reads the `detachKey` setting or its flag, in which `none` means that there is no such key. */
export function parseDetachSetting(text: string): Chord | undefined {
  return text.toLowerCase() === "none" ? undefined : parseDetachKey(text);
}

function objectionTo(stroke: Keystroke): string | undefined {
  const { key, modifiers } = stroke;
  if (modifiers & META) return "most terminals do not report Meta";
  if (!(modifiers & (CONTROL | ALT)) && !/^F\d/.test(key)) return "it is needed for typing";

  const bytes = encodeLegacy(stroke);
  if (bytes === "\x03") return "it is how an app is interrupted";
  if (key === "F3" && modifiers !== 0) return "it looks like a cursor position report";
  if (bytes.length === 2 && INTRODUCERS.includes(bytes[1])) {
    return "it looks like a longer sequence";
  }
  if (encodeFunctionKey(stroke) !== undefined) return undefined;

  const last = bytes[bytes.length - 1];
  const losesControl = modifiers & CONTROL && last >= " ";
  const losesShift = modifiers & SHIFT &&
    bytes === encodeLegacy({ ...stroke, modifiers: modifiers & ~SHIFT });
  if (losesControl || losesShift || key === "Tab" || "\b\t\n\r\x1b".includes(last)) {
    return "many terminals send the same for another key";
  }
}

/** A key event that concerns the detach key. */
interface KeyEvent {
  readonly down: boolean;
  /** Whether it is that key with exactly its modifiers. */
  readonly matches: boolean;
  /** The same for a key's press and its release, whatever else is held by then. */
  readonly id: string;
}

/** Recognises one key in each encoding that an app can switch the user's terminal to. */
export class DetachKey {
  /** The key in the legacy encoding. */
  readonly legacy: string;
  #stroke: Keystroke;
  #record: ReturnType<typeof keyDownOf>;
  #pressed: string | undefined;

  constructor(chord: Chord) {
    this.#stroke = keystrokeOf(chord);
    this.#record = keyDownOf(this.#stroke);
    this.legacy = encodeLegacy(this.#stroke);
  }

  /** What one whole input sequence does to the key, if anything. */
  read(sequence: string): "press" | "release" | undefined {
    const record = decodeKeyRecord(sequence);
    const event = record ? this.#fromRecord(record) : this.#fromFields(sequence);
    if (sequence === this.legacy || (event?.down && event.matches)) {
      this.#pressed = event?.id;
      return "press";
    }
    if (event === undefined || event.down || event.id !== this.#pressed) return undefined;
    this.#pressed = undefined;
    return "release";
  }

  #fromRecord({ virtualKey, unit, down, modifiers }: KeyRecord): KeyEvent {
    const wanted = this.#record;
    const byPlace = virtualKey === wanted.virtualKey && modifiers === wanted.modifiers &&
      // AltGr is reported as Control+Alt, and differs only in that it prints something.
      (unit < 0x20 || unit === wanted.unit);
    // Other layouts put punctuation on other keys, with or without Shift.
    const loose = /^\W|_/.test(this.#stroke.key) ? SHIFT : 0;
    const byCharacter = unit !== 0 && unit === wanted.unit &&
      (modifiers | loose) === (wanted.modifiers | loose);
    return { down, matches: byPlace || byCharacter, id: `record ${virtualKey}` };
  }

  /** Reads the kitty protocol and both forms of modifyOtherKeys. */
  #fromFields(sequence: string): KeyEvent | undefined {
    const fields = decodeKeyFields(sequence);
    if (!fields) return undefined;
    const { code, final, shifted, base, modifiers, down, isOtherKey } = fields;

    const wanted = kittyCodeOf(this.#stroke);
    const press = pressOf(this.#stroke);
    // The base key stands in where the layout has no Latin letters.
    const place = code > 0x7f && base ? base : code;
    const byPlace = place === wanted.code &&
      modifiers === (press ?? this.#stroke).modifiers;
    const byCharacter = press !== undefined &&
      (shifted || code) === press.printed.charCodeAt(0) &&
      (modifiers | SHIFT) === (press.modifiers | SHIFT) &&
      // The kitty protocol names the unshifted key, so with Shift it stands for another character.
      (!(modifiers & SHIFT) || Boolean(shifted) || isOtherKey || press.printed !== press.plain);
    return {
      down,
      matches: final === wanted.final && (byPlace || byCharacter),
      id: `${code}${final}`,
    };
  }
}
