import { assert, assertEquals, assertRejects } from "@std/assert";
import { PROMPT_MS, STARTUP_MS } from "../../../../src/session/protocol/deadlines.ts";
import { RETIREMENT_MS } from "../../../../src/session/store/retired_ids.ts";
import { NoSuchSessionError, UsageError } from "../../../../src/support/errors.ts";
import { MAX_INPUT_LENGTH } from "../../../../src/terminal/input.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

Deno.test("a wrong request is refused without connecting", async () => {
  const world = new World();
  const { handle } = await world.start();
  world.fail(/connect/);
  for (
    const use of [
      () => handle.send("x", { keys: ["Entre"] }),
      () => handle.send("x".repeat(MAX_INPUT_LENGTH + 1)),
      () => handle.wait({ text: " " }),
      ...[undefined, "x", { regex: 5 }, { exit: false }, { text: "a", gone: "b" }]
        .map((until) => () => handle.wait(until)),
      () => world.launch({ env: { PORT: 80 } }),
      () => handle.wait({ text: "x" }, { timeoutMs: NaN }),
      () => handle.peek({ format: "png" }),
    ]
  ) await assertRejects(use, UsageError);
});

Deno.test("an abort rejects its own request with its reason, and no other", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const abort = new AbortController();
  const kept = track(handle.wait({ text: "go" }));
  const aborted = await world.attempt(handle.wait({ text: "go" }, { signal: abort.signal }));
  abort.abort("enough");
  await world.print(app, "go");
  assertEquals([aborted.error, kept.value], ["enough", { screen: "go" }]);
});

for (const when of ["before", "while", "after"]) {
  Deno.test(`a handle still works after an abort ${when} connecting`, async () => {
    const world = new World();
    const { handle } = await world.start();
    const abort = new AbortController();
    if (when === "before") abort.abort();
    if (when === "while") world.before(/connect/, () => abort.abort());
    const aborted = await world.attempt(handle.wait({ text: "x" }, { signal: abort.signal }));
    abort.abort();
    await world.clock.advance(2 * PROMPT_MS);
    assertEquals([aborted.error.name, await world.finish(handle.peek())], ["AbortError", ""]);
  });
}

Deno.test("a handle keeps one connection, idle or busy, and opens another after a close", async () => {
  const world = new World();
  const { handle } = await world.start();
  let connections = 0;
  world.before(/connect/, () => connections++);
  await world.finish(Promise.all(Array.from({ length: 300 }, () => handle.peek())), 1e9);
  const open = await world.attempt(handle.wait({ text: "x" }));
  assertEquals(connections, 1);
  await world.finish(handle.close());
  assertFailed(open, "was closed");
  await world.finish(handle.peek());
  assertEquals(connections, 2);
});

Deno.test("a handle never reaches a later session that has its id", async () => {
  const world = new World();
  const { handle, record } = await world.start();
  const waiting = await world.attempt(handle.wait({ exit: true }));
  await world.finish(world.open(record).kill());
  assertFailed(waiting, "it was killed");
  await world.clock.advance(RETIREMENT_MS);
  const { app, record: { id } } = await world.start();
  await assertRejects(() => handle.send("x"), NoSuchSessionError);
  await assertRejects(() => handle.kill(), NoSuchSessionError);
  assertEquals([id, app.typed, await world.states()], [1, "", ["detached"]]);
});

Deno.test("a supervisor that hangs fails a request in the end, and can still be killed", async () => {
  const world = new World();
  const { handle, supervisor, app } = await world.start();
  supervisor.suspend();
  assertFailed(await world.attempt(handle.peek(), STARTUP_MS), "does not respond");
  await world.finish(handle.kill());
  assertEquals([world.files, app.running], [[], false]);
});

Deno.test("a kill that is denied keeps the record", async () => {
  const world = new World();
  const { handle } = await world.start();
  world.fail(/terminate/);
  assertFailed(await world.attempt(handle.kill()), "Cannot kill session 1");
  assertEquals(await world.states(), ["detached"]);
});

Deno.test("disposing of a handle ends the session only if that was asked for", async () => {
  const world = new World();
  const { handle, record, app } = await world.start();
  await handle[Symbol.asyncDispose]();
  assert(app.running);
  for (let i = 0; i < 2; i++) {
    await world.open(record, { killOnDispose: true })[Symbol.asyncDispose]();
  }
  assertEquals([app.running, world.files], [false, []]);
});
