// Rounds in which a real process is ended at a random moment of a command. DURE_FAULT_ROUNDS and
// DURE_FAULT_SEED choose a long run.

import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { kill, list, restart, windowsContext } from "../../cli/api/sessions.ts";
import { windowsProcesses } from "../../ffi/win32/processes.ts";
import { sleep, systemClock } from "../../src/ports/clock.ts";
import { assertAnswers, countFrom, DEADLINE_MS, Sandbox } from "./dure.ts";
import { eventually, terminate } from "./processes.ts";

const SEED = countFrom("DURE_FAULT_SEED", 1);
const WIDE = { size: { columns: 200, rows: 30 } };
export const shellNamed = (name) => ["--name", name, "cmd", "/d", "/k", "prompt", `${name}$g`];

/** One round's store, and the steps that its scenes share. */
class Round {
  constructor(sandbox, victim, share) {
    Object.assign(this, { sandbox, victim, share, store: { home: sandbox.home } });
  }

  /** Runs `dure --verbose ARGS…` on a new terminal, which gets the process as `client`. */
  enter(args, options) {
    const terminal = this.sandbox.dureOnTerminal(["--verbose", ...args], { ...WIDE, ...options });
    return Object.assign(terminal, { client: windowsProcesses.identify(terminal.pid) });
  }

  /**
   * Ends the victim a share of `spanMs` after `terminal`'s command has opened the store. `cast` has
   * each victim's process, or a function that ends it.
   */
  async strike(terminal, spanMs, cast) {
    await terminal.waitFor(({ output }) => output.includes("store: "));
    await sleep(systemClock, this.share * spanMs);
    const victim = cast[this.victim];
    await (typeof victim === "function" ? victim() : terminate(victim));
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

export async function assertTypes(terminal) {
  terminal.write("set /a 111*111\r");
  await terminal.waitFor("12321");
}

/** @param table For each command: who may die, and a round that gives its outcome. */
export async function playRounds(table) {
  const scenes = Object.entries(table);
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
}
