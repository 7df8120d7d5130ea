import type { Connection } from "../../ports/transport.ts";
import { encodeFrame, FrameDecoder, ProtocolError, type WireFrame } from "./frames.ts";
import { toFrame } from "./message_frames.ts";
import { readToClient, readToSupervisor, type ToClient, type ToSupervisor } from "./messages.ts";

/** Messages over a connection, in order in each direction. */
export class Channel<In, Out extends ToClient | ToSupervisor> implements AsyncDisposable {
  #connection: Connection;
  #read: (frame: WireFrame) => In;
  #decoder = new FrameDecoder();
  #lastSend: Promise<boolean> = Promise.resolve(true);

  constructor(connection: Connection, read: (frame: WireFrame) => In) {
    this.#connection = connection;
    this.#read = read;
  }

  /**
   * Queues `message` at once. Resolves true when the connection has taken it, and false if the peer
   * has gone, which whoever is receiving will find out too.
   */
  send(message: Out): Promise<boolean> {
    return this.#lastSend = this.#connection.write(encodeFrame(toFrame(message)))
      .then(() => true, () => false);
  }

  /** Resolves when all that was sent so far has been taken, or never will be. */
  flushed(): Promise<boolean> {
    return this.#lastSend;
  }

  /** The next message, or null once the peer has closed. One call at a time. */
  async receive(): Promise<In | null> {
    for (;;) {
      const message = this.receiveNow();
      if (message) return message;
      const chunk = await this.#connection.read();
      if (chunk) this.#decoder.push(chunk);
      else if (this.#decoder.isMidFrame) throw new ProtocolError("A message was cut short");
      else return null;
    }
  }

  /** The next message, if it has already arrived. */
  receiveNow(): In | undefined {
    const frame = this.#decoder.next();
    return frame && this.#read(frame);
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export type SupervisorChannel = Channel<ToSupervisor, ToClient>;
export type ClientChannel = Channel<ToClient, ToSupervisor>;

/** The supervisor's end. */
export function supervisorChannel(connection: Connection): SupervisorChannel {
  return new Channel(connection, readToSupervisor);
}

/** A client's end. */
export function clientChannel(connection: Connection): ClientChannel {
  return new Channel(connection, readToClient);
}
