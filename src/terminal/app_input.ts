import type { Pseudoconsole } from "../ports/pseudoconsole.ts";
import { DureError } from "../support/errors.ts";

/** With more than this waiting for the app, clients are asked to wait in turn. */
const HIGH_WATER_BYTES = 1024 * 1024;

/** The app's input. A console that takes none must hold up nobody but the one who is typing. */
export class AppInput {
  #app: Pseudoconsole;
  #onWrite: () => void;
  #encoder = new TextEncoder();
  #waitingBytes = 0;

  constructor(app: Pseudoconsole, onWrite: () => void) {
    this.#app = app;
    this.#onWrite = onWrite;
  }

  get isCongested(): boolean {
    return this.#waitingBytes > HIGH_WATER_BYTES;
  }

  /** Whether what reads it is known to take Enter however soon it comes. */
  get takesEnterAtOnce(): boolean {
    return this.#app.readsPlainLines?.() ?? false;
  }

  /** Queues the input at once, and resolves when the console has taken it. */
  async write(input: Uint8Array | string): Promise<void> {
    const bytes = typeof input === "string" ? this.#encoder.encode(input) : input;
    this.#waitingBytes += bytes.length;
    this.#onWrite();
    try {
      await this.#app.write(bytes);
    } catch (cause) {
      throw new DureError("The app's console has closed, so the input was not delivered", {
        cause,
      });
    } finally {
      this.#waitingBytes -= bytes.length;
    }
  }

  /** For input that nobody needs to hear about if the app has gone. */
  offer(input: Uint8Array | string): Promise<void> {
    return this.write(input).catch(() => {});
  }

  /** An app that asks without end and reads no answer must not fill our memory with them. */
  answer(reply: string): void {
    if (!this.isCongested) this.offer(reply);
  }
}
