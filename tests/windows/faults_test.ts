// Real processes, ended at random moments of a start. DURE_FAULT_ROUNDS and DURE_FAULT_SEED choose a long run.

import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { kill, windowsContext } from "../../cli/api/sessions.ts";
import { sleep, systemClock } from "../../src/ports/clock.ts";
import { DureError } from "../../src/support/errors.ts";
import { assertAnswers, countFrom, Sandbox, windowsTest } from "../support/dure.ts";
import { BREAKAWAY, eventually, isUnstarted, Job } from "../support/processes.ts";

const ROUNDS = countFrom("DURE_FAULT_ROUNDS", 8);
const SEED = countFrom("DURE_FAULT_SEED", 1);
const VICTIMS = ["client", "supervisor", "host", "app"];
/** Spreads the later moments over the attach, and the loading of the screen model. */
const ATTACH_MS = 500;
/** Two deep, so that the app has a child to leave behind. */
const APP = ["cmd", "/d", "/c", "cmd", "/d"];

/** The parts that exist so far of what one `dure run`, typed into `shell`, starts. */
function castOf(shell, job) {
  const running = job.processes();
  const childOf = (parent, test = () => true) =>
    running.find((process) => process.parent === parent?.pid && test(process));
  const isHost = ({ name }) => /conhost|openconsole/.test(name);
  const client = childOf(shell, (process) => !isHost(process));
  const supervisor = childOf(client, ({ name }) => name === client.name);
  const app = childOf(supervisor, ({ name }) => name === "cmd.exe");
  return { client, supervisor, host: childOf(supervisor, isHost), app };
}

async function answers(sandbox, name) {
  await using session = await sandbox.open(name);
  await assertAnswers(session);
  return true;
}

/** The victim lives for `share` of the rest of the start, and past 1 beyond it. Gives the outcome. */
async function playRound(sandbox, victim, share, spans) {
  const shell = await sandbox.shell();
  // Nothing can leave the outer job, so it lists every orphan.
  using everything = new Job(0).add(shell.pid);
  using _launcher = new Job(BREAKAWAY).add(shell.pid);
  const others = () => everything.processes().filter(({ pid }) => pid !== shell.pid);
  const isQuiet = () => others().every(isUnstarted);
  const withScene = (cause) => {
    throw new Error(`${Deno.inspect(others())}\n${shell.screen.text({ history: true })}`, {
      cause,
    });
  };
  shell.dure("run", "--name", "subject", ...APP);

  const target = await eventually(`the ${victim}`, () => castOf(shell, everything)[victim]);
  const isAnnounced = () => /session \d/.test(shell.output);
  if (share > 1 || !(victim in spans)) {
    const appeared = systemClock.now();
    await shell.waitFor(isAnnounced);
    spans[victim] = systemClock.now() - appeared;
    await sleep(systemClock, Math.max(0, share - 1) * ATTACH_MS);
  } else await sleep(systemClock, share * spans[victim]);
  const wasAnnounced = isAnnounced();
  await everything.terminate(target);

  let outcome;
  if (victim === "client") {
    const isServing = () =>
      answers(sandbox, "subject").catch((error) => {
        if (error.name === "TimeoutError" || !(error instanceof DureError)) throw error;
      });
    outcome = await eventually(
      "the session to answer or to be undone",
      async () => isQuiet() ? "undone" : await isServing() && "survived",
    ).catch(withScene);
    assert(outcome === "survived" || !wasAnnounced, "a session was lost with its client");
  } else {
    await eventually("the client to end", () => !castOf(shell, everything).client).catch(withScene);
    outcome = wasAnnounced ? "ended" : "ended while starting";
  }

  for (const { id, name } of (await sandbox.records()).slice(1)) {
    assertEquals(name, "subject");
    await (await sandbox.open(id)).kill();
  }
  await eventually("the last process to end", isQuiet).catch(withScene);
  assertEquals((await sandbox.records()).map(({ name }) => name), ["bystander"]);
  const { interrupted } = await windowsContext({ home: sandbox.home }).store.list();
  if (victim !== "supervisor") assertEquals(interrupted, []);
  else assert(interrupted.length === 1 || !wasAnnounced, "the session cannot be restarted");
  for (const { id } of interrupted) await kill(id, { home: sandbox.home });
  const files = [...Deno.readDirSync(sandbox.home)].map(({ name }) => name);
  assertEquals(files.filter((name) => name.endsWith(".json") || name.endsWith(".tmp")), ["1.json"]);
  if (others().length > 0) outcome += ", inside CreateProcess";
  await shell.close();
  return outcome;
}

windowsTest(
  "whichever process dies, nothing hangs, stays behind or is lost",
  async () => {
    await using sandbox = new Sandbox();
    await sandbox.start(["--name", "bystander", "cmd", "/d"]);
    const percents = fc.noBias(fc.integer({ min: 0, max: 150 }));
    const plan = await fc.sample(percents, { seed: SEED, numRuns: ROUNDS });
    // Each victim's first round lets the start finish, and times it on this machine.
    const spans = {};
    const tally = {};

    for (const [round, percent] of plan.entries()) {
      const victim = VICTIMS[round % VICTIMS.length];
      const outcome = await playRound(sandbox, victim, percent / 100, spans).catch((cause) => {
        throw new Error(`Round ${round} of seed ${SEED}: the ${victim} at ${percent}%`, { cause });
      });
      tally[`${victim}: ${outcome}`] = (tally[`${victim}: ${outcome}`] ?? 0) + 1;
      if (round % 20 === 19) console.log(`After ${round + 1} rounds:`, JSON.stringify(tally));
    }

    assert(await answers(sandbox, "bystander"));
  },
);
