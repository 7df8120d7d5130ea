// deno-lint-ignore-file no-control-regex

// Prepares input for a console host, around the faults of old ones. Nothing tells us how old
// Windows' own host is, so it always counts as old.

import { PASTE_END } from "../../src/keys/encode.ts";
import type { ConsoleHostKind } from "../../src/ports/pseudoconsole.ts";

/** Old hosts read this much at a time, and take a sequence that a read cuts for typing. */
export const HOST_READ_BYTES = 256;
/** They also clamp every parameter to this, which ruins emoji, Hangul and much of CJK in a record. */
const LARGEST_PARAMETER = 0x7fff;
/** A key record as hosts and terminals write it: key, scan code, character, down, state, repeats. */
const KEY_RECORD = /\x1b\[(\d{1,5});(\d{1,5});(\d{1,5});([01]);(\d{1,5});(\d{1,5})_/g;
/** A paste is relayed in pieces that may end inside a record. No host acts on this much of one. */
const UNFINISHED_RECORD = /\x1b\[\d[\d;]*$/;
const LONGEST_RECORD = 34;
const [VK_MENU, VK_NUMPAD0, VK_NUMPAD9] = [0x12, 0x60, 0x69];
const [LEFT_ALT_PRESSED, NUMLOCK_ON] = [0x2, 0x20];
const [ESCAPE, BACKSLASH] = [0x1b, 0x5c];

export class HostInput {
  #mayBeOld: boolean;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #unfinished = "";
  #highSurrogate = "";

  constructor(host: ConsoleHostKind) {
    this.#mayBeOld = host === "system";
  }

  /** `bytes` as the writes to make. For an old host each is a pipe message that fits one read. */
  writesOf(bytes: Uint8Array): Uint8Array[] {
    const more = this.#decoder.decode(bytes, { stream: true });
    // The paste of a terminal that has gone is being closed, and the rest of its key will not come.
    if (more.startsWith(PASTE_END)) this.#unfinished = this.#highSurrogate = "";
    const all = this.#unfinished + more;
    this.#unfinished = UNFINISHED_RECORD.exec(all.slice(-LONGEST_RECORD))?.[0] ?? "";
    const text = all.slice(0, all.length - this.#unfinished.length).replace(
      KEY_RECORD,
      (record, ...fields: string[]) =>
        this.#replacementOf(fields.slice(0, 6).map(Number)) ?? record,
    );
    const writes: Uint8Array[] = [];
    for (let rest = new TextEncoder().encode(text); rest.length > 0;) {
      const length = this.#mayBeOld ? wholeSequencesIn(rest) : rest.length;
      writes.push(rest.subarray(0, length));
      rest = rest.subarray(length);
    }
    return writes;
  }

  /** Undefined for a record that can go as it is. */
  #replacementOf([key, scanCode, unit, down, state, repeats]: number[]): string | undefined {
    // An old host under the user's terminal spells a symbol or an emoji as Alt, digits on the
    // number pad, and Alt's release with the character. Unlike a real keyboard it does so without
    // Num Lock, and then a new host drops the character.
    const isDigit = key >= VK_NUMPAD0 && key <= VK_NUMPAD9;
    if (isDigit && unit === 0 && state === LEFT_ALT_PRESSED) return "";
    const wouldBeClamped = this.#mayBeOld && unit > LARGEST_PARAMETER;
    if (key === VK_MENU && !down && unit !== 0 && (wouldBeClamped || !(state & NUMLOCK_ON))) {
      return `\x1b[${key};${scanCode};0;0;${state};1_${this.#textOf(unit)}`;
    }
    if (wouldBeClamped) return down ? this.#textOf(unit).repeat(repeats || 1) : "";
  }

  /** Nothing for the first half of a surrogate pair, and then both halves together. */
  #textOf(unit: number): string {
    const text = this.#highSurrogate + String.fromCharCode(unit);
    this.#highSurrogate = unit >= 0xd800 && unit < 0xdc00 ? text.slice(-1) : "";
    return this.#highSurrogate ? "" : text;
  }
}

/** How many of the first bytes to send together: a full read, or up to the last sequence in it. */
function wholeSequencesIn(bytes: Uint8Array): number {
  if (bytes.length <= HOST_READ_BYTES) return bytes.length;
  for (let at = HOST_READ_BYTES; at > 0; at--) {
    // ESC \ ends a sequence, and the second of two ESCs belongs to a key with Alt.
    if (bytes[at] === ESCAPE && bytes[at + 1] !== BACKSLASH && bytes[at - 1] !== ESCAPE) return at;
  }
  return HOST_READ_BYTES;
}
