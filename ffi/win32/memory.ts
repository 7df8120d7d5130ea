// Memory that Windows reads and writes: structs, addresses and UTF-16 strings.

import { kernel32 } from "./api.ts";

/** Zeroed memory for a C struct or an out-parameter, with little-endian fields. */
export class Struct {
  readonly bytes: Uint8Array<ArrayBuffer>;
  #view: DataView;

  constructor(size: number) {
    const buffer = new ArrayBuffer(size);
    this.bytes = new Uint8Array(buffer);
    this.#view = new DataView(buffer);
  }

  /** Valid only while the caller keeps this object alive. */
  get address(): bigint {
    return Deno.UnsafePointer.value(Deno.UnsafePointer.of(this.bytes));
  }

  i16(offset: number): number {
    return this.#view.getInt16(offset, true);
  }

  u16(offset: number): number {
    return this.#view.getUint16(offset, true);
  }

  u32(offset = 0): number {
    return this.#view.getUint32(offset, true);
  }

  u64(offset = 0): bigint {
    return this.#view.getBigUint64(offset, true);
  }

  setU16(offset: number, value: number): this {
    this.#view.setUint16(offset, value, true);
    return this;
  }

  setU32(offset: number, value: number): this {
    this.#view.setUint32(offset, value, true);
    return this;
  }

  setU64(offset: number, value: bigint): this {
    this.#view.setBigUint64(offset, value, true);
    return this;
  }

  setWide(offset: number, units: Uint16Array): this {
    new Uint16Array(this.bytes.buffer, offset).set(units);
    return this;
  }
}

/** `text` as a NUL-terminated wide string. */
export function wide(text: string): Uint16Array<ArrayBuffer> {
  const units = new Uint16Array(text.length + 1);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return units;
}

/** Engines limit how many arguments one call may have. */
const UNITS_PER_CALL = 8192;

/** The string that `units` spell. Unlike a TextDecoder, it keeps the lone surrogates of names. */
export function fromUnits(units: Uint16Array): string {
  let text = "";
  for (let at = 0; at < units.length; at += UNITS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + UNITS_PER_CALL));
  }
  return text;
}

/** The NUL-terminated wide string at the start of `units`. */
export function fromWide(units: Uint16Array): string {
  return fromUnits(units.subarray(0, units.indexOf(0)));
}

/** The NUL-terminated wide string in memory that Windows owns. */
export function wideAt(address: bigint): string {
  const units = new Uint16Array(kernel32().lstrlenW(address));
  if (units.length > 0) Deno.UnsafePointerView.copyInto(Deno.UnsafePointer.create(address)!, units);
  return fromUnits(units);
}
