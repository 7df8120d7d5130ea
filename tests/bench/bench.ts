import { join } from "@std/path";
import { open } from "../../cli/api/sessions.ts";
import { Sandbox } from "../support/dure.ts";
import { keepers, likeDure, UNCACHED_DURE } from "./contenders.ts";
import { Inputs, largeWrites } from "./inputs.ts";
import { interleave, timeCommand } from "./measure.ts";
import { Puppet } from "./puppet.ts";
import { Terminal } from "./terminal.ts";

export const SMALL = { columns: 80, rows: 24 };
export const LARGE = { columns: 300, rows: 100 };
/** A little more than a session keeps. */
const FULL_HISTORY_LINES = 11_000;
const QUICK_DIVISOR = 5;

/** What one case works with. Disposing of it ends all that the case started. */
export class Bench {
  #owned = new AsyncDisposableStack();
  #sandbox = this.#owned.use(new Sandbox());
  #names = 0;
  #report;
  home = this.#sandbox.home;

  constructor(flags, report) {
    this.flags = flags;
    this.inputs = new Inputs(Number(flags.seed));
    this.keepers = keepers(flags, this.#sandbox.folder);
    this.#report = report;
  }

  /** `full`, or less in a quick run. */
  count(full) {
    return this.flags.quick ? Math.ceil(full / QUICK_DIVISOR) : full;
  }

  /** Interleaves the samplers, and reports the result. */
  async compare(title, samplers, { rounds, warmUp, ...options }) {
    this.report(title, await interleave(samplers, { rounds: this.count(rounds), warmUp }), options);
  }

  report(title, results, { unit = "ms", targets = [] } = {}) {
    this.#report.add({ title, unit, results, targets });
  }

  own(resource) {
    return this.#owned.use(resource);
  }

  newName() {
    return `bench-${this.#names++}`;
  }

  path(name = this.newName()) {
    return join(this.#sandbox.folder, name);
  }

  /** The path of a new file. */
  file(text) {
    const path = this.path();
    Deno.writeTextFileSync(path, text);
    return path;
  }

  timeDure(...args) {
    return this.timeCommand([...UNCACHED_DURE, ...args]);
  }

  timeCommand(command, keeper) {
    return timeCommand(command, this.#variables(keeper));
  }

  timeEmpty() {
    return this.timeCommand(likeDure("empty.js"));
  }

  /** A puppet on a terminal, under `keeper`. */
  async attached(keeper, size = SMALL, { asShell = false } = {}) {
    const puppet = new Puppet();
    const session = this.newName();
    const terminal = new Terminal({
      command: asShell ? puppet.command : keeper.run(puppet.command, session),
      directory: this.#sandbox.folder,
      variables: this.#variables(keeper),
      size,
    }, keeper.binding);
    this.#owned.defer(() => terminal.close());
    await this.own(puppet).started();
    const signal = puppet.signals();
    await puppet.during(["show", signal], () => terminal.timeUntil(signal));
    return { ...keeper, puppet, terminal, session };
  }

  /** One under each keeper. */
  async allAttached(size, options) {
    const all = [];
    for (const keeper of this.keepers) all.push(await this.attached(keeper, size, options));
    return all;
  }

  /** A puppet in a session of dure's that has no terminal, and the library's handle on that. */
  async detached(options) {
    const puppet = new Puppet();
    const id = await this.startDetached(puppet.command, options);
    await this.own(puppet).started();
    return { puppet, session: await this.open(id) };
  }

  /** By the command line, since the library would run the supervisor from its source. */
  async startDetached(command, options = []) {
    const name = this.newName();
    await this.timeDure("run", "--detach", "--name", name, ...options, "--", ...command);
    return name;
  }

  async open(name) {
    return this.own(await open(name, { home: this.home }));
  }

  /** Prints `writes`, or the last ones again, and gives the final character once it shows. */
  async flood({ puppet, session }, writes) {
    const signal = puppet.signals();
    if (writes) await puppet.order("load", this.file(JSON.stringify(writes)));
    await puppet.order("flood", signal);
    await session.wait({ text: signal }, { screen: false });
    return signal;
  }

  /** Writes that fill a session's history. */
  history(kind = "colour") {
    return largeWrites(this.inputs.lines(kind, SMALL, { count: FULL_HISTORY_LINES }));
  }

  #variables(keeper) {
    // Wine holds descriptors for every start until no Deno has its cache open, and would run out.
    return { DURE_HOME: this.home, DENO_DIR: this.path("deno"), ...keeper?.variables };
  }

  [Symbol.asyncDispose]() {
    return this.#owned.disposeAsync();
  }
}
