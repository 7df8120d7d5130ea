import { assertEquals } from "@std/assert";
import { findSession } from "../../../../src/session/client/find.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const namesIn = async (world) => (await world.list()).map(({ name }) => name);

Deno.test("a renamed session is found by its new name, and its old one is free", async () => {
  const world = new World();
  const { handle } = await world.start({ name: "old" });
  for (const name of ["new", "NEW"]) await world.finish(handle.rename(name));
  assertEquals([handle.name, (await findSession(world.client().context, "new")).id], ["NEW", 1]);
  assertFailed(await world.attempt(world.launch({ name: "new" })), "already exists");
  await world.start({ name: "old" });
  assertEquals(await namesIn(world), ["NEW", "old"]);
});

Deno.test("of two sessions that are given one name at once, one gets it", async () => {
  const world = new World();
  const sessions = [await world.start({ name: "a" }), await world.start({ name: "b" })];
  await world.finish(Promise.allSettled(sessions.map(({ handle }) => handle.rename("c"))));
  assertEquals(await namesIn(world), ["c", "b"]);
});

Deno.test("a rename that fails says so, and leaves both names as they were", async () => {
  const world = new World();
  const { handle } = await world.start({ name: "old" });
  assertFailed(await world.attempt(handle.rename("12")), "read as an id", UsageError);
  {
    using _full = world.fail(/folder.flush/);
    assertFailed(await world.attempt(handle.rename("new")), "folder.flush");
  }
  await world.resume();
  await world.start({ name: "new" });
  assertFailed(await world.attempt(world.launch({ name: "old" })), "already exists");
  assertEquals([handle.name, await namesIn(world)], ["old", ["old", "new"]]);
});

Deno.test("a session of 0.1 says that it cannot be renamed", async () => {
  const world = new World();
  const { record } = await world.start();
  const old = world.open({ ...record, protocolVersion: 100 });
  assertFailed(await world.attempt(old.rename("new")), "dure 0.1, which cannot rename it");
});
