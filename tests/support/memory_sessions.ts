// What users do with sessions, each in a process of its own on a machine in memory.

import { assert, assertInstanceOf, assertStringIncludes } from "@std/assert";
import { Screen } from "../../src/screen/screen.ts";
import { showSession } from "../../src/session/client/attach.ts";
import { createContext } from "../../src/session/client/context.ts";
import { findSession } from "../../src/session/client/find.ts";
import { Session } from "../../src/session/client/session.ts";
import { infoOf } from "../../src/session/client/session_info.ts";
import { startSession } from "../../src/session/client/start.ts";
import { clientChannel } from "../../src/session/protocol/channel.ts";
import { DureError } from "../../src/support/errors.ts";
import { settle } from "./manual_clock.ts";
import { MemoryConsole } from "./memory_console.ts";
import { HOME, MemoryMachine } from "./memory_host.ts";

/** How `work` stands, so that a test can look without waiting for it. */
export function track(work, state = {}) {
  state.isDone = false;
  work.then((value) => state.value = value, (error) => state.error = error)
    .then(() => state.isDone = true);
  return state;
}

export function assertFailed({ error }, text, type = DureError) {
  assertInstanceOf(error, type);
  assertStringIncludes(error.message, text);
}

export function numberedLines(from, count) {
  return Array.from({ length: count }, (_, i) => `line ${from + i}`);
}

function start(process, { elevated: _elevated, trace: _trace, ...options }) {
  return startSession(process.context, ["app"], options).catch((error) => {
    process.startFailed = true;
    throw error;
  });
}

export class World extends MemoryMachine {
  loadScreen = () => Promise.resolve((options) => new Screen(options));

  /** A new process, with a `context` for the store. */
  client(options = {}) {
    const process = this.process(options);
    const supervisorCommand = () => ["dure", "__supervisor"];
    process.context = createContext(process.host, { supervisorCommand, trace: options.trace });
    return process;
  }

  /** Lets `ms` pass, and gives how `work` stands then. */
  async attempt(work, ms = 0) {
    const state = track(work);
    await this.clock.advance(ms);
    return state;
  }

  /** The result of `work`, which must be there after `ms`. */
  async finish(work, ms = 0) {
    const { isDone, value, error } = await this.attempt(work, ms);
    assert(isDone, `It was still waiting after ${ms} ms`);
    if (error) throw error;
    return value;
  }

  /** `dure run --detach`, not yet finished. */
  async launch(options = {}, process = this.client(options)) {
    const { record, channel } = await start(process, { ...options, attach: false });
    await channel.close();
    return record;
  }

  /** A running session: its app, its supervisor, its record and a handle on it. */
  async start(options) {
    const record = await this.finish(this.launch(options));
    const app = this.apps.at(-1);
    return { record, app, supervisor: app.supervisor, handle: this.open(record) };
  }

  open(record, options) {
    return new Session(this.client(options).context, record, options);
  }

  /** `dure run` in a new terminal. */
  run(options = {}) {
    return this.#terminal(options, async (process, attachOptions) => {
      const size = attachOptions.console.size();
      const started = await start(process, { ...options, size, attach: true });
      return await showSession(process.context, started.record, attachOptions, started.channel);
    });
  }

  /** `dure resume` or `dure watch` in a new terminal. */
  enter(selector, options = {}) {
    return this.#terminal(options, async ({ context }, attachOptions) => {
      return await showSession(context, await findSession(context, selector), attachOptions);
    });
  }

  /** The same, once it has got as far as it can without time passing. */
  async resume(selector = 1, options = {}) {
    const terminal = this.enter(selector, options);
    await settle();
    return terminal;
  }

  async print(app, output, ms = 0) {
    app.print(output);
    await this.clock.advance(ms);
  }

  async list(options) {
    return (await this.finish(this.client(options).context.store.list())).entries.map((each) =>
      infoOf(each)
    );
  }

  async states() {
    return (await this.list()).map(({ state }) => state);
  }

  /** A bare connection to a session, and a channel on it. */
  async dial({ address, owner }) {
    const connection = await this.process().host.transport
      .connect(address, { serverPid: owner.pid });
    return { connection, channel: clientChannel(connection) };
  }

  /** What the store holds, less the marks of retired ids and the restart records. */
  get files() {
    return this.disk.names(HOME).filter((name) => !/^retired-|\.restart$/.test(name));
  }

  file(name) {
    return this.disk.files.get(`${HOME}/${name}`);
  }

  setFile(name, text) {
    if (text === undefined) this.disk.delete(`${HOME}/${name}`);
    else this.disk.files.set(`${HOME}/${name}`, text);
  }

  #terminal(options, command) {
    const { size, mode = "restore", share, history, sharers = [], replies = {} } = options;
    const { detachKey, switchKey, choose } = options;
    const process = this.client(options);
    const console = Object.assign(new MemoryConsole(process, size), { sharers, replies });
    const warnings = [];
    const onWarning = (text) => warnings.push(text);
    const entered = [];
    const onAttached = (record, earlier) => {
      entered.push({ record, writtenBefore: console.written.length });
      earlier.forEach(onWarning);
    };
    const keysOf = () => ({ detachKey, switchKey });
    const choices = { mode, share, history, keysOf, choose };
    const work = command(process, { console, ...choices, onAttached, onWarning });
    return track(work.finally(() => process.kill(0)), {
      process,
      console,
      warnings,
      mode,
      share,
      entered,
    });
  }
}
