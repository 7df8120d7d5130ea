// Real processes, ended at random moments of a command that shares, switches, runs, renames, restarts
// or kills. DURE_FAULT_ROUNDS and DURE_FAULT_SEED choose a long run.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { basename } from "@std/path";
import * as fc from "fast-check";
import { kill, list, restart, windowsContext } from "../../cli/api/sessions.ts";
import { windowsProcesses } from "../../ffi/win32/processes.ts";
import { sleep, systemClock } from "../../src/ports/clock.ts";
import { DureError } from "../../src/support/errors.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import {
  assertAnswers,
  countFrom,
  DEADLINE_MS,
  DURE,
  Sandbox,
  windowsTest,
} from "../support/dure.ts";
import { eventually, isRunning, processTable, terminate } from "../support/processes.ts";

const SEED = countFrom("DURE_FAULT_SEED", 1);
const WIDE = { size: { columns: 200, rows: 30 } };
const shellNamed = (name) => ["--name", name, "cmd", "/d", "/k", "prompt", `${name}$g`];

/** One round's store, and the steps that its scenes share. */
class Round {
  constructor(sandbox, victim, share) {
    Object.assign(this, { sandbox, victim, share, store: { home: sandbox.home } });
  }

  /** Runs `dure --verbose ARGS…` on a new terminal, which gets the process as `client`. */
  enter(...args) {
    const terminal = this.sandbox.terminal([...DURE, "--verbose", ...args], WIDE);
    return Object.assign(terminal, { client: windowsProcesses.identify(terminal.pid) });
  }

  /** Ends the victim in `cast` a share of `spanMs` after `terminal`'s command has opened the store. */
  async strike(terminal, spanMs, cast) {
    await terminal.waitFor(({ output }) => output.includes("store: "));
    await sleep(systemClock, this.share * spanMs);
    await terminate(cast[this.victim]);
  }

  async supervisorOf(name) {
    return (await this.sandbox.records()).find((record) => record.name === name)?.owner;
  }

  /** Each session as `name state`, once none is starting, attached or being changed. */
  async settled() {
    const sessions = await eventually("the store to settle", async () => {
      const files = windowsContext(this.store).store.folder.list();
      const sessions = await list({ ...this.store, all: true });
      const live = sessions.filter(({ pid }) => pid !== null);
      const count = (pattern) => files.filter((name) => pattern.test(name)).length;
      const isSettled = count(/\.tmp$/) === 0 && live.every(({ state }) => state === "detached") &&
        [/\.json$/, /\.lock$/, /^running-/].every((pattern) => count(pattern) === live.length);
      return isSettled && sessions.map(({ name, state }) => `${name} ${state}`);
    });
    return sessions.sort().join(", ");
  }

  /** Whatever is listed works or can be restarted, and leaves nothing behind when it is killed. */
  async clear() {
    for (const { name, state } of await list({ ...this.store, all: true })) {
      const executable = Deno.env.get("DURE_EXE");
      await using session = state === "interrupted"
        ? await restart(name, { ...this.store, executable })
        : await this.sandbox.open(name);
      await session.wait({ text: ">" }, { timeoutMs: DEADLINE_MS });
      await assertAnswers(session);
      await kill(name, this.store);
    }
    assertEquals(await this.settled(), "");
  }
}

async function assertTypes(terminal) {
  terminal.write("set /a 111*111\r");
  await terminal.waitFor("12321");
}

/** For each command: who may die, and a round that gives its outcome. */
const SCENES = {
  share: [["joiner", "first terminal", "supervisor"], async (round) => {
    const first = round.enter("run", ...shellNamed("a"));
    await first.waitFor("a>");
    const supervisor = await round.supervisorOf("a");
    const joiner = round.enter("resume", "a", "--share");
    joiner.write("\r");
    const cast = { "joiner": joiner.client, "first terminal": first.client, supervisor };
    await round.strike(joiner, 300, cast);
    if (round.victim === "supervisor") {
      for (const terminal of [first, joiner]) assert(await terminal.exit() !== 0);
    } else {
      const survivor = round.victim === "joiner" ? first : joiner;
      await survivor.waitFor("a>");
      await assertTypes(survivor);
      await survivor.close();
    }
    const state = round.victim === "supervisor" ? "interrupted" : "detached";
    assertEquals(await round.settled(), `a ${state}`);
    return joiner.output.includes("a>") ? "joined" : "not joined";
  }],

  switch: [["terminal", "old supervisor", "new supervisor"], async (round) => {
    await round.sandbox.start(shellNamed("b"));
    const terminal = round.enter("run", ...shellNamed("a"));
    await terminal.waitFor("a>");
    const [from, to] = [await round.supervisorOf("a"), await round.supervisorOf("b")];
    terminal.output = "";
    terminal.write(`${quoteCommand([...DURE, "--verbose", "switch", "b"])}\r`);
    const cast = { "terminal": terminal.client, "old supervisor": from, "new supervisor": to };
    await round.strike(terminal, 300, cast);
    // It ends, stays where it was, asks where to go or arrives. It never just hangs.
    const outcome = await eventually("the terminal's answer", () => {
      const text = terminal.screen.text();
      if (!isRunning(terminal.client)) return "ended";
      if (isRunning(to) && /^b>/m.test(text)) return "arrived";
      return text.includes("Switch to:") ? "asked" : /error:[^]*^a>/m.test(text) && "stayed";
    });
    if (outcome === "arrived" || outcome === "stayed") await assertTypes(terminal);
    await terminal.close();
    const stateOf = (supervisor) => isRunning(supervisor) ? "detached" : "interrupted";
    assertEquals([from, to].filter(isRunning).length, round.victim === "terminal" ? 2 : 1);
    assertEquals(await round.settled(), `a ${stateOf(from)}, b ${stateOf(to)}`);
    return outcome;
  }],

  exec: [["client", "supervisor"], async (round) => {
    const { sandbox } = round;
    await sandbox.output(["shell", "-d", "--name", "a", "--console-host", "bundled", "cmd", "/d"]);
    const session = await sandbox.open("a");
    await session.wait({ prompt: true }, { timeoutMs: DEADLINE_MS });
    const supervisor = await round.supervisorOf("a");
    const terminal = round.enter("exec", "a", "cmd /d /c set /a 6*7");
    await round.strike(terminal, 400, { client: terminal.client, supervisor });
    const isFinished = await terminal.exit() === 0;
    if (isFinished) assertStringIncludes(terminal.output, "42");
    if (round.victim === "client") {
      const next = () =>
        session.exec("echo next").catch((error) => {
          if (!(error instanceof DureError)) throw error;
        });
      assertEquals((await eventually("the shell to be free", next)).output, "next\n");
    }
    const state = round.victim === "client" ? "detached" : "interrupted";
    assertEquals(await round.settled(), `a ${state}`);
    return isFinished ? "finished" : "cut off";
  }],

  rename: [["client", "supervisor"], async (round) => {
    await round.sandbox.start(shellNamed("a"));
    const supervisor = await round.supervisorOf("a");
    const terminal = round.enter("rename", "a", "b");
    await round.strike(terminal, 100, { client: terminal.client, supervisor });
    const names = await terminal.exit() === 0 ? ["b"] : ["a", "b"];
    const state = round.victim === "client" ? "detached" : "interrupted";
    const outcome = await round.settled();
    assert(names.some((name) => outcome === `${name} ${state}`), outcome);
    return outcome;
  }],

  restart: [["client", "supervisor"], async (round) => {
    const before = systemClock.now();
    await round.sandbox.start(shellNamed("a"));
    const startMs = systemClock.now() - before;
    await terminate(await round.supervisorOf("a"));
    const terminal = round.enter("restart", "a", "--yes");
    const image = basename(DURE[0]).toLowerCase();
    const { pid } = await eventually(
      "the new supervisor",
      () => processTable().find(({ name, parent }) => name === image && parent === terminal.pid),
    );
    const supervisor = windowsProcesses.identify(pid);
    await round.strike(terminal, startMs, { client: terminal.client, supervisor });
    const isDone = await terminal.exit() === 0;
    const hasSettled = async () => !isRunning(supervisor) || await round.settled() === "a detached";
    await eventually("the start to be finished or undone", hasSettled);
    const outcome = await round.settled();
    assertEquals(outcome, isRunning(supervisor) ? "a detached" : "a interrupted");
    assert(isRunning(supervisor) || !isDone || round.victim === "supervisor", "it was lost");
    return `${isDone ? "done" : "cut off"}, ${outcome}`;
  }],

  kill: [["client"], async (round) => {
    await round.sandbox.start(shellNamed("a"));
    const terminal = round.enter("kill", "a");
    await round.strike(terminal, 60, { client: terminal.client });
    const outcomes = await terminal.exit() === 0 ? [""] : ["", "a detached"];
    const outcome = await round.settled();
    assert(outcomes.includes(outcome), outcome);
    return outcome || "killed";
  }],
};

windowsTest(
  "whichever process dies in a command, no session hangs, doubles or is lost",
  async () => {
    const scenes = Object.entries(SCENES);
    const numRuns = countFrom("DURE_FAULT_ROUNDS", scenes.length);
    const choices = fc.noBias(fc.tuple(fc.nat(5), fc.nat(100)));
    const plan = await fc.sample(choices, { seed: SEED, numRuns });
    const tally = {};

    for (const [index, [pick, percent]] of plan.entries()) {
      const [command, [victims, play]] = scenes[index % scenes.length];
      await using sandbox = new Sandbox();
      const round = new Round(sandbox, victims[pick % victims.length], percent / 100);
      const what = `${command}, the ${round.victim}`;
      try {
        const outcome = `${what}: ${await play(round)}`;
        await round.clear();
        tally[outcome] = (tally[outcome] ?? 0) + 1;
      } catch (cause) {
        throw new Error(`Round ${index} of seed ${SEED}: ${what} at ${percent}%`, { cause });
      }
      if (index % 12 === 11) console.log(`After ${index + 1} rounds:`, JSON.stringify(tally));
    }
  },
);
