/** Standard output or standard error. */
export interface OutputStream {
  /** Whether the user has set `NO_COLOR`. */
  readonly noColor: boolean;
  isTerminal(): boolean;
  /** The terminal's width. */
  columns(): number;
  /** False if nobody reads it any more. */
  write(text: string): boolean;
  /** Where `write` does not wait for the reader: waits until more should be written. */
  room?(): Promise<void> | undefined;
  /** There too: resolves with whether all that was written has reached the reader. */
  delivered?(): Promise<boolean>;
}

/** Standard input. */
export interface InputStream {
  /** The next bytes, or null at its end. */
  read(): Promise<Uint8Array | null>;
  /** A line as the user types it, with its line end unless they gave up. Absent without a terminal. */
  readonly readLine?: () => Promise<string>;
}
