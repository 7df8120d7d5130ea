import { Buffer } from "node:buffer";

/** One direction of a pipe. A write waits while more than `capacity` bytes are unread. */
export class MemoryPipe {
  #chunks = [];
  #writers = [];
  #reader;
  #ended = false;

  constructor(capacity = Infinity) {
    this.capacity = capacity;
  }

  get unread() {
    return this.#chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  }

  write(data) {
    if (this.#ended) return Promise.reject(new Error("the pipe is closed"));
    const writer = Promise.withResolvers();
    this.#writers.push({ ...writer, bytes: new Uint8Array(Buffer.from(data)) });
    this.#flow();
    return writer.promise;
  }

  read() {
    const reader = this.#reader = Promise.withResolvers();
    this.#flow();
    return reader.promise;
  }

  /** What is already in the pipe stays readable. Writes that wait for room fail. */
  end() {
    this.#ended = true;
    for (const writer of this.#writers.splice(0)) writer.reject(new Error("the pipe is closed"));
    this.#flow();
  }

  /** Ends the pipe and loses what is in it. */
  abort() {
    this.#chunks = [];
    this.end();
  }

  failRead(error) {
    this.#reader.reject(error);
    this.#reader = undefined;
  }

  #flow() {
    while (this.#writers.length > 0 && this.unread < this.capacity) {
      const writer = this.#writers.shift();
      this.#chunks.push(writer.bytes);
      writer.resolve();
    }
    if (!this.#reader || (this.#chunks.length === 0 && !this.#ended)) return;
    this.#reader.resolve(this.#chunks.shift() ?? null);
    this.#reader = undefined;
    this.#flow();
  }
}
