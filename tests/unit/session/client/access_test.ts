// Which sessions a client may enter: by protocol, by elevation, and without making a loop.

import { assert, assertEquals, assertFalse, assertThrows } from "@std/assert";
import { requireConsole, sizeOf } from "../../../../src/console/console_checks.ts";
import { findSession } from "../../../../src/session/client/find.ts";
import { enclosingSession } from "../../../../src/session/client/nesting.ts";
import { STARTUP_MS } from "../../../../src/session/protocol/deadlines.ts";
import { formatRecord } from "../../../../src/session/store/record.ts";
import { RETIREMENT_MS } from "../../../../src/session/store/retired_ids.ts";
import { DureError } from "../../../../src/support/errors.ts";
import { MemoryConsole } from "../../../support/memory_console.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const inside = ({ record }) => ({ env: { DURE_SESSION_PIPE: record.address } });

for (
  const [protocolVersion, words] of [
    [undefined, "another program named dure"],
    [1, "another program named dure"],
    [1000, "a newer dure"],
  ]
) {
  Deno.test(`a session of protocol ${protocolVersion} is listed and killed, not entered`, async () => {
    const world = new World();
    const { record, app } = await world.start();
    const text = formatRecord({ ...record, app: undefined, protocolVersion });
    world.setFile("1.json", text);
    world.fail(/connect/);
    assertFailed(await world.resume(), words);
    assertEquals([await world.states(), world.file("1.json")], [["detached"], text]);
    await world.finish(world.open(await findSession(world.client().context, 1)).kill());
    assertEquals([world.files, app.running], [[], false]);
  });
}

Deno.test("an elevated session is only listed for a client that is not elevated", async () => {
  const world = new World();
  const { handle } = await world.start({ elevated: true });
  assertFailed(await world.resume(), "runs as an administrator");
  for (const use of [() => handle.peek(), () => handle.send("x"), () => handle.kill()]) {
    assertFailed(await world.attempt(use()), "runs as an administrator");
  }
  assertEquals(await world.states(), ["detached"]);
  await world.resume(1, { elevated: true });
  assertEquals(await world.states(), ["attached"]);
});

Deno.test("a resume that cannot connect, or gets no answer, fails and keeps the record", async () => {
  const world = new World();
  const { supervisor } = await world.start();
  {
    using _busy = world.fail(/connect/);
    assertFailed(await world.resume(), "Cannot reach session 1");
  }
  supervisor.suspend();
  const terminal = await world.resume();
  await world.clock.advance(STARTUP_MS);
  assertFailed(terminal, "does not respond");
  assertEquals([terminal.console.written, world.files], ["", ["1.json"]]);
});

Deno.test("a record that leads to another session's pipe is not followed", async () => {
  const world = new World();
  const { record } = await world.start();
  world.setFile("2.json", formatRecord({ ...record, id: 2 }));
  assertFailed(await world.resume(2), "leads to session 1");
});

Deno.test("a session is not shown inside itself, even with the variable cleared", async () => {
  const world = new World();
  const session = await world.start();
  const owner = await world.resume();
  for (const mode of ["restore", "watch"]) {
    assertFailed(await world.resume(1, { ...inside(session), mode }), "inside itself");
    assertFailed(await world.resume(1, { sharers: [session.app.pid], mode }), "inside itself");
  }
  assertFalse(owner.isDone);
});

for (const mode of ["restore", "watch"]) {
  Deno.test(`a loop through a client in ${mode} mode is refused while it lasts`, async () => {
    const world = new World();
    const [first, second, third] = [await world.start(), await world.start(), await world.start()];
    await world.resume(2, inside(first));
    const link = await world.resume(3, { ...inside(second), mode });
    assertFailed(await world.resume(1, inside(third)), "shown inside session 1");
    link.process.kill();
    assert((await world.resume(1, inside(third))).console.isTaken);
  });
}

Deno.test("a session that is started inside another outlives it", async () => {
  const world = new World();
  const outer = await world.start();
  const terminal = world.run(inside(outer));
  await world.clock.advance(0);
  terminal.process.kill();
  await world.finish(outer.handle.kill());
  assertEquals((await world.list()).map(({ id, state }) => [id, state]), [[2, "detached"]]);
});

Deno.test("a process knows its session by the pipe, so a reused id misleads none", async () => {
  const world = new World();
  const session = await world.start();
  const { context } = world.client(inside(session));
  assertEquals((await enclosingSession(context)).id, 1);
  await world.finish(session.handle.kill());
  await world.clock.advance(RETIREMENT_MS);
  await world.start();
  assertEquals(await enclosingSession(context), undefined);
  assert((await world.resume(1, inside(session))).console.isTaken);
});

Deno.test("a console is required, and one of any size gives a size that a session can have", () => {
  const console = new MemoryConsole(undefined, { columns: 9001, rows: 0 });
  assertEquals(sizeOf(console), { columns: 2000, rows: 1 });
  requireConsole(console, "Do that");
  console.interactive = false;
  assertThrows(() => requireConsole(console, "Do that"), DureError, "is not one\nDo that");
});
