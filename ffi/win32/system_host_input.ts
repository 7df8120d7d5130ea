// deno-lint-ignore-file no-control-regex

// Input for Windows' own console host. The older ones have two faults that turn key records into
// junk, and nothing tells us the host's age, so every one gets input that avoids both.

import { decodeKeyRecord } from "../../src/keys/key_record.ts";

/** Old hosts read this much at a time, and take a sequence that a read cuts for typing. */
export const HOST_READ_BYTES = 256;
/** They also clamp every parameter to this, which ruins emoji, Hangul and much of CJK in a record. */
const LARGEST_PARAMETER = 0x7fff;
/** The fields before and after a character of five digits. */
const WIDE_RECORD = /(\x1b\[\d*;\d*;)\d{5}([\d;]*_)/g;
const VK_MENU = 0x12;
const [ESCAPE, BACKSLASH] = [0x1b, 0x5c];

export class SystemHostInput {
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #highSurrogate = "";

  /** `bytes` as pipe messages, each of which the host takes in one read. */
  messagesOf(bytes: Uint8Array): Uint8Array[] {
    const text = this.#decoder.decode(bytes, { stream: true })
      .replace(
        WIDE_RECORD,
        (sequence, before, after) => this.#asText(sequence, `${before}0${after}`),
      );
    const messages: Uint8Array[] = [];
    for (let rest = new TextEncoder().encode(text); rest.length > 0;) {
      const length = wholeSequencesIn(rest);
      messages.push(rest.subarray(0, length));
      rest = rest.subarray(length);
    }
    return messages;
  }

  /** The host makes the records for plain text itself. `blank` is the record with no character. */
  #asText(sequence: string, blank: string): string {
    const { virtualKey, unit, down, repeats } = decodeKeyRecord(sequence)!;
    if (unit <= LARGEST_PARAMETER) return sequence;
    // A character that was typed as Alt and digits comes with the release of Alt.
    const isAltRelease = !down && virtualKey === VK_MENU;
    if (!down && !isAltRelease) return "";
    const text = this.#highSurrogate + String.fromCharCode(unit);
    this.#highSurrogate = unit >= 0xd800 && unit < 0xdc00 ? text.slice(-1) : "";
    const typed = this.#highSurrogate ? "" : text.repeat(Math.min(repeats || 1, LARGEST_PARAMETER));
    return (isAltRelease ? blank : "") + typed;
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
