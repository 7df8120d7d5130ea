import type { Connection } from "./transport.ts";

/** A program on three pipes. Reads are its standard output, and closing it ends the program. */
export interface ChildProcess extends Connection {
  /** The next bytes of its standard error, or null at the end. One read at a time. */
  readError(): Promise<Uint8Array | null>;
  /** Resolves with its status, which is 255 if a signal has ended it. */
  readonly exited: Promise<number>;
}
