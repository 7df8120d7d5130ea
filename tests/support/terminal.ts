import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { parseKey } from "../../src/keys/chord.ts";
import { encodeKey, encodeText } from "../../src/keys/encode.ts";
import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import { Screen } from "../../src/screen/screen.ts";
import { Listeners } from "../../src/support/listeners.ts";

const DEADLINE_MS = 60_000;

/** The user's terminal, played by a test: the system's pseudoconsole, read into a screen. */
export class TestTerminal {
  /** Everything that it has been sent. */
  output = "";
  /** Decides what becomes of each query. By default it is answered at once. */
  onQuery = ({ answer }) => answer && this.write(answer);
  /** Awaited before each read: replace it to make the terminal slow, or to freeze it. */
  beforeRead = () => {};
  /** Notified after each piece of output. */
  changes = new Listeners();
  #console;
  #reading;

  constructor(launch, options = {}) {
    const { size = { columns: 80, rows: 24 }, scrollback = 20_000 } = options;
    const { binding = new ConptyBinding() } = options;
    this.screen = new Screen({ size, scrollback, onQuery: (query) => this.onQuery(query) });
    // As sshd's job does, this one dies with the terminal but lets a process break away.
    const defaults = { allowBreakaway: true, consoleHost: "system" };
    this.#console = binding.spawn({ ...defaults, ...launch, size });
    this.pid = this.#console.pid;
    this.consoleHost = this.#console.consoleHost;
    this.#reading = this.#read();
  }

  write(text) {
    return this.#console.write(new TextEncoder().encode(text)).catch(() => {});
  }

  /** Types `text`, then presses each key, in the encoding that this terminal has been asked for. */
  send(text, ...keys) {
    const { modes } = this.screen;
    const pressed = keys.map((key) => encodeKey(parseKey(key), modes));
    return this.write(encodeText(text, modes) + pressed.join(""));
  }

  readsPlainLines() {
    return this.#console.readsPlainLines();
  }

  resize(size) {
    this.screen.resize(size);
    this.#console.resize(size);
    this.changes.notify();
  }

  /** Waits for text on the screen, or until a function of this terminal gives true. */
  async waitFor(wanted) {
    const holds = typeof wanted === "function" ? wanted : () => this.screen.text().includes(wanted);
    const met = Promise.withResolvers();
    using _listener = this.changes.add(() => holds(this) && met.resolve());
    if (!holds(this)) await this.inTime(wanted, met.promise);
  }

  /** Waits for its process to end and for the last output, and gives the status. */
  async exit() {
    const { code } = await this.inTime("the exit", this.#console.exited);
    await this.inTime("the last output", Promise.all([this.#console.hangUp(), this.#reading]));
    return code;
  }

  /** Ends everything on it at once, as a closed window or a dropped link does. */
  close() {
    return this.#console.close();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  /** Awaits `work`, and fails with the screen if it takes too long. */
  async inTime(what, work) {
    const result = await within(systemClock, DEADLINE_MS, work);
    if (result !== LATE) return result;
    throw new Error(`Timed out waiting for ${what}. The screen was:\n${this.screen.text()}`);
  }

  async #read() {
    const decoder = new TextDecoder();
    for (;;) {
      await this.beforeRead();
      const bytes = await this.#console.read();
      if (!bytes) return;
      this.output += decoder.decode(bytes, { stream: true });
      this.screen.write(bytes);
      this.changes.notify();
    }
  }
}
