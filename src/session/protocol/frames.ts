// A frame is a little-endian u32 length, which counts what follows it, a kind byte, and a body.

import { concatBytes } from "../../support/bytes.ts";
import { DureError } from "../../support/errors.ts";

/** The peer sent something that is not the protocol. Only that connection is at fault. */
export class ProtocolError extends DureError {
  override name = "ProtocolError";
}

export interface WireFrame {
  readonly kind: number;
  readonly body: Uint8Array;
}

/** Room for the longest paste, and for a full history as JSON cells. */
export const MAX_FRAME_BYTES = 256 * 1024 * 1024;
const LENGTH_BYTES = 4;

export function encodeFrame({ kind, body }: WireFrame): Uint8Array {
  const length = 1 + body.length;
  if (length > MAX_FRAME_BYTES) throw tooLong(length, MAX_FRAME_BYTES);
  const frame = new Uint8Array(LENGTH_BYTES + length);
  for (let i = 0; i < LENGTH_BYTES; i++) frame[i] = length >>> (8 * i);
  frame[LENGTH_BYTES] = kind;
  frame.set(body, LENGTH_BYTES + 1);
  return frame;
}

/** Cuts a stream into frames. It holds what has arrived, never what a length merely announces. */
export class FrameDecoder {
  #chunks: Uint8Array[] = [];
  #held = 0;
  /** Of the frame under way, once its header has arrived. */
  #length: number | undefined;
  #maxBytes: number;

  constructor(maxBytes: number = MAX_FRAME_BYTES) {
    this.#maxBytes = maxBytes;
  }

  /** Whether part of a frame is held. */
  get isMidFrame(): boolean {
    return this.#held > 0 || this.#length !== undefined;
  }

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
  }

  /** The next frame, if all of it has arrived. */
  next(): WireFrame | undefined {
    if (this.#length === undefined) {
      if (this.#held < LENGTH_BYTES) return undefined;
      this.#length = this.#take(LENGTH_BYTES).reduceRight((sum, byte) => sum * 256 + byte, 0);
    }
    if (this.#length === 0) throw new ProtocolError("A frame is empty");
    if (this.#length > this.#maxBytes) throw tooLong(this.#length, this.#maxBytes);
    if (this.#held < this.#length) return undefined;
    const bytes = this.#take(this.#length);
    this.#length = undefined;
    return { kind: bytes[0], body: bytes.subarray(1) };
  }

  #take(count: number): Uint8Array {
    if (this.#chunks[0].length < count) this.#chunks = [concatBytes(this.#chunks)];
    const first = this.#chunks[0];
    if (first.length === count) this.#chunks.shift();
    else this.#chunks[0] = first.subarray(count);
    this.#held -= count;
    return first.subarray(0, count);
  }
}

const decoder = new TextDecoder();

/** @throws {ProtocolError} */
export function parseJsonBody(body: Uint8Array): unknown {
  try {
    return JSON.parse(decoder.decode(body));
  } catch {
    // The parser's own message would quote the text, which may be a password.
    throw new ProtocolError("A message is not JSON");
  }
}

function tooLong(length: number, limit: number): ProtocolError {
  return new ProtocolError(`A message of ${length} bytes is over the limit of ${limit >> 20} MiB`);
}
