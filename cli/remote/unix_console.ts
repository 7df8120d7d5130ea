// The terminal on Linux and macOS, through the runtime alone: `--host` runs there without FFI.

import process from "node:process";
import type { Console, ConsoleInput, RawConsole } from "../../src/ports/console.ts";
import { stdout } from "../output.ts";

/** A terminal driver gives 1 KiB at a time on macOS, and 4 KiB on Linux. */
const FULL_READ_BYTES = 1000;

/** It reads `process.stdin`: a read of `Deno.stdin` cannot be stopped, and would take ssh's password. */
class UnixRawConsole implements RawConsole {
  #undo = new DisposableStack();
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #inputs: ConsoleInput[] = [];
  #onInput: (() => void) | undefined;

  constructor() {
    const { stdin } = process;
    const onResize = () => this.#push({ text: "", resized: true, isCut: false });
    const onData = (bytes: Uint8Array) => {
      const text = this.#decoder.decode(bytes, { stream: true });
      this.#push({ text, resized: false, isCut: bytes.length >= FULL_READ_BYTES });
    };
    // A terminal that has gone fails every call, and the hang-up signal reports that.
    if (stdin.listenerCount("error") === 0) stdin.on("error", () => {});
    stdin.setRawMode(true).on("data", onData).resume();
    this.#undo.defer(() => stdin.pause().off("data", onData).setRawMode(false));
    Deno.addSignalListener("SIGWINCH", onResize);
    this.#undo.defer(() => Deno.removeSignalListener("SIGWINCH", onResize));
  }

  async read(): Promise<ConsoleInput | null> {
    if (!this.#undo.disposed && this.#inputs.length === 0) {
      await new Promise<void>((resolve) => this.#onInput = resolve);
    }
    return this.#undo.disposed ? null : this.#inputs.shift()!;
  }

  write(text: string): void {
    // The runtime's raw mode still adds a carriage return to each line feed. A terminal takes a
    // vertical tab for a line feed, and the driver leaves that alone.
    stdout.write(text.replace(/(?<!\r)\n/g, "\v"));
  }

  release(): Promise<void> {
    this.#onInput?.();
    return Promise.try(() => this.#undo.dispose());
  }

  #push(input: ConsoleInput): void {
    this.#inputs.push(input);
    this.#onInput?.();
  }
}

export const unixConsole: Console = {
  isInteractive: () => Deno.stdin.isTerminal() && Deno.stdout.isTerminal(),
  size: () => Deno.consoleSize(),
  processIds: () => [Deno.pid],
  takeOver: () => new UnixRawConsole(),
};
