// One seeded run: users and faults act at random, while every port call takes a random time.

import { SessionConnection } from "../../../../src/session/client/connection.ts";
import { findSession } from "../../../../src/session/client/find.ts";
import { Session } from "../../../../src/session/client/session.ts";
import { idOfFileName } from "../../../../src/session/store/record.ts";
import { DureError, firstFailure } from "../../../../src/support/errors.ts";
import { track, World } from "../../../support/memory_sessions.ts";
import { Model, QUERY, REPLY } from "./model.ts";

const STEPS = 60;
/** Longer than all of the deadlines that one command can meet. */
const REST_MS = 120_000;
/** After one of these has failed, a session may end with no status. */
const CONSOLE_CALLS = /^app\.(read|hangUp)$/;

/** Each action, as often as its weight. */
const MIX = Object.entries({
  print: 12,
  type: 8,
  resume: 5,
  share: 5,
  switch: 2,
  pick: 2,
  link: 2,
  ask: 3,
  watch: 2,
  resize: 2,
  stall: 3,
  wake: 2,
  send: 2,
  run: 2,
  list: 2,
  launch: 2,
  detach: 1,
  hangUp: 1,
  exit: 1,
  collect: 1,
  kill: 1,
}).flatMap(([action, weight]) => Array(weight).fill(action));

/** A linear congruential generator, whose high bits are good enough for this. */
function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (bound) => {
    state = Math.imul(state, 1664525) + 1013904223 >>> 0;
    return Math.floor(state / 2 ** 32 * bound);
  };
}

export class Simulation {
  /** What was done, to be shown if an invariant fails. */
  history = [];
  /** The port calls that were made to fail. */
  failedCalls = new Set();
  #world = new World();
  #model = new Model(this.#world);
  #commands = [];
  #random;

  constructor(seed) {
    const random = this.#random = generator(seed);
    this.#world.network.capacity = [1, 1, 64, 65536][random(4)];
    this.#world.onSpawn = (app) =>
      Object.assign(app, { printed: 0, asked: 0 }).output.capacity = Infinity;
    this.#world.latency = async () => {
      if (random(40) === 0) await new Promise((done) => this.#world.clock.after(random(9), done));
      else for (let turns = random(4) ** 2; turns > 0; turns--) await null;
    };
  }

  /** The invariants that failed. */
  async run() {
    const world = this.#world;
    {
      using _faults = this.#injectFaults([Infinity, 300, 40][this.#random(3)]);
      this.#act("run");
      for (let step = 0; step < STEPS; step++) {
        const action = this.#pick(MIX);
        this.#act(action);
        if (action === "stall") await world.clock.advance(this.#pick([0, 6000]));
        // Mostly no time passes, so that the next action meets this one half done.
        if (this.#random(3) === 0) await world.clock.advance(this.#pick([0, 0, 5, 50, 1200, 6000]));
        else for (let turns = this.#random(60); turns > 0; turns--) await null;
      }
    }
    await this.#rest();
    for (const app of world.apps) this.#exit(app);
    await this.#rest();
    for (const { record } of (await world.finish(this.#listing(), 1000)).entries) {
      this.#script(record.id, (...target) => this.#collect(...target));
    }
    await this.#rest();
    await world.attempt(this.#listing(), 1000);
    this.#checkNothingIsLeft();
    return [...new Set(this.#model.violations)];
  }

  #act(action) {
    const world = this.#world;
    const id = this.#pick(world.files.slice(0, 2).map(idOfFileName)) ?? 1;
    const app = this.#pick(world.apps.filter(({ running }) => running));
    const terminal = this.#pick([...this.#model.terminals.values()].filter((t) => t.process.alive));
    const size = { columns: 20 + this.#random(20), rows: 3 + this.#random(6) };
    const show = (open) => {
      const choose = () => this.#choose(shown.process);
      const seat = { size, switchKey: ["Control", "]"], choose, replies: { [QUERY]: REPLY } };
      const shown = open(seat);
      this.#model.terminals.set(shown.process, shown);
      this.#commands.push(shown);
    };
    const name = this.#pick([undefined, "job", "JOB"]);
    this.history.push(`${world.clock.now()} ms: ${action} (${id}, ${terminal?.process.pid})`);
    ({
      run: () => show((seat) => world.run({ ...seat, name })),
      resume: () => show((seat) => world.enter(id, seat)),
      share: () => show((seat) => world.enter(id, { ...seat, share: true })),
      switch: () => this.#switch(id, this.#pick(world.files.map(idOfFileName).filter(Boolean))),
      pick: () => terminal?.console.type("\x1d"),
      link: () => terminal?.console.link(!terminal.console.isLinked),
      ask: () => app && (app.asked++, app.print(QUERY)),
      watch: () => show(() => world.enter(id, { size, mode: "watch" })),
      launch: () => this.#command((process) => world.launch({ size, name }, process)),
      print: () => this.#print(app),
      exit: () => app && this.#exit(app),
      type: () => terminal?.console.type(`(${terminal.process.pid})`),
      resize: () => terminal?.console.resize(size),
      stall: () => {
        if (terminal) Object.assign(terminal.process, { wasStalled: true }).suspend();
        this.#print(terminal && this.#model.visitsOf(terminal).at(-1)?.supervisor.app);
      },
      wake: () => terminal?.process.wake(),
      hangUp: () => terminal?.process.kill(),
      list: () => this.#listing(),
      send: () => this.#script(id, (s) => s.send("go", { keys: ["Enter"], until: { text: ">" } })),
      detach: () => this.#script(id, (session) => session.detach()),
      collect: () => this.#script(id, (...target) => this.#collect(...target)),
      kill: () =>
        this.#script(id, (session, supervisor) => {
          supervisor.mayEnd = true;
          return session.kill();
        }),
    })[action]();
  }

  /** One port call in `rarity` fails, or is the last that its process makes. */
  #injectFaults(rarity) {
    return this.#world.before(/./, (process, _, name) => {
      if (rarity === Infinity || this.#random(rarity) > 0) return;
      const isFatal = this.#random(8) === 0;
      this.history.push(`${process.pid} ${isFatal ? "dies" : "fails"} at ${name}`);
      if (isFatal || CONSOLE_CALLS.test(name)) process.mayEnd = true;
      if (isFatal) return process.kill();
      process.hasFailedAt = new Set(process.hasFailedAt).add(name);
      this.failedCalls.add(name);
      throw new DureError(`${name} was made to fail`);
    });
  }

  #print(app) {
    if (!app?.running) return;
    for (let n = 1 + this.#random(9); n > 0; n--) app.print(`<${++app.printed}>\r\n`);
  }

  #exit(app) {
    if (app.running) app.exit(app.code = this.#pick([0, 3, 0xc000_013a]));
  }

  async #collect(session, supervisor) {
    const { exitCode, screen } = await session.wait({ exit: true }, { timeoutMs: 10_000 });
    const { code, printed } = supervisor.app;
    this.#model.require(exitCode === code, "the status is wrong");
    const isComplete = printed === 0 || screen.includes(`<${printed}>`);
    this.#model.require(isComplete, "the status came before the last output");
  }

  /** A user at the picker, who takes a while and may cancel. */
  async #choose({ host: { clock }, context }) {
    await new Promise((done) => clock.after(this.#pick([0, 5, 3000]), done));
    const { entries } = await context.store.list();
    return entries[this.#random(entries.length + 1)]?.record;
  }

  #switch(from, to = from) {
    this.#command(async ({ context }) => {
      await using connection = new SessionConnection(context, await findSession(context, from));
      await connection.switchTo(await findSession(context, to));
    });
  }

  #command(work) {
    const process = this.#world.client();
    const done = work(process).finally(() => process.kill(0));
    this.#commands.push(track(done));
    return done;
  }

  #listing() {
    return this.#command(({ context }) => context.store.list());
  }

  #script(id, work) {
    this.#command(async ({ context }) => {
      const record = await findSession(context, id);
      const supervisor = this.#world.supervisors.find(({ pid }) => pid === record.owner.pid);
      await using session = new Session(context, record);
      await work(session, supervisor);
    });
  }

  async #rest() {
    for (const process of this.#world.processes) process.wake();
    for (const { console } of this.#model.terminals.values()) {
      if (!console.isLinked) console.link(true);
    }
    await this.#world.clock.advance(REST_MS);
    for (const { error } of this.#commands) {
      const first = firstFailure(error);
      this.#model.require(!error || first instanceof DureError, `a user was shown ${first?.stack}`);
    }
    this.#model.checkAtRest();
  }

  #checkNothingIsLeft() {
    const { processes, apps, files, disk, clock, supervisors } = this.#world;
    const require = (holds, violation) => this.#model.require(holds, violation);
    require(processes.every(({ alive }) => !alive), "a process hangs");
    require(apps.every(({ closed }) => closed), "a console was left open");
    require(files.every((name) => name === "failures.log"), `files were left: ${files}`);
    require(disk.locks.size === 0 && clock.pendingTimers === 0, "a lock or a timer was left");
    for (const { crash, isCommitted } of supervisors) {
      require(!crash || !isCommitted, `a supervisor crashed: ${crash?.stack}`);
    }
  }

  #pick(choices) {
    return choices[this.#random(choices.length)];
  }
}
