/** Bytes in both directions. Neither call ever blocks the thread. */
export interface ByteStream {
  /**
   * The next bytes, which are the caller's to keep, or null at the end of the stream. One read at a
   * time; not reading holds the writer back.
   */
  read(): Promise<Uint8Array | null>;
  /**
   * Resolves once the other side has room for all of `bytes`, which must stay unchanged until then.
   * Writes may overlap and keep their order. Rejects if the stream closes first.
   */
  write(bytes: Uint8Array): Promise<void>;
}
