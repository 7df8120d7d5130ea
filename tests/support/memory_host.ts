// A machine in memory, whose processes can fail, stop or die at any call that they make to it.

import { supervise } from "../../src/session/supervisor/supervise.ts";
import { DureError } from "../../src/support/errors.ts";
import { ManualClock } from "./manual_clock.ts";
import { MemoryDisk } from "./memory_folder.ts";
import { MemoryPseudoconsole } from "./memory_pseudoconsole.ts";
import { MemoryNetwork } from "./memory_transport.ts";

export const HOME = "/home";

export class MemoryMachine {
  clock = new ManualClock();
  disk = new MemoryDisk();
  network = new MemoryNetwork();
  processes = [];
  supervisors = [];
  apps = [];
  /** What the system lists of the apps' processes. */
  processTable = [];
  /** What the next supervisor finds of its job. */
  tie = "none";
  isShuttingDown = false;
  /** Takes the place of the real screen model. */
  loadScreen;
  /** Each is called before every port call, and may throw, or kill or suspend the caller. */
  hooks = new Set();
  /** May return a promise, which holds up a call or its result. */
  latency = () => {};
  /** Called with the text of a file that is about to be deleted or replaced. */
  onUnlink = (_text, _process) => {};
  onSpawn = (_app) => {};

  /** A new process. */
  process(options) {
    const process = new MemoryProcess(this, 100 + this.processes.length, options);
    this.processes.push(process);
    return process;
  }

  /** Runs `action` before each port call whose name matches, until disposed. */
  before(pattern, action) {
    const hook = (name, process, detail) => pattern.test(name) && action(process, detail, name);
    this.hooks.add(hook);
    return { [Symbol.dispose]: () => this.hooks.delete(hook) };
  }

  /** Fails the port calls that match and that `isMeant` accepts, until disposed. */
  fail(pattern, isMeant = (_process, _detail) => true) {
    return this.before(pattern, (process, detail, name) => {
      if (isMeant(process, detail)) throw new DureError(`${name} was made to fail`);
    });
  }
}

class MemoryProcess {
  alive = true;
  /** False for one whose state is denied to others. */
  inspectable = true;
  /** What it holds open: each entry releases one thing. */
  handles = new Set();
  #exit = Promise.withResolvers();
  #asleep;
  exited = this.#exit.promise;

  constructor(machine, pid, { directory = "/project", env = {}, elevated = false, parent } = {}) {
    // Like a real creation time, it is past what a double holds exactly.
    const createdAt = 133_000_000_000_000_001n + BigInt(pid);
    Object.assign(this, { machine, pid, createdAt, directory, env, elevated, parent });
    const absolutePath = (path) =>
      path === "." ? directory : path.startsWith("/") ? path : `${directory}/${path}`;
    this.host = {
      clock: this.#clock(),
      transport: machine.network.transport(this),
      processes: this.#processes(),
      binding: { spawn: (launch) => this.callNow("app.spawn", () => this.#spawn(launch)) },
      surroundings: {
        environment: () => env,
        codePages: () => undefined,
        variable: (name) => env[name],
        absolutePath,
        canonicalPath: (path) => this.callNow("canonicalPath", () => absolutePath(path)),
        defaultHome: () => HOME,
        isShuttingDown: () => machine.isShuttingDown,
      },
      openFolder: (path) => machine.disk.folder(path, this),
      openLog: (path) => machine.disk.log(path, this),
    };
  }

  /** Ends it at once, with its pipes, locks, timers and apps. */
  kill(status = 15) {
    this.alive = false;
    for (const release of this.handles) release();
    this.#exit.resolve(status);
  }

  /** Stops it, as a write to a frozen terminal does. */
  suspend() {
    this.#asleep ??= Promise.withResolvers();
  }

  wake() {
    this.#asleep?.resolve();
    this.#asleep = undefined;
  }

  /** Something that is released when disposed, or when the process ends. */
  hold(action) {
    const release = () => void (this.handles.delete(release) && action());
    this.handles.add(release);
    if (!this.alive) release();
    return { [Symbol.dispose]: release };
  }

  /** A port call that blocks. One from code that runs on after the process's death is not seen. */
  callNow(name, action, detail) {
    if (this.alive) this.machine.hooks.forEach((hook) => hook(name, this, detail));
    return action();
  }

  /** A port call that takes time. It has no effect, and no end, once the process is dead. */
  async call(name, action, detail) {
    await this.#turn();
    const attempt = async () => await this.callNow(name, () => this.alive && action(), detail);
    return await this.result(attempt());
  }

  /** Hands over the outcome of `work` when the process can take it. */
  result(work) {
    return Promise.resolve(work).finally(() => this.#turn());
  }

  async #turn() {
    await this.machine.latency();
    while (this.#asleep) await this.#asleep.promise;
    if (!this.alive) await new Promise(() => {});
  }

  #clock() {
    const { clock } = this.machine;
    return {
      now: () => clock.now(),
      wallTime: () => clock.wallTime(),
      after: (ms, action) => {
        const fire = () => {
          if (this.#asleep) return void this.#asleep.promise.then(fire);
          if (!this.handles.has(held[Symbol.dispose])) return;
          held[Symbol.dispose]();
          action();
        };
        const timer = clock.after(ms, fire);
        const held = this.hold(() => timer[Symbol.dispose]());
        return held;
      },
    };
  }

  #processes() {
    const { machine } = this;
    const byPid = (pid) => machine.processes.find((process) => process.pid === pid);
    const live = ({ pid, createdAt }) => {
      const process = byPid(pid);
      return process?.alive && process.createdAt === createdAt ? process : undefined;
    };
    return {
      ownPid: this.pid,
      identify: (pid) =>
        this.callNow("identify", () => ({ pid, createdAt: byPid(pid)?.createdAt ?? 1n })),
      stateOf: (owner) =>
        byPid(owner.pid)?.inspectable === false ? "unknown" : live(owner) ? "running" : "gone",
      list: () => machine.processTable,
      terminate: (owner) =>
        this.call("terminate", () => {
          const process = live(owner);
          process?.kill();
          return process !== undefined;
        }),
      startDetached: (command) => this.callNow("startDetached", () => this.#supervise(command)),
      locate: (name) => this.callNow("locate", () => ({ image: `/bin/${name}`, rule: "PATH" })),
      ownTie: () => machine.tie,
      isElevated: () => this.elevated,
    };
  }

  #supervise(command) {
    const { machine, elevated } = this;
    const child = machine.process({ elevated, parent: this });
    machine.supervisors.push(child);
    const options = {
      address: command.at(-2),
      starterPid: Number(command.at(-1)),
      onUncaught: (handler) => child.onUncaught = handler,
      loadScreen: machine.loadScreen,
    };
    const end = (status) => {
      child.leaked = child.handles.size;
      child.kill(status);
    };
    supervise(child.host, options).then(() => end(0), (error) => (child.crash = error, end(1)));
    return {
      pid: child.pid,
      exited: this.result(child.exited),
      terminate: () => this.alive && child.kill(),
      [Symbol.dispose]() {},
    };
  }

  #spawn(launch) {
    const app = Object.assign(new MemoryPseudoconsole(launch), { supervisor: this });
    const held = this.hold(() => app.close());
    this.app = app;
    this.machine.apps.push(app);
    this.machine.onSpawn(app);
    const write = async (bytes) => await this.callNow("app.write", () => app.write(bytes), bytes);
    return {
      pid: app.pid,
      consoleHost: this.machine.consoleHost,
      exited: this.result(app.exited),
      read: () => this.call("app.read", () => app.read()),
      write: (bytes) => this.result(write(bytes)),
      resize: (size) => this.callNow("app.resize", () => app.resize(size)),
      readsPlainLines: () => app.readsPlainLines?.() ?? false,
      inputState: async () => await app.inputState?.(),
      isBusy: async () => await app.isBusy?.() ?? false,
      hangUp: () => this.call("app.hangUp", () => app.hangUp()),
      close: () => this.call("app.close", held[Symbol.dispose]),
    };
  }
}
