import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { RECORD_WAIT_MS } from "../../../../src/session/supervisor/session.ts";
import { HOME } from "../../../support/memory_host.ts";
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
  const [terminalKind, answers, input, code, isCollected] of [
    ["that answers after the output", [true, true], "", 7, true],
    ["that freezes after a key", [true, false], "\r", 7, false],
    ["that freezes before a success", [true, false], "\r", 0, false],
    ["whose console host answers for it", [true, false], "\x1b[?61;22c", 7, false],
    ["that never answers, after a failure", [false, false], "\r", 7, false],
    ["that never answers, after a success", [false, false], "\r", 0, true],
    ["that never answers and shows no life", [false, false], "", 0, false],
  ]
) {
  Deno.test(`a terminal ${terminalKind} ${isCollected ? "collects" : "keeps"} the session`, async () => {
    const world = new World();
    const { app } = await world.start();
    const terminal = world.enter(1);
    terminal.console.answers = answers[0];
    await world.clock.advance(HOUR_MS);
    terminal.console.answers = answers[1];
    terminal.console.type(input);
    await world.print(app, "last words");
    app.exit(code);
    // Only a terminal that has stopped answering is waited for.
    await world.clock.advance(answers[0] && !answers[1] ? STALL_MS : 0);
    assertEquals(terminal.value, { kind: "exited", code, wasSeen: isCollected });
    assertEquals(await world.states(), isCollected ? [] : ["exited"]);
  });
}

for (const mode of ["watch", "restore"]) {
  Deno.test(`a frozen terminal in mode ${mode} that wakes after the collection gets the status`, async () => {
    const world = new World();
    world.network.capacity = 1;
    const { app, handle, supervisor } = await world.start();
    const terminal = await world.resume(1, { mode });
    terminal.process.suspend();
    for (const word of ["one", "two", "three"]) await world.print(app, word, STALL_MS);
    app.exit(7);
    await world.finish(handle.wait({ exit: true }), STALL_MS);
    await world.clock.advance(HOUR_MS);
    assertEquals(world.files, []);

    terminal.process.wake();
    await world.clock.advance(STALL_MS);
    assertEquals([terminal.value.code, terminal.console.lines().at(-1)], [7, "onetwothree"]);
    assertEquals(supervisor.alive, false);
  });
}

const ENDINGS = {
  "is killed": (world, { handle }) => world.finish(handle.kill()),
  "is collected": (
    world,
    { handle, app },
  ) => (app.exit(0), world.finish(handle.wait({ exit: true }))),
  "loses its supervisor": (_, { supervisor }) => supervisor.kill(),
};

for (const [ending, end] of Object.entries(ENDINGS)) {
  Deno.test(`the id of a session that ${ending} is not given again for an hour`, async () => {
    const world = new World();
    await end(world, await world.start({ lingerHours: 0.5 }));
    await world.list();
    await world.clock.advance(HOUR_MS - 1);
    assertEquals((await world.start()).record.id, 2);
    assertFailed(await world.resume(1), "There is no session 1");
    await world.clock.advance(1);
    assertEquals((await world.start()).record.id, 1);
    const files = world.disk.names(HOME).filter((name) => !/^failures|^running/.test(name));
    assertEquals(files.sort(), ["1.json", "2.json"]);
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
  world.before(/folder.delete/, (_, file) => file === "1.json" && channel.send(attach));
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

Deno.test("a disk that stalls keeps the status from nobody", async () => {
  const world = new World();
  const { app, supervisor } = await world.start();
  const terminal = await world.resume(1, { mode: "watch" });
  const call = supervisor.call.bind(supervisor);
  supervisor.call = (name, ...rest) =>
    name.startsWith("folder.") ? new Promise(() => {}) : call(name, ...rest);
  app.exit(7);
  await world.clock.advance(RECORD_WAIT_MS);
  assertEquals(terminal.value.code, 7);
});
