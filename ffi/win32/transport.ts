import { sleep, systemClock } from "../../src/ports/clock.ts";
import type { Connection, Listener, Transport } from "../../src/ports/transport.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { check, ERROR_FILE_NOT_FOUND, ERROR_PIPE_BUSY, hasCode } from "./error.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import { Struct, wide } from "./memory.ts";
import { FILE_FLAG_OVERLAPPED, Pipe, randomPipeName } from "./pipe.ts";

const SECURITY_SQOS_PRESENT = 0x10_0000;
const SECURITY_IDENTIFICATION = 0x1_0000;
/** Without the last two, whoever serves the pipe could act as this user. */
export const CLIENT_FLAGS = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
const BUSY_RETRY_MS = 2;

class PipeListener implements Listener {
  readonly address: string;
  /** One instance always listens: a name with none would read as a session that is gone. */
  #spare: Pipe;
  #single: boolean;
  #closed = false;

  constructor(prefix: string, single: boolean) {
    this.address = randomPipeName(prefix);
    this.#single = single;
    this.#spare = Pipe.create(this.address, { first: true, single });
  }

  async accept(): Promise<Connection | null> {
    const pipe = this.#spare;
    try {
      if (!this.#closed) await pipe.connected();
    } catch (error) {
      if (!this.#closed) throw error;
    }
    if (this.#closed) return null;
    if (this.#single) this.#closed = true;
    else this.#spare = Pipe.create(this.address, { first: false });
    return pipe;
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await this.#spare.close();
  }
}

/** A record is only a file: the name in it must not lead to a disk or to another machine. */
function isOwnAddress(address: string): boolean {
  return /^\\\\\.\\pipe\\dure-[\w-]+$/.test(address);
}

async function openPipe(address: string, timeoutMs: number): Promise<Handle | undefined> {
  const deadline = systemClock.now() + timeoutMs;
  for (;;) {
    try {
      return openHandle(address, { access: GENERIC_READ_WRITE, share: 0, flags: CLIENT_FLAGS });
    } catch (error) {
      if (hasCode(error, ERROR_FILE_NOT_FOUND)) return undefined;
      if (!hasCode(error, ERROR_PIPE_BUSY)) throw error;
      if (systemClock.now() >= deadline) {
        throw new DureError(`Its pipe stayed busy for ${timeoutMs / 1000} s`, { cause: error });
      }
      await sleep(systemClock, BUSY_RETRY_MS);
    }
  }
}

export const pipeTransport: Transport = {
  listen: (purpose) =>
    purpose === "startup"
      ? new PipeListener("dure-startup", true)
      : new PipeListener("dure", false),

  async connect(address, { serverPid, timeoutMs }) {
    if (!isOwnAddress(address)) throw new DureError(`${address} is not the name of a dure pipe`);
    const handle = await openPipe(address, timeoutMs);
    if (!handle) return undefined;
    using unlessVerified = new DisposableStack();
    unlessVerified.use(handle);
    const server = new Struct(4);
    check(
      "GetNamedPipeServerProcessId",
      kernel32().GetNamedPipeServerProcessId(handle.value, server.bytes),
    );
    if (server.u32() !== serverPid) {
      throw new DureError(`Its pipe belongs to process ${server.u32()}, not ${serverPid}`);
    }
    unlessVerified.move();
    return new Pipe(handle);
  },

  exists(address) {
    if (!isOwnAddress(address)) return false;
    const api = kernel32();
    return api.WaitNamedPipeW(wide(address), 1) !== 0 ||
      api.GetLastError() !== ERROR_FILE_NOT_FOUND;
  },
};
