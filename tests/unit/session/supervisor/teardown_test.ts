import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { PROBE_MS } from "../../../../src/session/client/presence.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const HOUR_MS = 3_600_000;

Deno.test("the console is hung up, read to its end and closed, and the status comes last", async () => {
  const world = new World();
  const { app, supervisor } = await world.start({ name: "job" });
  const terminal = await world.resume();
  const steps = [];
  world.before(/app.hangUp/, () => app.print("parting words"));
  world.before(/app.(hangUp|close)|pipe.write/, (process, sent, name) => {
    if (process !== supervisor) return;
    steps.push(sent ? /parting|exited/.exec(new TextDecoder().decode(sent.bytes))[0] : name);
  });
  app.exit(0xffff_ffff);
  await world.clock.advance(0);
  assertEquals(steps.slice(0, 4), ["app.hangUp", "parting", "app.close", "exited"]);
  assertEquals(terminal.value.code, 0xffff_ffff);
  assertEquals([world.files, world.disk.locks.size, supervisor.leaked], [[], 0, 0]);
});

Deno.test("an app that ends unattended keeps its status and output for one resume", async () => {
  const world = new World();
  const { app } = await world.start();
  app.print("result");
  app.exit(3);
  await world.clock.advance(167 * HOUR_MS);
  const [{ state, exitCode }] = await world.list();
  assertEquals([state, exitCode], ["exited", 3]);
  const terminal = await world.resume();
  assertEquals([terminal.console.lines(), terminal.value.code], [["result"], 3]);
  assertEquals(world.files, []);
});

Deno.test("a session that nobody collects goes when its time is up, and idles till then", async () => {
  const world = new World();
  const { app, supervisor } = await world.start({ lingerHours: 2 });
  await world.print(app, "idle");
  assertEquals(world.clock.pendingTimers, 0);
  app.exit(0);
  await world.clock.advance(2 * HOUR_MS - 1);
  assert(supervisor.alive);
  await world.clock.advance(1);
  assertEquals([world.files, supervisor.alive], [[], false]);
});

for (
  const [sign, before, after, isCollected] of [
    ["no sign of anyone", "", "", false],
    ["a recent key", "x", "", true],
    ["the terminal's own reply", "", "\x1b]11;rgb:0000/0000/0000\x1b\\", true],
    ["a reply that a console host could make up", "", "\x1b[?61;22c", false],
  ]
) {
  Deno.test(`after ${sign}, an attached client ${isCollected ? "collects" : "keeps"}`, async () => {
    const world = new World();
    const { app } = await world.start();
    const terminal = await world.resume();
    await world.clock.advance(HOUR_MS);
    terminal.console.type(before);
    app.exit(4);
    await world.clock.advance(0);
    terminal.console.type(after);
    await world.clock.advance(2 * PROBE_MS);
    assertEquals(terminal.value, { kind: "exited", code: 4, wasSeen: isCollected });
    assertEquals(await world.states(), isCollected ? [] : ["exited"]);
  });
}

Deno.test("nothing follows the status, even if the terminal freezes while it is on the way", async () => {
  const world = new World();
  world.network.capacity = 1;
  const { app, record, handle } = await world.start();
  const { channel } = await world.dial(record);
  await world.finish(channel.send({ type: "attach", size: app.size, restore: true }));
  app.exit(0);
  await world.finish(handle.wait({ exit: true }), STALL_MS);
  let laterWrites = 0;
  world.before(/pipe.write/, () => laterWrites++);
  const types = [];
  for (let message; (message = await world.finish(channel.receive()));) types.push(message.type);
  assertEquals([types, laterWrites], [["attached", "exited"], 0]);
});

Deno.test("a running session cannot be collected", async () => {
  const world = new World();
  const { record } = await world.start();
  await world.finish((await world.dial(record)).channel.send({ type: "collect" }));
  assertEquals(await world.states(), ["detached"]);
});

Deno.test("a client that attaches as the session stops is refused unacknowledged", async () => {
  const world = new World();
  const { app, record, handle, supervisor } = await world.start();
  const { channel } = await world.dial(record);
  app.exit(0);
  const attach = { type: "attach", size: app.size, restore: true };
  world.before(/folder.delete/, () => channel.send(attach));
  await world.finish(handle.wait({ exit: true }));
  assertEquals(await channel.receive(), { type: "failed", reason: "The session has ended" });
  assertEquals(supervisor.alive, false);
});

Deno.test("a failed read of the app is no end of output: there is no status, and a reason", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const terminal = await world.resume();
  const waiting = await world.attempt(handle.wait({ exit: true }));
  app.output.failRead(new Error("broken"));
  await world.clock.advance(0);
  assertEquals([terminal.value.kind, app.closed, world.files], ["lost", true, ["failures.log"]]);
  assertFailed(waiting, "output could not be read");
  assertStringIncludes(terminal.warnings[0], "its console failed");
  assertStringIncludes(world.file("failures.log"), "its console failed");
});

Deno.test("an app whose console host has gone is ended, and the user is told", async () => {
  const world = new World();
  const { app } = await world.start();
  app.output.end();
  await world.clock.advance(0);
  const [{ state, warnings }] = await world.list();
  assertEquals([state, warnings], ["exited", ["The app was ended: its console host had gone"]]);
});

for (const call of [/app.close/, /folder.delete/]) {
  Deno.test(`a failure of ${call.source} does not cost the status`, async () => {
    const world = new World();
    const { app, supervisor } = await world.start();
    const terminal = await world.resume();
    world.fail(call);
    app.exit(9);
    await world.clock.advance(0);
    assertEquals([terminal.value.code, supervisor.alive], [9, false]);
    assertStringIncludes(world.file("failures.log"), "did not end cleanly");
  });
}

Deno.test("the log takes all output, past the history, after what it held", async () => {
  const world = new World();
  world.disk.files.set("/project/build.log", "old\n");
  const { app } = await world.start({ log: "build.log", scrollback: 0 });
  await world.print(app, "line\r\n".repeat(500));
  assertEquals(world.disk.files.get("/project/build.log"), `old\n${"line\r\n".repeat(500)}`);
});
