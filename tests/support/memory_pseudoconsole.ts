import { FORCED_EXIT_CODE } from "../../src/ports/pseudoconsole.ts";
import { MemoryPipe } from "./memory_stream.ts";

/** A pseudoconsole whose app is the test: it calls `print` and `exit`, and looks at `typed`. */
export class MemoryPseudoconsole {
  static #nextPid = 5000;
  pid = MemoryPseudoconsole.#nextPid++;
  output = new MemoryPipe(64 * 1024);
  typed = "";
  /** Called with each piece of input. */
  onInput = (_text) => {};
  /** When false, writes wait until the console closes. */
  readsInput = true;
  running = true;
  closed = false;
  #exit = Promise.withResolvers();
  #blocked = new MemoryPipe(0);
  #decoder = new TextDecoder();
  exited = this.#exit.promise;

  constructor(launch) {
    this.launch = launch;
    this.size = launch.size;
  }

  /** Resolves when the console has taken the output, or has closed. */
  print(data) {
    return this.output.write(data).catch(() => {});
  }

  exit(code) {
    this.running = false;
    this.#exit.resolve({ code });
  }

  read() {
    return this.output.read();
  }

  write(bytes) {
    if (this.closed || !this.readsInput) return this.#blocked.write(bytes);
    const text = this.#decoder.decode(bytes, { stream: true });
    this.typed += text;
    this.onInput(text);
    return Promise.resolve();
  }

  resize(size) {
    this.size = size;
  }

  async hangUp() {
    this.exit(FORCED_EXIT_CODE);
    this.output.capacity = Infinity;
    await this.print("");
    this.output.end();
  }

  close() {
    this.exit(FORCED_EXIT_CODE);
    this.closed = true;
    this.output.abort();
    this.#blocked.end();
    return Promise.resolve();
  }
}

/** Keeps what it spawns in `apps`, and hands each to `onSpawn`. */
export class MemoryBinding {
  apps = [];

  constructor(onSpawn = (_app) => {}) {
    this.onSpawn = onSpawn;
  }

  spawn(launch) {
    const app = new MemoryPseudoconsole(launch);
    this.onSpawn(app);
    this.apps.push(app);
    return app;
  }
}
