// `dure --host` between two machines in memory, over links that a test slows, silences and cuts.

import { sleep } from "../../src/ports/clock.ts";
import { serveFarEnd } from "../../src/session/remote/far_end.ts";
import { LocalEnd } from "../../src/session/remote/local_end.ts";
import { MemoryConsole } from "./memory_console.ts";
import { track, World } from "./memory_sessions.ts";
import { MemoryPipe } from "./memory_stream.ts";

export const UNREACHABLE = {
  status: 255,
  stderr: "ssh: connect to host box port 22: No route to host\r\n",
};

/** One run of ssh: four pipes, and a network between each two. */
class MemoryLogin {
  isSilent = false;
  #world;
  #local = { input: new MemoryPipe(), output: new MemoryPipe(), errors: new MemoryPipe() };
  #far = { input: new MemoryPipe(), output: new MemoryPipe() };
  #exit = Promise.withResolvers();
  #revival = Promise.withResolvers();

  constructor(world, args) {
    const { input, output, errors } = this.#local;
    this.#world = world;
    this.args = args;
    this.ssh = {
      read: () => output.read(),
      readError: () => errors.read(),
      write: (bytes) => input.write(bytes),
      exited: this.#exit.promise,
      close: () => Promise.resolve((input.end(), this.#end(255))),
    };
    this.connection = {
      read: () => this.#far.input.read(),
      write: (bytes) => this.#far.output.write(bytes),
      close: () => Promise.resolve(),
    };
    this.#carry(input, this.#far.input).then(() => this.#far.input.end());
    this.#carry(this.#far.output, output).then(() => this.#end(0));
  }

  /** Ends as a login that never gets to dure does. */
  fail({ status, stdout = "", stderr = "" }) {
    if (stdout) this.#local.output.write(stdout);
    if (stderr) this.#local.errors.write(stderr);
    this.#end(status);
  }

  /** Loses what is on its way. Both ends find out. */
  cut() {
    this.#far.input.abort();
    this.#far.output.abort();
    this.fail({
      status: 255,
      stderr: this.hasEnded ? "" : "Connection to box closed by remote host.\n",
    });
  }

  /** Delivers all that a silent link has held up. */
  revive() {
    this.isSilent = false;
    this.#revival.resolve();
    this.#revival = Promise.withResolvers();
  }

  farEndExited() {
    this.#far.output.end();
  }

  #end(status) {
    this.hasEnded = true;
    this.#local.output.end();
    this.#local.errors.end();
    this.#exit.resolve(status);
  }

  async #carry(from, to) {
    const { clock } = this.#world;
    let [arrived, freeAt] = [Promise.resolve(), 0];
    for (let bytes; (bytes = await from.read());) {
      const { delayMs, bytesPerMs, packetBytes } = this.#world.line;
      for (let at = 0; at < bytes.length; at += packetBytes) {
        const packet = bytes.subarray(at, at + packetBytes);
        freeAt = Math.max(freeAt, clock.now()) + packet.length / bytesPerMs;
        const due = freeAt + delayMs;
        arrived = arrived.then(async () => {
          if (due > clock.now()) await sleep(clock, due - clock.now());
          while (this.isSilent) await this.#revival.promise;
          await to.write(packet).catch(() => {});
        });
      }
    }
    await arrived;
    while (this.isSilent) await this.#revival.promise;
  }
}

export class RemoteWorld extends World {
  logins = [];
  farEnds = [];
  /** The network, in each direction. */
  line = { delayMs: 0, bytesPerMs: Infinity, packetBytes: 32 * 1024 };
  /** If set, how each login fails: its `status`, `stdout` and `stderr`. Or a function that plays it. */
  refusal;
  /** What the login shell prints first. */
  profile = "";

  get link() {
    return this.logins.at(-1);
  }

  get runningFarEnds() {
    return this.farEnds.filter(({ alive }) => alive).length;
  }

  /**
   * `dure --host box …` in a new terminal. `command` gets the far end's user and process. The result
   * says how it stands, what it has printed, and how many times the command was started.
   */
  host(command, { size, timeoutMs, write, ...start } = {}) {
    const process = this.process();
    const console = new MemoryConsole(process, size);
    const interruption = new AbortController();
    const state = {
      console,
      process,
      stdout: "",
      stderr: "",
      warnings: [],
      sshLines: [],
      starts: 0,
    };
    const stream = (name) => ({
      isTerminal: false,
      write: async (text) => (await write?.(text) ?? true) && Boolean(state[name] += text),
    });
    const end = new LocalEnd({
      ...{ clock: process.host.clock, console, timeoutMs, signal: interruption.signal },
      ...{ stdout: stream("stdout"), stderr: stream("stderr") },
      target: { destination: "box", sshArgs: [], remoteDure: "dure" },
      start: {
        ...{ type: "start", args: [], prefix: "dure --host box", reconnectMs: 86_400_000 },
        ...{ size: console.size(), isInteractive: true, noColor: false },
        isTerminal: { stdout: true, stderr: true },
        ...start,
      },
      startSsh: (args) => this.#logIn(args, (...given) => (state.starts++, command(...given))),
      onSshLine: (line) => state.sshLines.push(line),
      onWarning: (text) => state.warnings.push(text),
    });
    state.interrupt = () => interruption.abort(new Error("interrupted"));
    return track(end.run().finally(() => process.kill(0)), state);
  }

  #logIn(args, command) {
    const login = new MemoryLogin(this, args);
    this.logins.push(login);
    if (typeof this.refusal === "function") this.refusal(login);
    else if (this.refusal) login.fail(this.refusal);
    else {
      const process = this.client();
      this.farEnds.push(process);
      if (this.profile) login.connection.write(this.profile);
      const { read, write, close } = login.connection;
      serveFarEnd({
        host: process.host,
        connection: { read: () => process.result(read()), write, close },
        release: "1.2.3",
        run: (_start, user) => command(user, process),
      }).then(() => process.kill(0));
      process.exited.then(() => login.farEndExited());
    }
    return login.ssh;
  }
}
