import { fromFileUrl } from "@std/path";
import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { encodeKey, encodeText } from "../../src/keys/encode.ts";
import { parseKey } from "../../src/keys/chord.ts";
import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import { Screen } from "../../src/screen/screen.ts";
import { describeUntil } from "../../src/wait/until.ts";
import { createWatcher } from "../../src/wait/watcher.ts";

const DEADLINE_MS = 30_000;

/** The command that runs a script of fixtures/input. */
export function inputFixture(name, ...args) {
  const script = fromFileUrl(new URL(`../../fixtures/input/${name}`, import.meta.url));
  return [Deno.execPath(), "run", "--quiet", "--no-config", "--allow-ffi", script, ...args];
}

/** An app on a real pseudoconsole, read into a screen, with nothing else of dure in between. */
export class LiveScreen {
  #app;
  #watchers = [];
  #reading;

  constructor(command, size = { columns: 80, rows: 24 }) {
    this.#app = new ConptyBinding().spawn({ command, size });
    const onQuery = ({ answer }) => answer && this.write(answer);
    this.screen = new Screen({ size, scrollback: 10, onQuery });
    this.#reading = this.#read();
  }

  write(text) {
    return this.#app.write(new TextEncoder().encode(text));
  }

  /** Types `text`, then presses each key. */
  send(text, ...keys) {
    const { modes } = this.screen;
    const pressed = keys.map((key) => encodeKey(parseKey(key), modes));
    return this.write(encodeText(text, modes) + pressed.join(""));
  }

  resize(size) {
    this.screen.resize(size);
    this.#app.resize(size);
    this.#check();
  }

  /** Starts a wait, which is one after input if `echo` is given. */
  async watch(until, echo) {
    const afterInput = echo === undefined ? undefined : { echo };
    const watcher = await createWatcher(this.screen, until, { clock: systemClock, afterInput });
    this.#watchers.push(watcher);
    watcher.check();
    return {
      watcher,
      met: async (deadline = DEADLINE_MS) => {
        if (await within(systemClock, deadline, watcher.met) !== LATE) return;
        throw new Error(`Timed out waiting for ${describeUntil(until)}:\n${this.screen.text()}`);
      },
    };
  }

  async waitFor(until) {
    await (await this.watch(until)).met();
  }

  async [Symbol.asyncDispose]() {
    for (const watcher of this.#watchers) watcher[Symbol.dispose]();
    await this.#app.close();
    await this.#reading;
    this.screen[Symbol.dispose]();
  }

  async #read() {
    for (let output; (output = await this.#app.read());) {
      this.screen.write(output);
      this.#check();
    }
  }

  #check() {
    for (const watcher of this.#watchers) watcher.check();
  }
}
