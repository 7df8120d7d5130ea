import { concatBytes } from "../support/bytes.ts";

const NOTHING = new Uint8Array(0);

/** Decodes UTF-8 that arrives in pieces. Unlike a streaming decoder, it shows what it holds back. */
export class Utf8Stream {
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #unfinished = NOTHING;

  /** The first bytes of a character whose last have not arrived. */
  get unfinished(): Uint8Array {
    return this.#unfinished;
  }

  decode(piece: Uint8Array): string {
    const bytes = concatBytes([this.#unfinished, piece]);
    const end = endOfWholeCharacters(bytes);
    this.#unfinished = end === bytes.length ? NOTHING : Uint8Array.from(bytes.subarray(end));
    return this.#decoder.decode(bytes.subarray(0, end));
  }
}

function endOfWholeCharacters(bytes: Uint8Array): number {
  for (let have = 1; have <= Math.min(3, bytes.length); have++) {
    const byte = bytes[bytes.length - have];
    if ((byte & 0xc0) === 0x80) continue;
    const need = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
    return have < need ? bytes.length - have : bytes.length;
  }
  return bytes.length;
}
