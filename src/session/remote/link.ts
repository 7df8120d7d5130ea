import { type Clock, RestartableTimer, within } from "../../ports/clock.ts";
import type { Connection } from "../../ports/transport.ts";
import { concatBytes } from "../../support/bytes.ts";
import { encodeFrame, FrameDecoder, type WireFrame } from "../protocol/frames.ts";
import { GOODBYE_FRAME, HEARTBEAT_FRAME } from "./wire.ts";

const HEARTBEAT_MS = 2000;
/** How long a closing link waits for its last frames to be taken. */
export const FAREWELL_MS = 1000;

/**
 * A link is dead after this much silence, and up to one heartbeat more. The far end gives up first,
 * so that keys which are stuck in the network are not taken once the user has been told of the loss.
 */
const SILENCE_LIMIT_MS = { far: 8000, local: 12_000 } as const;

export interface LinkOptions {
  readonly clock: Clock;
  readonly end: keyof typeof SILENCE_LIMIT_MS;
  /** What has already been read from the connection. */
  readonly opening?: Uint8Array;
}

/** The local end holds no more than this on the word of another machine. */
const LOCAL_FRAME_BYTES = 1024 * 1024;
const NO_BODY = new Uint8Array();

/** Frames over one connection, for as long as the peer shows signs of life. */
export class Link implements AsyncDisposable {
  #connection: Connection;
  #clock: Clock;
  #silenceLimitMs: number;
  #decoder: FrameDecoder;
  #heartbeat: RestartableTimer;
  #lastBeatAt: number;
  #silentMs = 0;
  /** Ends the read that is under way. Silence counts only while there is one. */
  #endRead: ((end: null) => void) | undefined;
  #outgoing: Uint8Array[] = [];
  #writing: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(connection: Connection, { clock, end, opening }: LinkOptions) {
    this.#connection = connection;
    this.#clock = clock;
    this.#silenceLimitMs = SILENCE_LIMIT_MS[end];
    this.#decoder = new FrameDecoder(end === "local" ? LOCAL_FRAME_BYTES : undefined);
    if (opening?.length) this.#decoder.push(opening);
    this.#lastBeatAt = clock.wallTime();
    this.#heartbeat = new RestartableTimer(clock, () => this.#beat());
    this.#heartbeat.restart(HEARTBEAT_MS);
  }

  /** Never waits and never fails: a broken connection ends `receive`. */
  send(frame: WireFrame): void {
    if (this.#closed) return;
    this.#outgoing.push(encodeFrame(frame));
    this.#writing ??= this.#write();
  }

  /**
   * The next frame, or null once the link is closed, cut or silent. One call at a time.
   *
   * @throws {ProtocolError}
   */
  async receive(): Promise<WireFrame | null> {
    while (!this.#closed) {
      const frame = this.#decoder.next();
      if (frame?.kind === GOODBYE_FRAME) break;
      if (frame?.kind === HEARTBEAT_FRAME) continue;
      if (frame) return frame;
      const chunk = await new Promise<Uint8Array | null>((resolve) => {
        this.#endRead = resolve;
        this.#connection.read().then(resolve, () => resolve(null));
      });
      [this.#endRead, this.#silentMs] = [undefined, 0];
      if (!chunk) break;
      this.#decoder.push(chunk);
    }
    return null;
  }

  /** Says goodbye first: ssh does not pass on that a process has closed its output and stays. */
  close(): Promise<void> {
    this.send({ kind: GOODBYE_FRAME, body: NO_BODY });
    this.#heartbeat[Symbol.dispose]();
    this.#endRead?.(null);
    return this.#closed ??= within(this.#clock, FAREWELL_MS, Promise.resolve(this.#writing))
      .then(() => this.#connection.close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #write(): Promise<void> {
    do {
      await this.#connection.write(concatBytes(this.#outgoing.splice(0))).catch(() => {});
    } while (this.#outgoing.length > 0);
    this.#writing = undefined;
  }

  #beat(): void {
    // Timers stand still while a machine sleeps, and the time of day does not. After such a gap the
    // peer has given up, so there is nothing to wait for.
    const gapMs = this.#clock.wallTime() - this.#lastBeatAt;
    this.#lastBeatAt += gapMs;
    if (this.#endRead) this.#silentMs += HEARTBEAT_MS;
    if (this.#silentMs > this.#silenceLimitMs || gapMs > SILENCE_LIMIT_MS.local) {
      return void this.close();
    }
    if (!this.#writing) this.send({ kind: HEARTBEAT_FRAME, body: NO_BODY });
    this.#heartbeat.restart(HEARTBEAT_MS);
  }
}
