import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { SessionConnection } from "../../../../src/session/client/connection.ts";
import { waitRequest } from "../../../../src/session/client/wait_options.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { MAX_ROWS_PER_FRAME } from "../../../../src/session/supervisor/watching_terminal.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, numberedLines, World } from "../../../support/memory_sessions.ts";

const SIZE = { columns: 40, rows: 5 };

async function printed(lines, options) {
  const world = new World();
  const session = await world.start({ size: SIZE, ...options });
  await world.print(session.app, lines.join("\r\n"));
  return { world, ...session };
}

Deno.test("a resume may leave history out, and the session still keeps all of it", async () => {
  const lines = numberedLines(1, 100);
  const { world } = await printed(lines);
  for (const [history, count] of [[10, 15], [0, 5], [undefined, 100]]) {
    const { console } = await world.resume(1, { size: SIZE, history });
    assertEquals(console.lines(), lines.slice(-count));
  }
});

Deno.test("narrow and wide resumes in turn lose no line", async () => {
  const lines = numberedLines(1, 90).map((line) => line.padEnd(110, "x"));
  const { world, handle } = await printed(lines, { scrollback: 100 });
  for (const columns of [10, 120]) await world.resume(1, { size: { columns, rows: 5 } });
  assertEquals(await world.finish(handle.peek({ scrollback: true, join: true })), lines.join("\n"));
});

Deno.test("a peek can give whole lines, with their tabs", async () => {
  const lines = numberedLines(1, 9).map((line) => `${line}\t${"x".repeat(50)}`);
  const { world, handle } = await printed(lines);
  assertEquals(await world.finish(handle.peek({ scrollback: true, join: true })), lines.join("\n"));
  assertFailed(await world.attempt(handle.peek({ format: "svg", join: true })), "join", UsageError);
});

Deno.test("a peek and an exit say how many lines the history has dropped", async () => {
  const { world, app, handle } = await printed(numberedLines(1, 125), { scrollback: 100 });
  const dropped = [];
  for (const scrollback of [false, true]) {
    await world.finish(handle.peek({ scrollback, onDropped: (lines) => dropped.push(lines) }));
  }
  app.exit(0);
  dropped.push((await world.finish(handle.wait({ exit: true }))).droppedLines);
  assertEquals(dropped, [20, 20]);
});

Deno.test("a client that stops reading a long history holds up nobody, and gets it as it was", async () => {
  const lines = numberedLines(1, 9000);
  const { world, app, handle, record } = await printed(lines);
  world.network.capacity = 1;
  const { channel } = await world.dial(record);
  channel.send({ type: "peek", request: 0, format: "json", history: true });
  await world.clock.advance(0);
  app.onInput = (text) => app.print(`\r\ngot ${text}`);
  await world.finish(handle.send("more", { until: { text: "got more" } }));

  const parts = [];
  do parts.push(await world.finish(channel.receive())); while (parts.at(-1).type === "part");
  const { history, rows } = JSON.parse(parts.map(({ screen }) => screen).join(""));
  const shown = [...history, ...rows].map((row) => row.map(({ text }) => text).join("").trim());
  assertEquals(shown, lines);
  assert(parts.every(({ screen }) => screen.length < 200_000));
});

Deno.test("a reader of a long history that fails gets its own error", async () => {
  const { world, record } = await printed(numberedLines(1, 9000));
  const connection = new SessionConnection(world.client().context, record);
  const onPart = () => assert(false, "the disk is full");
  const { error } = await world.attempt(
    connection.peek({ format: "json", history: true }, { onPart }),
  );
  assertStringIncludes(error.message, "the disk is full");
});

Deno.test("an exit that was reported is kept until its reader has stored it", async () => {
  const lines = numberedLines(1, 9000);
  const { world, app, record } = await printed(lines);
  const connection = new SessionConnection(world.client().context, record);
  app.exit(7);
  const report = await world.finish(connection.perform(waitRequest({ exit: true }, {})));
  assertEquals([report.screen, await world.states()], [lines.join("\n"), ["exited"]]);
  await world.finish(connection.collect(report));
  assertEquals(await world.states(), []);
});

Deno.test("a watcher is told how many rows of a flood it was not shown", async () => {
  const { world, app } = await printed(numberedLines(1, 5));
  const { console } = await world.resume(1, { size: SIZE, mode: "watch" });
  await world.print(app, `\r\n${numberedLines(6, MAX_ROWS_PER_FRAME + 70).join("\r\n")}`, 100);
  assertEquals(console.lines().slice(0, 2), ["[70 rows skipped]", ...numberedLines(71, 1)]);
});

Deno.test("a terminal that wakes is told of rows that it can no longer be shown", async () => {
  for (const [count, isLost] of [[50, false], [500, true]]) {
    const { world, app } = await printed([], { scrollback: 100 });
    world.network.capacity = 1;
    const { process, warnings } = await world.resume(1, { size: SIZE });
    process.suspend();
    for (let i = 0; i < 3; i++) await world.print(app, "x", STALL_MS);
    await world.print(app, `\r\n${numberedLines(1, count).join("\r\n")}`);
    process.wake();
    await world.clock.advance(0);
    if (isLost) assertStringIncludes(warnings[0], "396 rows left the history");
    else assertFalse(warnings[0]);
  }
});
