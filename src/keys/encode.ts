import type { Modes } from "../screen/frame.ts";
import { type Chord, keystrokeOf, META } from "./chord.ts";
import { encodeKitty, encodeOtherKey } from "./extended_encoding.ts";
import { encodeFunctionKey } from "./fixed_encoding.ts";
import { encodeKeyRecords } from "./key_record.ts";
import { encodeLegacy, INTRODUCERS } from "./legacy_encoding.ts";

export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** What a terminal with a US keyboard sends for a key, given the modes that are set. */
export function encodeKey(chord: Chord, modes: Modes): string {
  const stroke = keystrokeOf(chord);
  // A console host turns key records into legacy sequences only, and lets these two through.
  const asked = modes.kittyFlags !== 0
    ? encodeKitty(stroke, modes.kittyFlags)
    : encodeOtherKey(stroke, modes.modifyOtherKeys);
  if (asked !== undefined) return asked;

  // The host knows how the app reads its input, and modes that it never passed on to us.
  const records = modes.win32Input ? encodeKeyRecords(stroke) : undefined;
  if (records !== undefined) return records;

  // Dropping Meta would type a letter in place of a shortcut.
  if (stroke.modifiers & META) return encodeFunctionKey(stroke) ?? encodeKitty(stroke, 1)!;
  return encodeLegacy(stroke, modes.applicationCursorKeys);
}

/** Typed text. Each line end becomes the CR that Enter sends. */
export function encodeText(text: string, modes: Modes): string {
  return completeEscape(withReturns(text), modes);
}

/** Pasted text: between markers if the app asked for them, and otherwise as if typed. */
export function encodePaste(text: string, modes: Modes): string {
  if (!modes.bracketedPaste) return encodeText(text, modes);
  return PASTE_START + encodePasteContent(text) + PASTE_END;
}

/** Text as it goes between the markers of a paste, which nothing in it can then end. */
export function encodePasteContent(text: string): string {
  // A marker has many spellings, key records among them, but each needs ESC or the 8-bit CSI.
  return withReturns(text).replaceAll("\x1b", "␛").replaceAll("\x9b", "␛[");
}

/** `modes` without the key protocols that an app asks for. Key records are the host's, and stay. */
export function withoutKeyProtocols(modes: Modes): Modes {
  return { ...modes, kittyFlags: 0, modifyOtherKeys: 0 };
}

/**
 * Makes the end of `input` arrive as a key where it could also open a sequence: Escape, or Alt+[ and
 * its like. A console host that has seen one key record would wait for the rest for ever.
 */
export function completeEscape(input: string, modes: Modes): string {
  if (!modes.win32Input) return input;
  const last = input.slice(-1);
  const isChord = input.at(-2) === "\x1b" && INTRODUCERS.includes(last);
  const chordAt = isChord ? input.length - 2 : input.length;
  let end = chordAt;
  while (input[end - 1] === "\x1b") end--;
  if (end === input.length) return input;
  return input.slice(0, end) + encodeKey(["Escape"], modes).repeat(chordAt - end) +
    (isChord ? encodeKey(["Alt", last], modes) : "");
}

function withReturns(text: string): string {
  return text.replace(/\r?\n/g, "\r");
}
