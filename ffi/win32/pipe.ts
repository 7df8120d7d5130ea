import type { Connection } from "../../src/ports/transport.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { joinPort, Operation } from "./completion_port.ts";
import {
  ERROR_BROKEN_PIPE,
  ERROR_NO_DATA,
  ERROR_PIPE_CONNECTED,
  ERROR_PIPE_NOT_CONNECTED,
  hasCode,
} from "./error.ts";
import { Handle } from "./handle.ts";
import { wide } from "./memory.ts";
import { privatePipeAttributes } from "./security.ts";

export const FILE_FLAG_OVERLAPPED = 0x4000_0000;
const PIPE_ACCESS_DUPLEX = 3;
const FILE_FLAG_FIRST_PIPE_INSTANCE = 0x8_0000;
const PIPE_TYPE_MESSAGE = 4;
const PIPE_REJECT_REMOTE_CLIENTS = 8;
const PIPE_UNLIMITED_INSTANCES = 255;
/** Enough that a flood costs few calls; small enough that Ctrl+C shows soon on a slow link. */
const BUFFER_BYTES = 64 * 1024;

/** A name that nobody can guess, and so nobody can take first. */
export function randomPipeName(prefix: string): string {
  return `\\\\.\\pipe\\${prefix}-${crypto.getRandomValues(new Uint8Array(16)).toHex()}`;
}

/** The open mode and pipe mode of a server end: a local byte stream, overlapped. */
export function pipeModes(first: boolean): [openMode: number, pipeMode: number] {
  // Asking to be first fails if the name exists at all, even as an instance of our own.
  const exclusive = first ? FILE_FLAG_FIRST_PIPE_INSTANCE : 0;
  return [PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | exclusive, PIPE_REJECT_REMOTE_CLIENTS];
}

/** One end of a named pipe, overlapped. */
export class Pipe implements Connection {
  #handle: Handle;
  #reading: Operation;
  #writing: Operation;
  #buffer: Uint8Array<ArrayBuffer> | undefined;
  /** The newest write that has not finished. */
  #lastWrite: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  /** Takes over `handle`, which must be open for overlapped I/O. */
  constructor(handle: Handle) {
    using unlessJoined = new DisposableStack();
    joinPort(unlessJoined.use(handle));
    unlessJoined.move();
    this.#handle = handle;
    this.#reading = new Operation("Reading a pipe", handle);
    this.#writing = new Operation("Writing to a pipe", handle);
  }

  /** Creates a server end that only this user can reach. With `messages`, each write is one. */
  static create(
    name: string,
    options: { first: boolean; single?: boolean; messages?: boolean },
  ): Pipe {
    const [openMode, pipeMode] = pipeModes(options.first);
    const security = privatePipeAttributes();
    const created = kernel32().CreateNamedPipeW(
      wide(name),
      openMode,
      pipeMode | (options.messages ? PIPE_TYPE_MESSAGE : 0),
      options.single ? 1 : PIPE_UNLIMITED_INSTANCES,
      BUFFER_BYTES,
      BUFFER_BYTES,
      0,
      security,
    );
    return new Pipe(new Handle("CreateNamedPipeW", created));
  }

  /** On a server end, waits until a client has connected. Rejects if closed first. */
  async connected(): Promise<void> {
    try {
      await this.#reading.start(
        null,
        (overlapped) => kernel32().ConnectNamedPipe(this.#handle.value, overlapped),
      );
    } catch (error) {
      // A client came before we asked, and with the second code has left again.
      if (!hasCode(error, ERROR_PIPE_CONNECTED, ERROR_NO_DATA)) throw error;
    }
  }

  async read(): Promise<Uint8Array | null> {
    const buffer = this.#buffer ??= new Uint8Array(BUFFER_BYTES);
    try {
      while (!this.#closed) {
        const result = this.#reading.start(
          buffer,
          (overlapped) =>
            kernel32().ReadFile(this.#handle.value, buffer, buffer.length, null, overlapped),
        );
        // If reads that finish at once never yielded, a flood would starve the keys that stop it.
        const count = await (typeof result === "number" ? this.#reading.requeue() : result);
        if (count > 0) return buffer.slice(0, count);
      }
    } catch (error) {
      const ended = hasCode(error, ERROR_BROKEN_PIPE, ERROR_PIPE_NOT_CONNECTED);
      if (!ended && !this.#closed) throw error;
    }
    return null;
  }

  async write(bytes: Uint8Array): Promise<void> {
    const unfinished = this.#lastWrite?.then(() => this.#writeNow(bytes)) ?? this.#writeNow(bytes);
    if (!unfinished) return;
    this.#lastWrite = unfinished;
    await unfinished;
    // After a failure it stays, and fails every later write: they would leave a gap in the stream.
    if (this.#lastWrite === unfinished) this.#lastWrite = undefined;
  }

  /** Gives nothing when the pipe had room, which spares a keystroke a trip through the port. */
  #writeNow(bytes: Uint8Array): Promise<void> | undefined {
    if (this.#closed) throw new DureError("The pipe is closed");
    if (bytes.length === 0) return;
    const result = this.#writing.start(
      bytes,
      (overlapped) =>
        kernel32().WriteFile(
          this.#handle.value,
          bytes as Uint8Array<ArrayBuffer>,
          bytes.length,
          null,
          overlapped,
        ),
    );
    const writeRest = (written: number) => this.#writeNow(bytes.subarray(written));
    if (typeof result !== "number") return result.then(writeRest);
    return result < bytes.length ? writeRest(result) : undefined;
  }

  close(): Promise<void> {
    // Not DisconnectNamedPipe, which would discard what the peer has yet to read.
    return this.#closed ??= Promise.all([this.#reading.cancel(), this.#writing.cancel()])
      .then(() => this.#handle[Symbol.dispose]());
  }
}
