import type { ByteStream } from "./stream.ts";

/** A private stream between two of this user's processes. */
export interface Connection extends ByteStream {
  /**
   * A pending read gives null and pending writes reject. What was already written stays readable
   * for the peer. Safe to repeat.
   */
  close(): Promise<void>;
}

export interface Listener {
  /** Unguessable, and never used again. */
  readonly address: string;
  /** The next connection, or null once closed. One call at a time. */
  accept(): Promise<Connection | null>;
  /** Leaves accepted connections open. Safe to repeat. */
  close(): Promise<void>;
}

export interface Transport {
  /** A start-up listener takes one connection only. */
  listen(purpose: "session" | "startup"): Listener;
  /**
   * Gives undefined when nothing listens at `address`. Throws if it stays busy for `timeoutMs`, or
   * if another process than `serverPid` is behind it.
   */
  connect(
    address: string,
    options: { serverPid: number; timeoutMs: number },
  ): Promise<Connection | undefined>;
  /** False only when it is certain that nothing listens there. */
  exists(address: string): boolean;
}
