import { CLUSTER, CODE_POINT, TAB, TAIL, WORDS } from "../grid/row.ts";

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

  addByte(byte: number): void {
    this.#reserve(1)[this.length++] = byte;
  }

  /** A semicolon and a number below 256. */
  addParameter(value: number): void {
    const bytes = this.#reserve(4);
    let at = this.length;
    const tens = value / 10 | 0;
    bytes[at++] = 0x3b;
    if (value > 99) bytes[at++] = value > 199 ? 0x32 : 0x31;
    if (value > 9) bytes[at++] = 0x30 + tens % 10;
    bytes[at++] = 0x30 + value - tens * 10;
    this.length = at;
  }

  /**
   * Adds cells of a row while they are styled like the first, and are neither clusters nor tabs
   * after it. Returns the column where that ends.
   */
  addCells(cells: Int32Array, from: number, to: number): number {
    const bytes = this.#reserve((to - from) * 4);
    const fg = cells[from * WORDS + 1];
    const bg = cells[from * WORDS + 2];
    let at = this.length;
    let column = from;
    for (let word = from * WORDS; column < to; column++, word += WORDS) {
      const content = cells[word];
      if (cells[word + 1] !== fg || cells[word + 2] !== bg) break;
      if (content & (CLUSTER | TAB) && column > from) break;
      const code = content & CODE_POINT;
      if (code < 0x80) {
        if (content !== TAIL) bytes[at++] = code || 0x20;
        continue;
      }
      let following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      bytes[at++] = 0xff80 >> following | code >> 6 * following;
      while (following-- > 0) bytes[at++] = 0x80 | code >> 6 * following & 0x3f;
    }
    this.length = at;
    return column;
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
