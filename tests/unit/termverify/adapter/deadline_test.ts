import { assert, assertEquals, assertMatch } from "@std/assert";
import { settle } from "../../../support/manual_clock.ts";
import {
  DEADLINE_MS,
  errorOf,
  kindsOf,
  marker,
  memoryRun,
  startedRun,
} from "../../../support/memory_adapter.ts";

function timeout(bound, during) {
  return { "abort-deadline-ms": DEADLINE_MS, bound, during };
}

Deno.test("silence never means ready", async () => {
  const run = memoryRun(() => {});
  const start = run.adapter.start();

  await run.clock.advance(DEADLINE_MS);

  const { code, message, details } = await errorOf(start);
  assertEquals([code, details], ["adapter-start-failed", timeout("read", "read")]);
  assertMatch(message, /1000 ms waiting for a readiness marker/);
  assert(run.app.closed);
});

Deno.test("an app that trickles output is ended at one deadline, not two", async () => {
  const run = await startedRun();
  const step = run.adapter.send({ advanceMs: 1 });

  await run.clock.advance(DEADLINE_MS - 1);
  await run.app.print(".");
  await run.clock.advance(1);

  assertEquals((await errorOf(step)).details, timeout("epoch", "read"));
});

Deno.test("a write that blocks is ended by the deadline", async () => {
  const run = await startedRun();
  run.app.readsInput = false;
  const step = run.adapter.send({ text: "a" });
  await run.app.print(marker("early"));

  await run.clock.advance(DEADLINE_MS);

  assertEquals((await errorOf(step)).details, timeout("epoch", "write"));
  assertEquals(kindsOf(run.body()), ["observation", "input.text", "run.failed"]);
});

Deno.test("output is read during a write, so an app that prints before it reads goes on", async () => {
  const run = await startedRun();
  run.app.write = async () => {
    for (let block = 0; block < 4; block++) await run.app.print("x".repeat(64 * 1024));
    await run.app.print(`\r\n${marker(1)}`);
  };

  assert((await run.adapter.send({ text: "a" })).ready);
});

Deno.test("a probe that hangs is ended by the deadline, and told so", async () => {
  let given;
  const geometry = { measure: (_size, signal) => (given = signal, new Promise(() => {})) };
  const run = memoryRun(undefined, { geometry });
  const start = run.adapter.start();

  await run.clock.advance(DEADLINE_MS);

  assertEquals((await errorOf(start)).details, timeout("epoch", "probe"));
  assert(given.aborted);
});

Deno.test("the time that a resize's probe takes is not granted again for its marker", async () => {
  const slow = Promise.withResolvers();
  const geometry = { measure: (size) => size.rows === 24 ? Promise.resolve(size) : slow.promise };
  const run = await startedRun(undefined, { geometry });
  const resize = { columns: 40, rows: 10 };
  const step = run.adapter.send({ resize });

  await run.clock.advance(DEADLINE_MS - 1);
  slow.resolve(resize);
  await run.clock.advance(1);

  assertEquals((await errorOf(step)).details, timeout("read", "read"));
});

Deno.test("each step has the whole deadline, and time between steps does not count", async () => {
  const run = await startedRun();

  for (const idleMs of [0, 500, 5000]) {
    await run.clock.advance(idleMs);
    const step = run.adapter.send({ advanceMs: 1 });
    await run.clock.advance(DEADLINE_MS - 1);
    await run.app.print(marker(`after-${idleMs}`));
    assert((await step).ready);
  }
});

Deno.test("a marker that comes after the deadline does not count, even if no timer fired", async () => {
  const run = await startedRun();
  const step = run.adapter.send({ advanceMs: 1 });

  run.clock.now = () => DEADLINE_MS;
  await run.app.print(marker(1));

  assertEquals((await errorOf(step)).details["abort-deadline-ms"], DEADLINE_MS);
});

Deno.test("an app that had exited at the deadline is observed with its last good frame", async () => {
  const run = await startedRun();
  run.app.hangUp = () => new Promise(() => {});
  run.app.onInput = () => (run.app.print("\x1b[2Jhalf"), run.app.exit(9));
  const step = run.adapter.send({ text: "a" });

  await run.clock.advance(DEADLINE_MS);
  await step;

  const [observation, outcome] = run.body().slice(-2);
  assertEquals(observation.payload.frame.lines[0], marker(0));
  assertEquals([observation.payload.process.exit.value, outcome.kind], [9, "run.failed"]);
});

Deno.test("a last frame that does not fit is left out, and the failure says so", async () => {
  const run = await startedRun((app) => app.print(`${"x".repeat(1800)}${marker(0)}`));
  run.app.hangUp = () => new Promise(() => {});
  // At six bytes each in JSON, these leave a line about 1,300 bytes for the rest of the record.
  run.app.onInput = () => (run.app.print("\0".repeat(698_830)), run.app.exit(9));
  const step = run.adapter.send({ text: "a" });

  await run.clock.advance(DEADLINE_MS);

  assertEquals((await errorOf(step)).details["observation-frame"], "omitted-budget");
  const { frame, process } = run.body().at(-2).payload;
  assertEquals([frame, process.exit.value], [undefined, 9]);
});

Deno.test("an end of output with no exit status invents none", async () => {
  const run = await startedRun();
  run.app.output.end();
  const step = run.adapter.send({ advanceMs: 1 });

  await run.clock.advance(DEADLINE_MS);

  assertEquals((await errorOf(step)).details, { missing: "exit-record" });
});

Deno.test("a close that sticks is given up after 30 s, and reported", async () => {
  const run = await startedRun();
  run.app.close = () => new Promise(() => {});
  const stop = run.adapter.stop();

  await run.clock.advance(29_999);
  await settle();
  assertEquals(run.adapter.outcome, undefined);
  await run.clock.advance(1);

  const { during, close } = (await errorOf(stop)).details;
  assertEquals([during, close], ["close", "failed"]);
  assertEquals(kindsOf(run.body()), ["observation", "input.stop", "run.failed"]);
});
