import type { Console, ConsoleInput, RawConsole } from "../../src/ports/console.ts";
import {
  checkErrno,
  cString,
  Descriptor,
  EAGAIN,
  errno,
  libc,
  O_CLOEXEC,
  O_NONBLOCK,
  O_RDONLY,
} from "./libc.ts";
import { poller, READABLE } from "./poller.ts";

const READ_BYTES = 4096;
const TERMIOS_WORDS = 16;
const TCSANOW = 0;
/** Also drops what is still queued, which was encoded for the app. */
const TCSAFLUSH = 2;
/** In raw mode no key raises these. They end the input, so that the terminal is still restored. */
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

class PosixRawConsole implements RawConsole {
  #tty: Descriptor;
  #undo: DisposableStack;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #buffer = new Uint8Array(READ_BYTES);
  #resized = false;
  #hasEnded = false;

  constructor() {
    const api = libc();
    using undo = new DisposableStack();
    // Standard input is shared with the shell, so it must not be made non-blocking.
    const opened = api.open(cString("/dev/tty"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const tty = this.#tty = undo.use(new Descriptor("open /dev/tty", opened));
    const listen = (signal: Deno.Signal, note: () => void) => {
      const listener = () => (note(), void poller().forget(tty));
      Deno.addSignalListener(signal, listener);
      undo.defer(() => Deno.removeSignalListener(signal, listener));
    };
    listen("SIGWINCH", () => this.#resized = true);
    for (const signal of ENDING_SIGNALS) listen(signal, () => this.#hasEnded = true);

    const before = new Uint32Array(TERMIOS_WORDS);
    checkErrno("tcgetattr", api.tcgetattr(tty.fd, before));
    const raw = before.slice();
    api.cfmakeraw(raw);
    checkErrno("tcsetattr", api.tcsetattr(tty.fd, TCSANOW, raw));
    undo.defer(() => checkErrno("tcsetattr", api.tcsetattr(tty.fd, TCSAFLUSH, before)));
    this.#undo = undo.move();
  }

  async read(): Promise<ConsoleInput | null> {
    if (!this.#hasEnded && !this.#resized) await poller().ready(this.#tty, READABLE);
    if (this.#hasEnded) return null;
    const count = libc().read(this.#tty.fd, this.#buffer, BigInt(READ_BYTES));
    if (count === 0 || (count < 0 && errno() !== EAGAIN)) return null;
    const text = this.#decoder.decode(this.#buffer.subarray(0, Math.max(count, 0)), {
      stream: true,
    });
    const resized = this.#resized;
    this.#resized = false;
    return { text, resized, isCut: count === READ_BYTES };
  }

  write(text: string): void {
    const bytes = new TextEncoder().encode(text);
    for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
  }

  async release(): Promise<void> {
    using _undo = this.#undo;
    this.#hasEnded = true;
    await poller().forget(this.#tty);
  }
}

/** The terminal that this process runs on. */
export const posixConsole: Console = {
  isInteractive: () => Deno.stdin.isTerminal() && Deno.stdout.isTerminal(),
  size: () => Deno.consoleSize(),
  processIds: () => [Deno.pid],
  takeOver: () => new PosixRawConsole(),
};
