import { DureError } from "../../src/support/errors.ts";
import { MemoryPipe } from "./memory_stream.ts";

/** The pipes of a machine. */
export class MemoryNetwork {
  /** What one direction of a new connection holds before its writer has to wait. */
  capacity = 64 * 1024;
  /** Written by anyone and not yet taken by a pipe: memory that a writer is made to hold. */
  waitingBytes = 0;
  #listeners = new Map();
  #count = 0;

  transport(process) {
    return {
      listen: (purpose) => process.callNow("listen", () => this.#listen(purpose, process)),
      connect: (address, { serverPid }) =>
        process.call("connect", () => this.#connect(address, serverPid, process)),
      exists: (address) => this.#listeners.has(address),
    };
  }

  #listen(purpose, process) {
    const address = `pipe-${purpose}-${++this.#count}`;
    const listener = { process, backlog: [], arrival: Promise.withResolvers() };
    this.#listeners.set(address, listener);
    const held = process.hold(() => {
      this.#listeners.delete(address);
      for (const connection of listener.backlog.splice(0)) connection.close();
      listener.arrival.resolve();
    });
    const accept = async () => {
      while (this.#listeners.has(address) && listener.backlog.length === 0) {
        await (listener.arrival = Promise.withResolvers()).promise;
      }
      return listener.backlog.shift() ?? null;
    };
    return {
      address,
      accept: () => process.call("accept", accept),
      close: () => process.result(held[Symbol.dispose]()),
    };
  }

  #connect(address, serverPid, client) {
    const listener = this.#listeners.get(address);
    if (!listener) return undefined;
    const server = listener.process;
    if (server.pid !== serverPid) throw new DureError(`Its pipe belongs to process ${server.pid}`);
    const [up, down] = [new MemoryPipe(this.capacity), new MemoryPipe(this.capacity)];
    listener.backlog.push(this.#end(server, client, up, down));
    listener.arrival.resolve();
    return this.#end(client, server, down, up);
  }

  #end(process, peer, incoming, outgoing) {
    const held = process.hold(() => {
      incoming.abort();
      outgoing.end();
    });
    // A pipe that has failed once is broken for both of its ends.
    const use = (name, action, detail) => {
      try {
        return process.result(process.callNow(name, action, detail));
      } catch (error) {
        held[Symbol.dispose]();
        return process.result(Promise.reject(error));
      }
    };
    const write = (bytes) => {
      this.waitingBytes += bytes.length;
      return outgoing.write(bytes).finally(() => this.waitingBytes -= bytes.length);
    };
    return {
      read: () => use("pipe.read", () => incoming.read()),
      write: (bytes) => use("pipe.write", () => write(bytes), { bytes, peer }),
      close: () => process.result(held[Symbol.dispose]()),
    };
  }
}
