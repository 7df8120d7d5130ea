import { WORDS } from "../grid/row.ts";

const encoder = new TextEncoder();

/** Gathers output as UTF-8, without a string for each piece. */
export class Utf8Builder {
  length = 0;
  #bytes = new Uint8Array(1024);

  /** What has gathered. The next change may overwrite it. */
  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  add(text: string): void {
    const bytes = this.#reserve(text.length * 3);
    this.length += encoder.encodeInto(text, bytes.subarray(this.length)).written;
  }

  addPair(first: number, second: number): void {
    const bytes = this.#reserve(2);
    bytes[this.length++] = first;
    bytes[this.length++] = second;
  }

  addCodePoint(code: number): void {
    const bytes = this.#reserve(4);
    if (code < 0x80) {
      bytes[this.length++] = code;
      return;
    }
    let following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[this.length++] = 0xff80 >> following | code >> 6 * following;
    while (following-- > 0) bytes[this.length++] = 0x80 | code >> 6 * following & 0x3f;
  }

  /** A semicolon and a number below 1,000. */
  addParameter(value: number): void {
    const bytes = this.#reserve(4);
    bytes[this.length++] = 0x3b;
    if (value > 99) bytes[this.length++] = 0x30 + value / 100;
    if (value > 9) bytes[this.length++] = 0x30 + value / 10 % 10;
    bytes[this.length++] = 0x30 + value % 10;
  }

  /** Adds up to `most` cells, while they are ASCII and styled like the first. Returns how many. */
  addAscii(cells: Int32Array, start: number, most: number): number {
    const bytes = this.#reserve(most);
    const from = this.length;
    const fg = cells[start + 1];
    const bg = cells[start + 2];
    let at = from;
    for (let word = start; at < from + most; word += WORDS) {
      const content = cells[word];
      if (content > 0x7f || cells[word + 1] !== fg || cells[word + 2] !== bg) break;
      bytes[at++] = content || 0x20;
    }
    this.length = at;
    return at - from;
  }

  #reserve(count: number): Uint8Array {
    if (this.length + count > this.#bytes.length) {
      const larger = new Uint8Array((this.length + count) * 2);
      larger.set(this.bytes);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}
