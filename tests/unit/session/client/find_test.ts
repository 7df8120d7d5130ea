import { assertEquals, assertRejects } from "@std/assert";
import { chooseSession, findSession } from "../../../../src/session/client/find.ts";
import { DureError, NoSuchSessionError } from "../../../../src/support/errors.ts";
import { World } from "../../../support/memory_sessions.ts";

/** The id that is chosen in `directory`, and the ids that the user was asked about. */
async function choose(world, directory, answer) {
  let offered;
  const { id } = await chooseSession(world.client({ directory }).context, (entries) => {
    offered = entries.map(({ record }) => record.id);
    return answer();
  });
  return [id, offered];
}

Deno.test("a session is found by id or by name in any case, and a near miss is suggested", async () => {
  const world = new World();
  await world.start({ name: "Build" });
  const { context } = world.client();
  for (const selector of [1, "1", "BUILD"]) {
    assertEquals((await findSession(context, selector)).id, 1);
  }
  await assertRejects(() => findSession(context, 2), NoSuchSessionError, "no session 2");
  await assertRejects(() => findSession(context, "biuld"), NoSuchSessionError, 'mean "Build"');
});

Deno.test("only the one session of this directory is taken without asking", async () => {
  const world = new World();
  await assertRejects(() => choose(world, "/a"), NoSuchSessionError, "no sessions");
  await world.start({ directory: "/a" });
  assertEquals(await choose(world, "/b", () => "1"), [1, [1]]);
  await world.start({ directory: "/b" });
  assertEquals(await choose(world, "/b"), [2, undefined]);
  await world.start({ directory: "/b" });
  assertEquals(await choose(world, "/b", () => "3"), [3, [1, 2, 3]]);
});

Deno.test("the chosen session is read again after the question", async () => {
  const world = new World();
  const { supervisor } = await world.start();
  const answer = () => (supervisor.kill(), "1");
  await assertRejects(() => choose(world, "/elsewhere", answer), NoSuchSessionError);
});

Deno.test("a record that cannot be read is never taken for no session", async () => {
  const world = new World();
  await world.start({ name: "one" });
  await world.start({ name: "two" });
  world.fail(/folder.read/, (_, name) => name === "2.json");
  const { context } = world.client();
  assertEquals((await findSession(context, "one")).id, 1);
  await assertRejects(() => findSession(context, "two"), DureError, "Cannot read session 2");
  await assertRejects(() => choose(world, "/project"), DureError, "Name the session");
});
