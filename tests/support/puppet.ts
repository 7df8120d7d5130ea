import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import { DEADLINE_MS, DENO_RUN, fixtureApp, projectPath, Sandbox } from "./dure.ts";

/** The command that runs a script of fixtures/input. */
export function inputFixture(name, ...args) {
  return [...DENO_RUN, "--allow-ffi", projectPath(`fixtures/input/${name}`), ...args];
}

/** The test's end of fixtures/apps/puppet.ts. Have something run `command`, then call it. */
export class Puppet {
  #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  command = fixtureApp("puppet.ts", String(this.#listener.addr.port));
  #calls = [];
  #connection;
  #writer = Promise.withResolvers();
  #serving = this.#serve().catch(() => {});

  /** Calls one of the fixture's functions, and gives its result. */
  async call(name, ...args) {
    const result = await within(systemClock, DEADLINE_MS, this.start(name, ...args));
    if (result !== LATE) return result;
    throw new Error(`The app did not finish ${name}(${JSON.stringify(args).slice(1, -1)})`);
  }

  /** The same with no deadline, for a call that may never return. */
  start(name, ...args) {
    const { promise, resolve } = Promise.withResolvers();
    const line = `${JSON.stringify({ id: this.#calls.push(resolve) - 1, name, args })}\n`;
    this.#writer.promise.then((writer) => writer.write(new TextEncoder().encode(line)))
      .catch(() => {});
    return promise;
  }

  async [Symbol.asyncDispose]() {
    this.#listener.close();
    try {
      this.#connection?.close();
    } catch {
      // The app has ended, which closed it.
    }
    await this.#serving;
  }

  async #serve() {
    this.#connection = await this.#listener.accept();
    this.#connection.setNoDelay();
    this.#writer.resolve(this.#connection.writable.getWriter());
    let pending = "";
    for await (const text of this.#connection.readable.pipeThrough(new TextDecoderStream())) {
      const lines = (pending + text).split("\n");
      pending = lines.pop();
      for (const { id, result } of lines.map((line) => JSON.parse(line))) this.#calls[id](result);
    }
  }
}

/** A sandbox in which puppets play both the user's shell and the app. */
export class Stage extends Sandbox {
  #puppets = new AsyncDisposableStack();

  puppet() {
    return this.#puppets.use(new Puppet());
  }

  /** A puppet on a terminal, with no dure in between. */
  bare(options) {
    const app = this.puppet();
    return { app, terminal: this.terminal(app.command, options) };
  }

  /** A puppet under `dure run FLAGS…` on a terminal. */
  attached(flags = [], options) {
    const app = this.puppet();
    return { app, terminal: this.dureOnTerminal(["run", ...flags, "--", ...app.command], options) };
  }

  /** A puppet under `dure run --detach FLAGS…`, at the size of a test's terminal. */
  async detached(flags = []) {
    const app = this.puppet();
    return { app, session: await this.start(["--size", "80x24", ...flags, "--", ...app.command]) };
  }

  async [Symbol.asyncDispose]() {
    await super[Symbol.asyncDispose]();
    await this.#puppets.disposeAsync();
  }
}

let marks = 0;

/** Has the app set a new title, and waits until the terminal has that and so all before it. */
export async function caughtUp({ app, terminal }, output = "") {
  const title = `mark ${++marks}`;
  await app.call("print", `${output}\x1b]2;${title}\x07`);
  await terminal.waitFor(() => terminal.screen.title === title);
}

/** The numbers of the puppet's numbered lines that a terminal holds, history included. */
export function numberedLines(terminal) {
  return terminal.screen.text({ history: true }).match(/(?<=^L)\d+/gm)?.map(Number) ?? [];
}

export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
