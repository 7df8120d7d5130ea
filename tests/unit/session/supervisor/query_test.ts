import { assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { SILENCE_MS } from "../../../../src/session/supervisor/query_router.ts";
import { World } from "../../../support/memory_sessions.ts";

const WHERE = "\x1b[6n";
const MODEL_SAYS = "\x1b[1;3R";
const TERMINAL_SAYS = "\x1b[7;7R";

/** A session that is past its host's opening, with the cursor in the third column. */
async function started() {
  const world = new World();
  const { app } = await world.start();
  await world.print(app, "> ");
  return { world, app };
}

async function reply(world, { console }, text) {
  console.type(text);
  await world.clock.advance(0);
}

Deno.test("the model answers while detached or watched, and a resume does not ask again", async () => {
  const { world, app } = await started();
  const watcher = await world.resume(1, { mode: "watch" });
  await world.print(app, WHERE, 100);
  const terminal = await world.resume();
  assertEquals(app.typed, MODEL_SAYS);
  assertFalse((terminal.console.written + watcher.console.written).includes(WHERE));
});

Deno.test("an attached terminal answers alone", async () => {
  const { world, app } = await started();
  const terminal = await world.resume();
  await world.print(app, WHERE, SILENCE_MS - 1);
  await reply(world, terminal, TERMINAL_SAYS);
  await world.clock.advance(10 * SILENCE_MS);
  assertEquals(app.typed, TERMINAL_SAYS);
});

Deno.test("the model speaks for a silent terminal until its late replies, which are dropped", async () => {
  const { world, app } = await started();
  const terminal = await world.resume();
  await world.print(app, WHERE, SILENCE_MS);
  await world.print(app, WHERE);
  assertEquals(app.typed, MODEL_SAYS.repeat(2));
  await reply(world, terminal, `${TERMINAL_SAYS}key${TERMINAL_SAYS}`);
  await world.print(app, WHERE);
  await reply(world, terminal, TERMINAL_SAYS);
  assertEquals(app.typed, `${MODEL_SAYS.repeat(2)}key${TERMINAL_SAYS}`);
});

Deno.test("a query that the terminal does not know stays unanswered", async () => {
  const { world, app } = await started();
  const terminal = await world.resume();
  await world.print(app, `\x1b[?u${WHERE}`);
  await reply(world, terminal, TERMINAL_SAYS);
  await world.print(app, "\x1b[?u", 10 * SILENCE_MS);
  assertEquals(app.typed, TERMINAL_SAYS);
});

Deno.test("what a terminal leaves open when it dies or is displaced is answered at once", async () => {
  const { world, app } = await started();
  await world.resume();
  await world.print(app, WHERE);
  const second = await world.resume();
  assertEquals(app.typed, MODEL_SAYS);
  await world.print(app, WHERE);
  second.process.kill();
  await world.clock.advance(0);
  assertEquals(app.typed, MODEL_SAYS.repeat(2));
});

Deno.test("a query that is split by an attach or a detach gets one answer", async () => {
  for (let cut = 1; cut < WHERE.length; cut++) {
    const { world, app } = await started();
    await world.print(app, WHERE.slice(0, cut));
    const terminal = await world.resume();
    await world.print(app, WHERE.slice(cut));
    assertStringIncludes(terminal.console.written, WHERE);
    await reply(world, terminal, TERMINAL_SAYS);
    await world.print(app, WHERE.slice(0, cut));
    terminal.process.kill();
    await world.print(app, WHERE.slice(cut), 10 * SILENCE_MS);
    assertEquals(app.typed, TERMINAL_SAYS + MODEL_SAYS);
  }
});

Deno.test("answers do not pile up for an app that asks without end and reads none", async () => {
  const { world, app } = await started();
  app.readsInput = false;
  let queued = 0;
  world.before(/app.write/, (_, bytes) => queued += bytes.length);
  // A long answer, so that few queries reach the limit.
  for (let i = 0; i < 6; i++) await world.print(app, "\x1b]11;?\x1b\\".repeat(10_000), 10);
  assertEquals(Math.round(queued / 2 ** 16), 1);
});
