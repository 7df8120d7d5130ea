// What a supervisor costs while it waits, and after much output.

import { list } from "../../../cli/api/sessions.ts";
import { likeDure } from "../contenders.ts";
import { byteLength } from "../inputs.ts";
import { pause } from "../measure.ts";
import { observe, privateMegabytes } from "../process_stats.ts";
import { TARGETS } from "../targets.ts";

/** V8 shrinks its heap some seconds after the last work, and spare threads end after ten. */
const SETTLE_MS = 20_000;
const WATCH_MS = 5000;
const START_MS = 1000;

export async function idleMemory(bench) {
  // The first supervisor also fills Deno's module cache, and keeps the memory that this took.
  await bench.flood(await bench.detached(), ["> "]);
  const empty = await observe("idle.js", () => startEmpty(bench));
  const fresh = await observe("__supervisor", () => startSupervisor(bench));
  const full = await observe("__supervisor", () => startSupervisor(bench));
  await bench.flood(fresh, ["> "]);
  await bench.flood(full, bench.history());
  await Promise.all([fresh.session.close(), full.session.close()]);
  await pause(bench.count(SETTLE_MS));

  const watchMs = bench.count(WATCH_MS);
  const [inEmpty, ...inDure] = await Promise.all(
    [empty, fresh, full].map((p) => wakeUps(p, watchMs)),
  );
  bench.report("Idle wake-ups, the worse of two supervisors", {
    empty: [inEmpty],
    dure: [Math.max(...inDure)],
  }, { unit: `in ${watchMs / 1000} s`, targets: TARGETS.wakeUps });

  const report = (title, { pid }, targets) => {
    const results = { empty: [privateMegabytes(empty.pid)], dure: [privateMegabytes(pid)] };
    bench.report(title, results, { unit: "MB", targets });
  };
  report("Private memory, idle and fresh", fresh, TARGETS.freshMemory);
  report("Private memory, idle with full history", full, TARGETS.fullMemory);
}

export async function memoryOverOutput(bench) {
  const app = await startSupervisor(bench);
  const writes = bench.history();
  const megabytes = bench.count(Number(bench.flags["output-mb"]));
  const floods = Math.max(4, Math.ceil(megabytes * 1e6 / byteLength(writes.join(""))));
  await bench.flood(app, writes);
  const sizes = [];
  while (sizes.length < floods) {
    await bench.flood(app);
    sizes.push(privateMegabytes(app.pid));
  }
  // The first quarter is left out: there the heap is still finding its size.
  const quarter = Math.floor(floods / 4);
  bench.report(`Private memory over ${megabytes} MB of output, last quarter beside second`, {
    earlier: sizes.slice(quarter, 2 * quarter),
    dure: sizes.slice(-quarter),
  }, { unit: "MB", targets: TARGETS.flatMemory });
}

async function startEmpty(bench) {
  const [program, ...args] = likeDure("idle.js");
  const { pid } = bench.own(new Deno.Command(program, { args, stdin: "piped" }).spawn());
  await pause(START_MS);
  return { pid };
}

async function startSupervisor(bench) {
  const app = await bench.detached();
  const { pid } = (await list({ home: bench.home })).find(({ id }) => id === app.session.id);
  return { ...app, pid };
}

async function wakeUps({ contextSwitches }, ms) {
  const before = contextSwitches();
  await pause(ms);
  const after = [...contextSwitches()];
  if (!after.some(([, count]) => count > 0)) throw new Error("Context switches are not counted");
  return after.reduce((sum, [thread, count]) => sum + count - (before.get(thread) ?? 0), 0);
}
