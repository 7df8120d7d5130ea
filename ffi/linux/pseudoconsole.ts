import type {
  ExitStatus,
  InputState,
  Launch,
  Pseudoconsole,
  PseudoconsoleBinding,
} from "../../src/ports/pseudoconsole.ts";
import { DureError } from "../../src/support/errors.ts";
import type { Size } from "../../src/support/size.ts";
import { EAGAIN, errno, libc, PosixError } from "./libc.ts";
import { hasData, poller, READABLE, WRITABLE } from "./poller.ts";
import { ProcessTree } from "./process_tree.ts";
import { Pty } from "./pty.ts";
import { spawnOnTerminal } from "./spawn.ts";

const READ_BYTES = 64 * 1024;

/**
 * Runs apps on Linux pseudoterminals. It needs glibc 2.29, Linux 5.3 and `--allow-ffi`.
 *
 * An app that inherits the environment gets `TERM=xterm-256color`, and neither `COLUMNS` nor
 * `LINES`. An app that dure ends reports `SIGKILL`.
 */
export class PosixPtyBinding implements PseudoconsoleBinding {
  spawn(launch: Launch): Pseudoconsole {
    using undo = new DisposableStack();
    const pty = undo.use(new Pty(launch.size));
    const spawn = () => spawnOnTerminal(launch, pty.path);
    const tree = new ProcessTree(spawn, launch.allowBreakaway ?? false);
    undo.move();
    return new PosixPseudoconsole(pty, tree);
  }
}

class PosixPseudoconsole implements Pseudoconsole {
  readonly pid: number;
  readonly exited: Promise<ExitStatus>;
  readonly echoesTypeAhead = true;
  #api = libc();
  #pty: Pty;
  #tree: ProcessTree;
  #buffer = new Uint8Array(READ_BYTES);
  /** The last of the writes that wait for room. */
  #backlog: Promise<void> | undefined;
  #state: "open" | "hung-up" | "closed" = "open";
  #hangingUp: Promise<void> | undefined;

  constructor(pty: Pty, tree: ProcessTree) {
    this.#pty = pty;
    this.#tree = tree;
    this.pid = tree.pid;
    this.exited = tree.exited;
  }

  async read(): Promise<Uint8Array | null> {
    for (;;) {
      // Waiting first gives timers their turn, however fast the app prints.
      if (this.#state === "open") await poller().ready(this.#pty.master, READABLE);
      if (this.#state === "closed") return null;
      const length = this.#drain();
      if (length > 0) return this.#buffer.slice(0, length);
      if (this.#state === "hung-up") return null;
    }
  }

  write(bytes: Uint8Array): Promise<void> {
    const backlog = this.#backlog?.then(() => this.#send(bytes)) ?? this.#send(bytes);
    const clear = () => {
      if (this.#backlog === backlog) this.#backlog = undefined;
    };
    backlog.then(clear, clear);
    return this.#backlog = backlog;
  }

  inputState(): Promise<InputState> {
    return Promise.try(() => this.#pty.inputState);
  }

  isBusy(): Promise<boolean> {
    // In this order: a thread may write and then go to sleep.
    return Promise.try(() => this.#tree.isRunnable() || hasData(this.#pty.master));
  }

  resize(size: Size): void {
    this.#pty.resize(size);
  }

  hangUp(): Promise<void> {
    return this.#hangingUp ??= this.#tree.end().then(() => {
      if (this.#state === "open") this.#state = "hung-up";
      return poller().forget(this.#pty.master);
    });
  }

  async close(): Promise<void> {
    // Killing comes first: closing the terminal would send SIGHUP, and race it for the status.
    const ended = this.hangUp();
    this.#state = "closed";
    const forgotten = poller().forget(this.#pty.master);
    this.#pty[Symbol.dispose]();
    await Promise.all([ended, forgotten]);
  }

  /** The kernel gives 4 KB a call, so a flood is gathered here before anyone is woken. */
  #drain(): number {
    let length = 0;
    while (length < READ_BYTES) {
      const room = this.#buffer.subarray(length);
      const count = this.#api.read(this.#pty.master.fd, room, BigInt(room.length));
      if (count < 0 && errno() !== EAGAIN) throw new PosixError("Reading the terminal");
      if (count <= 0) break;
      length += count;
    }
    return length;
  }

  async #send(bytes: Uint8Array): Promise<void> {
    for (let rest = bytes as Uint8Array<ArrayBuffer>;;) {
      if (this.#state !== "open") throw new DureError("The terminal is closed");
      const count = this.#api.write(this.#pty.master.fd, rest, BigInt(rest.length));
      if (count < 0 && errno() !== EAGAIN) throw new PosixError("Writing to the terminal");
      if (count === rest.length) return;
      if (count > 0) rest = rest.subarray(count);
      else await poller().ready(this.#pty.master, WRITABLE);
    }
  }
}
