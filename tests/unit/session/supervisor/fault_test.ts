// One bad peer or file costs at most that connection or feature.

import {
  assert,
  assertEquals,
  assertFalse,
  assertRejects,
  assertStringIncludes,
} from "@std/assert";
import { Buffer } from "node:buffer";
import { Screen } from "../../../../src/screen/screen.ts";
import { PROMPT_MS } from "../../../../src/session/protocol/deadlines.ts";
import { encodeFrame } from "../../../../src/session/protocol/frames.ts";
import { failureText } from "../../../../src/session/supervisor/failure_text.ts";
import { MAX_CONNECTIONS } from "../../../../src/session/supervisor/supervise.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const json = (text) => encodeFrame({ kind: 101, body: Buffer.from(text) });

/** A session with a terminal, and a check that keys and output still pass between the two. */
async function attached(options, world = new World()) {
  const session = await world.start(options);
  const terminal = await world.resume();
  let count = 0;
  async function assertUnharmed() {
    const word = `word${count++}`;
    terminal.console.type(word);
    await world.print(session.app, `${word}\r\n`, 10);
    assert(session.app.typed.endsWith(word));
    assertEquals(terminal.console.lines().at(-1), word);
  }
  return { world, terminal, assertUnharmed, ...session };
}

for (
  const [what, bytes, reason] of [
    ["an empty frame", [0, 0, 0, 0], "is empty"],
    ["a huge length", [255, 255, 255, 255], "over the limit"],
    ["the Rust dure's attach", [5, 0, 0, 0, 1, 80, 0, 24, 0], "unknown kind 1"],
    ["broken JSON", json('{"hunter2'), "not JSON"],
    ["an unknown message", json('{"type":"constructor"}'), "unknown type"],
    ["a size of zero", json('{"type":"watch","size":{"columns":0,"rows":1}}'), "size.columns"],
    ["input without an attach", [2, 0, 0, 0, 100, 65], "Only an attached client"],
    ["a second commit", json('{"type":"commit"}'), "already started"],
    ["silence", [], "Nothing came"],
    ["half a frame", [9, 0, 0, 0, 101], "Nothing came"],
  ]
) {
  Deno.test(`${what} ends that connection alone, with the reason`, async () => {
    const { world, record, app, assertUnharmed } = await attached();
    const { connection, channel } = await world.dial(record);
    await world.finish(connection.write(Uint8Array.from(bytes)), PROMPT_MS);
    assertStringIncludes((await world.finish(channel.receive())).reason, reason);
    assertEquals([await world.finish(channel.receive()), app.typed], [null, ""]);
    await assertUnharmed();
  });
}

Deno.test("a connection past the limit is told so, until silent ones have been dropped", async () => {
  const { world, record, handle, assertUnharmed } = await attached();
  for (let i = 1; i < MAX_CONNECTIONS; i++) await world.dial(record);
  assertFailed(await world.attempt(handle.peek()), `already has ${MAX_CONNECTIONS} connections`);
  await assertUnharmed();
  await world.clock.advance(PROMPT_MS);
  assertEquals(await world.finish(handle.peek()), "word0");
});

Deno.test("answers do not pile up for a peer that asks and never reads", async () => {
  const { world, record, app, assertUnharmed } = await attached();
  await world.print(app, `${"x".repeat(79)}\r\n`.repeat(100));
  const { channel } = await world.dial(record);
  for (let request = 0; request < 200; request++) {
    channel.send({ type: "peek", request, format: "text", history: true });
  }
  await assertUnharmed();
  assert(world.network.waitingBytes < 20_000, `${world.network.waitingBytes} bytes wait`);
  for (let request = 0; request < 200; request++) {
    assertEquals((await channel.receive()).request, request);
  }
});

Deno.test("input does not pile up for an app that takes none", async () => {
  const { world, record, app } = await attached();
  app.readsInput = false;
  let queued = 0;
  world.before(/app.write/, (_, bytes) => queued += bytes.length);
  const { channel } = await world.dial(record);
  channel.send({ type: "attach", size: app.size, restore: false });
  for (let i = 0; i < 64; i++) channel.send({ type: "bytes", bytes: new Uint8Array(2 ** 16) });
  await world.clock.advance(0);
  assertEquals(queued, 2 ** 20 + 2 ** 16);
});

Deno.test("a session goes on accepting after accepting has failed", async () => {
  const { world, handle, record, terminal } = await attached();
  {
    using _failing = world.fail(/accept/);
    await world.finish(handle.peek(), 1000);
  }
  await world.finish(world.open(record).peek(), 1000);
  assertEquals(terminal.warnings, ["A connection to it failed: accept was made to fail"]);
});

for (const [what, text] of [["deleted", undefined], ["emptied", ""], ["corrupted", "{\0"]]) {
  Deno.test(`a record that is ${what} under a session comes back with its next change`, async () => {
    const { world, terminal, assertUnharmed } = await attached({ name: "job" });
    world.setFile("1.json", text);
    await assertUnharmed();
    terminal.process.kill();
    await world.clock.advance(0);
    assertEquals((await world.resume("job")).console.lines(), ["word0"]);
  });
}

Deno.test("a session whose record was deleted and whose id was taken gets another", async () => {
  const { world, terminal, assertUnharmed } = await attached({ name: "first" });
  await assertUnharmed();
  world.setFile("1.json", undefined);
  await world.start({ name: "second" });
  terminal.process.kill();
  await world.clock.advance(0);
  assertEquals((await world.list()).map(({ id, name }) => [id, name]), [[1, "second"], [
    2,
    "first",
  ]]);
  const { console, warnings } = await world.resume(2);
  assertEquals(console.lines(), ["word0"]);
  assertEquals(warnings, ["It was session 1 until its record was deleted"]);

  const { record } = await world.client().context.store.get(2);
  const wait = () => world.open(record).wait({ text: "never" });
  const refusal = assertRejects(wait, Error, '"dure peek 2"');
  world.apps[0].exit(0);
  await world.finish(refusal, 1000);
});

for (const [what, calls] of [["full", /folder.flush/], ["read-only", /folder.(?!read|list)/]]) {
  Deno.test(`a ${what} store costs only the list's state, and is reported once`, async () => {
    const { world, app } = await attached();
    world.fail(calls);
    for (let i = 0; i < 5; i++) await world.resume();
    const terminal = await world.resume();
    assertEquals([terminal.warnings.length, world.files], [1, ["1.json"]]);
    assertStringIncludes(terminal.warnings[0], "record could not be updated");
    app.exit(8);
    await world.clock.advance(0);
    assertEquals(terminal.value.code, 8);
  });
}

Deno.test("a log that cannot be written stops, and the user is told", async () => {
  const { world, terminal, assertUnharmed } = await attached({ log: "log" });
  world.fail(/log.append/);
  await assertUnharmed();
  await assertUnharmed();
  assertEquals(terminal.warnings, ["Its log has stopped: log.append was made to fail"]);
});

class FragileScreen extends Screen {
  write(output) {
    super.write(output);
    if (this.text().includes("hunter2")) throw new RangeError(`bad:\n    at ${this.text()}`);
  }
}

Deno.test("a screen model that throws is replaced, and nothing stored quotes the screen", async () => {
  const world = new World();
  world.loadScreen = () => Promise.resolve((options) => new FragileScreen(options));
  const { app, handle, terminal, assertUnharmed } = await attached({}, world);
  const wait = await world.attempt(handle.wait({ text: "word0" }));
  await world.print(app, "hunter2\r\n");
  await assertUnharmed();
  assertEquals(await world.finish(handle.peek()), "word0");
  assertFailed(wait, "screen model has failed");
  assertStringIncludes(terminal.warnings[0], "screen model failed");
  assertStringIncludes(world.file("failures.log"), "RangeError at FragileScreen.write");
  assertFalse([...world.disk.files.values()].join().includes("hunter2"));
});

Deno.test("without any screen model, a session still relays and gives up its status", async () => {
  const world = new World();
  world.loadScreen = () => Promise.reject(new Error("no model"));
  const { app, handle, terminal, assertUnharmed } = await attached({}, world);
  await assertUnharmed();
  assertFailed(await world.attempt(handle.peek()), "screen model has failed");
  assertStringIncludes((await world.resume(1, { mode: "watch" })).value.reason, "screen model");
  const wait = await world.attempt(handle.wait({ exit: true }, { timeoutMs: 5 }), 5);
  assertFailed(wait, "Timed out");
  terminal.process.kill();
  app.exit(3);
  assertEquals(await world.finish(handle.wait({ exit: true })), { screen: "", exitCode: 3 });
});

Deno.test("an error that nothing caught is reported, and the session goes on", async () => {
  const { world, supervisor, assertUnharmed } = await attached();
  supervisor.onUncaught(new TypeError("hunter2"));
  await assertUnharmed();
  assertStringIncludes((await world.list())[0].warnings[0], "a fault in dure: TypeError at ");
});

Deno.test("failureText() quotes nothing of an error that is not ours", () => {
  const reworded = new Error("first\n    at hunter2");
  reworded.stack;
  reworded.message = "second";
  for (const error of ["hunter2", { message: "hunter2" }, new Error("\n at hunter2"), reworded]) {
    assertFalse(failureText(error).includes("hunter2"), failureText(error));
  }
});
