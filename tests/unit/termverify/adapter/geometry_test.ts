import { assert, assertEquals, assertFalse, assertRejects } from "@std/assert";
import { DureError } from "../../../../src/support/errors.ts";
import { ChildProbe } from "../../../../src/termverify/adapter/child_probe.ts";
import { runConfig } from "../../../../src/termverify/adapter/defaults.ts";
import { sizeAsStatus } from "../../../../src/termverify/adapter/size_status.ts";
import { ManualClock, settle } from "../../../support/manual_clock.ts";
import { errorOf, marker, memoryRun, startedRun } from "../../../support/memory_adapter.ts";
import { MemoryBinding } from "../../../support/memory_pseudoconsole.ts";

const STANDARD = { columns: 80, rows: 24 };
const WIDE = { columns: 120, rows: 24 };

/** Gives every terminal the standard size, and notes what was asked for. */
function stubbornProbe(asked = []) {
  return { measure: (size) => (asked.push(size), Promise.resolve(STANDARD)) };
}

function childProbe(behave) {
  const [binding, clock] = [new MemoryBinding(behave), new ManualClock()];
  const probe = new ChildProbe(binding, ["probe"], clock);
  const measure = (size, { signal } = new AbortController()) => probe.measure(size, signal);
  return { measure, clock, children: binding.apps };
}

Deno.test("a size that cannot work is refused with no probe and no spawn", async () => {
  const cases = [
    [{ columns: 32_768, rows: 1 }, {
      during: "spawn",
      reason: "a side may be at most 32767 cells",
      "terminal-columns": 32_768,
      "terminal-rows": 1,
    }],
    [{ columns: 1, rows: 16_385 }, { "budget": "geometry", "terminal-rows": 16_385 }],
    [{ columns: 1022, rows: 512 }, { "budget": "geometry", "terminal-cells": 523_264 }],
  ];

  for (const [size, details] of cases) {
    const asked = [];
    const { adapter, binding } = memoryRun(undefined, { geometry: stubbornProbe(asked) });
    assertEquals((await errorOf(adapter.start({ config: runConfig(size) }))).details, details);
    assertEquals([asked, binding.apps], [[], []]);
  }
});

Deno.test("a run that is not recorded may have a larger screen, within reason", async () => {
  const start = (size) =>
    memoryRun(undefined, { record: false }).adapter.start({ config: runConfig(size) });

  assert((await start({ columns: 1022, rows: 512 })).ready);
  assertEquals(
    (await errorOf(start({ columns: 30_000, rows: 30_000 }))).details.budget,
    "geometry",
  );
});

Deno.test("the widest side can be started with, but not resized to", async () => {
  const size = { columns: 32_767, rows: 1 };
  assert((await memoryRun().adapter.start({ config: runConfig(size) })).ready);
  const run = await startedRun();

  const { details } = await errorOf(run.adapter.send({ resize: size }));

  assertEquals([details.during, run.app.size], ["resize", STANDARD]);
});

Deno.test("a size that the terminal does not adopt fails the start, though the app is ready", async () => {
  const run = memoryRun(undefined, { geometry: stubbornProbe() });

  const { details } = await errorOf(run.adapter.start({ config: runConfig(WIDE) }));

  assertEquals(details, {
    "during": "spawn",
    "reason": "it became 80x24",
    "terminal-columns": 120,
    "terminal-rows": 24,
    "adopted-columns": 80,
    "adopted-rows": 24,
  });
});

Deno.test("neither the terminal nor the screen hears of a resize that fails its proof", async () => {
  const run = await startedRun(undefined, { geometry: stubbornProbe() });

  const { details } = await errorOf(run.adapter.send({ resize: WIDE }));

  assertEquals([details.during, run.app.size, run.adapter.screen.size], [
    "resize",
    STANDARD,
    STANDARD,
  ]);
});

Deno.test("the app starts while its size is proven, and is ready only after both", async () => {
  const proof = Promise.withResolvers();
  const run = memoryRun(undefined, { geometry: { measure: () => proof.promise } });
  let done = false;
  const start = run.adapter.start().finally(() => done = true);
  await settle();
  await run.app.print("later");
  await settle();
  assertFalse(done);

  proof.resolve(STANDARD);

  assert((await start).ready);
  assertEquals(run.adapter.screen.text(), marker(0));
});

Deno.test("a child measures each size once, however many ask", async () => {
  const { measure, children } = childProbe((child) => child.exit(sizeAsStatus(child.size)));

  const sizes = await Promise.all([STANDARD, STANDARD, WIDE].map((size) => measure(size)));
  await measure(WIDE);

  assertEquals(sizes, [STANDARD, STANDARD, WIDE]);
  assertEquals(children.map(({ closed }) => closed), [true, true]);
});

Deno.test("a probe child's host gets its opening query answered, even in pieces", async () => {
  const { measure } = childProbe((child) => {
    for (const piece of "\x1b[c") child.print(piece);
    child.onInput = () => child.exit(sizeAsStatus(WIDE));
  });

  assertEquals(await measure(WIDE), WIDE);
});

Deno.test("a probe child's failure is not read as a size, and is not remembered", async () => {
  const statuses = [1, 0xc0000142, sizeAsStatus(WIDE)];
  const { measure } = childProbe((child) => child.exit(statuses.shift()));

  await assertRejects(() => measure(WIDE), DureError, "status 0x1");
  await assertRejects(() => measure(WIDE), DureError, "status 0xc0000142");
  assertEquals(await measure(WIDE), WIDE);
});

Deno.test("a probe child is ended after 30 s", async () => {
  const { measure, clock, children } = childProbe();
  const refused = assertRejects(() => measure(WIDE), DureError, "30 s");

  await clock.advance(30_000);

  await refused;
  assert(children[0].closed);
});

Deno.test("a probe child is ended when the last caller gives up, and no sooner", async () => {
  const { measure, children } = childProbe();
  const callers = [new AbortController(), new AbortController()];
  const results = Promise.allSettled(callers.map((caller) => measure(WIDE, caller)));

  callers[0].abort();
  assertFalse(children[0].closed);
  callers[1].abort();

  assert(children[0].closed);
  await results;
});
