// What must hold of sessions whatever happens, judged from outside: by the calls that processes
// make to their machine, and by what reaches terminals and apps.

import { readToClient, readToSupervisor } from "../../../../src/session/protocol/messages.ts";
import { parseRecord } from "../../../../src/session/store/record.ts";

/** Apps print `<1>`, `<2>` and so on. A terminal types its own pid, as in `(104)`. */
const PRINTED = /<(\d+)>/g;
const TYPED = /\((\d+)\)/g;

const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));

export class Model {
  violations = [];
  /** By process. */
  terminals = new Map();
  #world;
  /** By supervisor: the terminal that was last acknowledged, unless it has been sent away since. */
  #owners = new Map();

  constructor(world) {
    this.#world = world;
    world.before(/^pipe\.write$/, (process, { bytes, peer }) => {
      const frame = { kind: bytes[4], body: bytes.subarray(5) };
      if (process.parent) this.#sent(process, peer, readToClient(frame));
      else if (readToSupervisor(frame).type === "collect") peer.mayEnd = true;
    });
    world.before(/^app\.write$/, (supervisor, bytes) => {
      for (const pid of numbersIn(new TextDecoder().decode(bytes), TYPED)) {
        const owner = this.#owners.get(supervisor);
        this.require(pid === owner?.process.pid, "displaced input reached the app");
      }
    });
    world.onUnlink = (text, process) => {
      const pid = parseRecord(text)?.owner.pid;
      const isLive = world.supervisors.some((other) => other.pid === pid && other.alive);
      this.require(!isLive || pid === process.pid, "a live record was deleted");
    };
  }

  require(holds, violation) {
    if (!holds) this.violations.push(violation);
  }

  /** For a moment when nothing is under way, and no process is stopped. */
  checkAtRest() {
    const { supervisors, files } = this.#world;
    const records = files.map((name) => parseRecord(this.#world.file(name))).filter(Boolean);
    const named = [];
    for (const supervisor of supervisors) {
      const { app, alive, parent } = supervisor;
      const record = records.find(({ owner }) => owner.pid === supervisor.pid);
      if (parent.startFailed) {
        this.require(!alive && !app?.running, "a failed start left a process");
      }
      if (alive) this.require(record?.kind === "published", "a live session has no record");
      if (alive && record?.name) named.push(record.name.toLowerCase());
      if (supervisor.isCommitted && !supervisor.mayEnd && !parent.startFailed) {
        this.require(alive, "a session was lost");
        this.require(app.running || app.code !== undefined, "an app was ended");
      }
      const showing = [...this.terminals.values()].filter((terminal) =>
        terminal.supervisor === supervisor && terminal.mode !== "watch" && terminal.process.alive
      );
      this.require(showing.length <= 1, "a session has two owners");
      for (const terminal of showing) this.#checkComplete(terminal, "a reading client lost output");
    }
    this.require(new Set(named).size === named.length, "two sessions share a name");
    for (const terminal of this.terminals.values()) this.#checkTerminal(terminal);
  }

  #sent(supervisor, peer, { type }) {
    const terminal = this.terminals.get(peer);
    if (type === "committed") supervisor.isCommitted = true;
    if (!terminal) return;
    if (type === "attached") terminal.supervisor = supervisor;
    if (type === "exited") terminal.wasSentStatus = true;
    if (type === "bytes") this.require(!terminal.wasSentStatus, "output followed the status");
    if (terminal.mode === "watch") return;
    const isOwner = this.#owners.get(supervisor) === terminal;
    if (type === "attached") this.#owners.set(supervisor, terminal);
    if (type === "detached" && isOwner) this.#owners.delete(supervisor);
    if (type === "bytes") this.require(isOwner, "a session has two owners");
    if (type === "repaint") terminal.repaints = (terminal.repaints ?? 0) + 1;
  }

  #checkTerminal(terminal) {
    const { console, value: ending, mode, repaints = 0, isDone } = terminal;
    if (isDone) this.require(!console.isTaken, "a console was not given back");
    if (ending?.kind === "exited") {
      this.require(ending.code === terminal.supervisor.app.code, "the status is wrong");
      this.#checkComplete(terminal, "the status came before the last output");
    }
    if (mode === "watch") return;
    const seen = numbersIn(console.written, PRINTED);
    const steps = seen.map((number, i) => number - (seen[i - 1] ?? 0));
    this.require(steps.every((step) => step <= 1), "a reading client lost output");
    // A repaint draws the rows on screen again.
    this.require(steps.filter((step) => step < 1).length <= repaints, "output was repeated");
    this.require(repaints === 0 || terminal.process.wasStalled, "a reading client was repainted");
  }

  #checkComplete({ console, supervisor }, violation) {
    const last = Math.max(0, ...numbersIn(console.written, PRINTED));
    this.require(last === supervisor.app.printed, violation);
  }
}
