import { assert, assertEquals, assertFalse, assertMatch } from "@std/assert";
import { settle } from "../../../support/manual_clock.ts";
import {
  DEADLINE_MS,
  errorOf,
  kindsOf,
  memoryRun,
  startedRun,
} from "../../../support/memory_adapter.ts";

/** An unmodified app that has printed `output`, ending in a prompt. */
async function prompting(output = "") {
  const run = memoryRun((app) => app.print(`${output}> `), { mode: "unmodified" });
  assert((await run.adapter.start({ until: { text: ">" } })).ready);
  return run;
}

async function isPending(step) {
  return await Promise.race([step.then(() => false), settle().then(() => true)]);
}

Deno.test("with no condition, a step ends as soon as its input is written", async () => {
  const run = await prompting();

  assertEquals(await run.adapter.send({ text: "ls\n" }), { ready: true });

  assertEquals(run.app.typed, "ls\r");
});

Deno.test("text from before an input does not end its step, but does end a plain wait", async () => {
  const run = await prompting("done\r\n");
  assert((await run.adapter.waitFor({ text: "done" })).ready);

  const step = run.adapter.send({ key: "Enter" }, { text: "done" });
  assert(await isPending(step));
  await run.app.print("\r\ndone\r\n");

  assert((await step).ready);
});

Deno.test("keys follow the app's modes, and input.key is kept for the fixed bytes", async () => {
  const run = await prompting("\x1b[?1h");

  await run.adapter.send({ key: "ArrowUp" });
  await run.adapter.send({ key: "Tab" });
  await run.adapter.stop();

  assertEquals(run.app.typed, "\x1bOA\t");
  const [arrow, tab] = run.body().filter(({ kind }) => kind.startsWith("input."));
  assertEquals(arrow.payload, { "at_ms": 0, "text": "\x1bOA", "x-key": "ArrowUp" });
  assertEquals(tab.payload, { at_ms: 0, keys: ["Tab"] });
});

Deno.test("the screen model answers the app's queries", async () => {
  const run = await prompting("\r\nabc\x1b[6n");

  assertEquals(run.app.typed, "\x1b[2;4R");
});

Deno.test("a wait is recorded as the input of no text, with what it waited for", async () => {
  const run = await prompting();
  const wait = run.adapter.waitFor({ text: "later" });
  await run.app.print("later");
  await wait;
  await run.adapter.stop();

  const records = run.body().slice(2, 5);
  assertEquals(kindsOf(records), ["input.text", "diagnostic", "observation"]);
  assertEquals([records[0].payload.text, records[1].payload.code], ["", "wait-condition"]);
  assertEquals([records[2].payload.frame.lines[0], run.app.typed], ["> later", ""]);
});

Deno.test("an idle wait starts over with each output, and loses none that follows it", async () => {
  const run = await prompting();
  const wait = run.adapter.waitFor({ idleMs: 100 });
  await run.clock.advance(99);
  await run.app.print("a");
  await run.clock.advance(99);
  assert(await isPending(wait));
  await run.clock.advance(1);
  assert((await wait).ready);

  await run.app.print("b");
  await settle();
  assertEquals(run.adapter.screen.text(), "> a");
  assert((await run.adapter.waitFor({ text: "ab" })).ready);
});

Deno.test("a test can ask to be tried again without any output", async () => {
  const run = await prompting();
  const wait = run.adapter.waitFor((_screen, recheck) => {
    run.clock.after(100, recheck);
    return run.clock.now() >= 200;
  });

  await run.clock.advance(199);
  assert(await isPending(wait));
  await run.clock.advance(1);

  assert((await wait).ready);
});

Deno.test("an exit meets a wait for it or for silence, and no other", async () => {
  for (
    const [until, expected] of [[{ exit: true }, true], [{ idleMs: 500 }, true], [
      { text: "no" },
      false,
    ]]
  ) {
    const run = await prompting();
    const wait = run.adapter.waitFor(until);

    run.app.exit(2);
    await run.clock.advance(400);

    const { ready, outcome } = await wait;
    assertEquals([ready, outcome.payload.exit.value], [expected, 2]);
  }
});

Deno.test("a timeout names the condition, and leaves the screen to be looked at", async () => {
  const run = await prompting("\x1b[31moops");
  const wait = run.adapter.waitFor({ text: "Saved" });

  await run.clock.advance(DEADLINE_MS);

  assertMatch((await errorOf(wait)).message, /the text "Saved"/);
  assertEquals(run.adapter.screen.frame().rows[0][0], { text: "o", width: 1, fg: 1 });
});

Deno.test("for a cooperative app, a condition is needed as well as the marker", async () => {
  const run = await startedRun();

  const step = run.adapter.send({ text: "a" }, (screen) => screen.text().endsWith("!"));
  assert(await isPending(step));
  await run.app.print("!");

  assertFalse(await isPending(step));
});
