// What must hold of sessions whatever happens, judged from outside: by the calls that processes
// make to their machine, and by what reaches terminals and apps.

import { readToClient, readToSupervisor } from "../../../../src/session/protocol/messages.ts";
import { parseRecord } from "../../../../src/session/store/record.ts";
import { sameSize } from "../../../../src/support/size.ts";

/** Apps print `<1>`, `<2>` and so on. A terminal types its own pid, as in `(104)`. */
const PRINTED = /<(\d+)>/g;
const TYPED = /\((\d+)\)/g;

/** Apps ask this, and the terminals and the model give the same answer. */
export const QUERY = "\x1b[5n";
export const REPLY = "\x1b[0n";

const countOf = (part, text) => text.split(part).length - 1;
const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));

export class Model {
  violations = [];
  /** By process. */
  terminals = new Map();
  #world;
  /** By supervisor: the terminals that were acknowledged, and have not been sent away since. */
  #seated = new Map();

  constructor(world) {
    this.#world = world;
    world.before(/^pipe\.write$/, (process, { bytes, peer }) => {
      const frame = { kind: bytes[4], body: bytes.subarray(5) };
      if (process.parent) this.#sent(process, peer, readToClient(frame));
      else this.#received(peer, process, readToSupervisor(frame));
    });
    world.before(/^app\.write$/, (supervisor, bytes) => {
      for (const pid of numbersIn(new TextDecoder().decode(bytes), TYPED)) {
        supervisor.typist = [...this.#seatedAt(supervisor)].find((it) => it.process.pid === pid);
        this.require(supervisor.typist, "displaced input reached the app");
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

  /** Each session that a terminal has been in, with what it was written there. */
  visitsOf({ entered, console }) {
    return entered.map(({ record, writtenBefore }, index) => ({
      supervisor: this.#world.supervisors.find(({ pid }) => pid === record.owner.pid),
      written: console.written.slice(writtenBefore, entered[index + 1]?.writtenBefore),
    }));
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
      if (app) this.#checkTerminalsOf(supervisor);
    }
    this.require(new Set(named).size === named.length, "two sessions share a name");
    for (const terminal of this.terminals.values()) this.#checkTerminal(terminal);
  }

  #seatedAt(supervisor) {
    if (!this.#seated.has(supervisor)) this.#seated.set(supervisor, new Set());
    return this.#seated.get(supervisor);
  }

  #sent(supervisor, peer, { type, bytes }) {
    const terminal = this.terminals.get(peer);
    if (type === "committed") supervisor.isCommitted = true;
    if (!terminal) return;
    if (type === "exited") terminal.hasStatusOf = supervisor;
    if (type === "attached") terminal.hasStatusOf = undefined;
    if (type === "bytes") {
      this.require(terminal.hasStatusOf !== supervisor, "output followed the status");
      const queries = countOf(QUERY, new TextDecoder().decode(bytes));
      supervisor.relayedQueries = (supervisor.relayedQueries ?? 0) + queries;
    }
    if (terminal.mode === "watch") return;
    const seated = this.#seatedAt(supervisor);
    if (type === "attached") {
      if (!terminal.share) seated.clear();
      if (seated.add(terminal).size > 1) supervisor.wasShared = true;
    }
    if (type === "detached") seated.delete(terminal);
    if (type === "bytes") this.require(seated.has(terminal), "a displaced terminal got output");
    if (type === "repaint") terminal.repaints = (terminal.repaints ?? 0) + 1;
  }

  #received(supervisor, peer, { type, leads }) {
    const terminal = this.terminals.get(peer);
    if (type === "away") terminal.wasAway = true;
    if (leads) terminal.hasCancelledPicker = true;
    if (type !== "collect") return;
    supervisor.mayEnd = true;
    if (terminal) this.#checkComplete(terminal, "a session was collected unseen");
  }

  #checkTerminalsOf(supervisor) {
    const { app, alive, typist, relayedQueries = 0, hasFailedAt = new Set() } = supervisor;
    const showing = [...this.terminals.values()].filter((terminal) =>
      terminal.process.alive && terminal.mode !== "watch" &&
      this.visitsOf(terminal).at(-1)?.supervisor === supervisor
    );
    const owners = showing.filter(({ share }) => !share);
    this.require(owners.length <= 1, "a session has two owners");
    for (const terminal of showing) {
      if (showing.length === 1) this.#checkComplete(terminal, "a reading client lost output");
      const { written } = this.visitsOf(terminal).at(-1);
      this.require(!app.printed || written.includes(`<${app.printed}>`), "a picture is stale");
    }

    const answers = countOf(REPLY, app.typed);
    this.require(relayedQueries <= app.asked, "a query went to two terminals");
    this.require(answers <= app.asked, "a query was answered twice");
    if (!alive || !app.running) return;
    this.require(answers === app.asked || hasFailedAt.has("app.write"), "a query got no answer");

    const candidates = showing.includes(typist) && !typist.wasAway
      ? showing.filter((terminal) => terminal === typist || terminal.hasCancelledPicker)
      : showing;
    const isFitting = candidates.some(({ console }) => sameSize(console.size(), app.size));
    const isExcused = showing.length === 0 || hasFailedAt.has("app.resize");
    this.require(isFitting || isExcused, "the session lacks the size of whoever typed last");
  }

  #checkTerminal(terminal) {
    const { console, value: ending, mode, repaints = 0, isDone, wasAway, process } = terminal;
    const visits = this.visitsOf(terminal);
    if (isDone) this.require(!console.isTaken, "a console was not given back");
    if (ending?.kind === "exited") {
      this.require(ending.code === visits.at(-1).supervisor.app.code, "the status is wrong");
      this.#checkComplete(terminal, "the status came before the last output");
    }
    if (visits.length === 0) return;
    // Pictures draw rows again and again, and leave out those that do not fit.
    if (mode === "watch" || visits.some(({ supervisor }) => supervisor.wasShared)) return;
    for (const { written } of visits) {
      const seen = numbersIn(written, PRINTED);
      const steps = seen.map((number, i) => number - (seen[i - 1] ?? 0));
      this.require(steps.every((step) => step <= 1), "a reading client lost output");
      // A repaint draws the rows on screen again.
      this.require(steps.filter((step) => step < 1).length <= repaints, "output was repeated");
    }
    this.require(repaints === 0 || process.wasStalled || wasAway, "a reading client was repainted");
  }

  #checkComplete(terminal, violation) {
    const { written, supervisor: { app: { printed } } } = this.visitsOf(terminal).at(-1);
    const seen = new Set(numbersIn(written, PRINTED));
    // A watcher is not sent the rows that do not fit its terminal.
    const isWatching = terminal.mode === "watch";
    this.require(isWatching ? !printed || seen.has(printed) : seen.size === printed, violation);
  }
}
