import { assertEquals, assertStringIncludes } from "@std/assert";
import { SURVEY_MS, surveySessions, whyNotAsked } from "../../../../src/session/client/survey.ts";
import { World } from "../../../support/memory_sessions.ts";

async function survey(process, change = (entry) => entry) {
  const { entries } = await process.context.store.list();
  return await surveySessions(process.context, entries.map(change));
}

Deno.test("each session has the facts that its app has reported, and null for the rest", async () => {
  const world = new World();
  const { app } = await world.start();
  await world.start();
  await world.print(app, "\x1b]0;fix\x07\x1b]7501;state=blocked\x07\x1b]9;look\x07", 5000);
  const [first, second] = await world.finish(survey(world.client()));
  const factsOf = (it) => [it.title, it.activity, it.notice, it.currentDirectory, it.terminals];
  assertEquals(factsOf(first), ["fix", "blocked", "look", null, 0]);
  assertEquals(factsOf(second), [null, "unknown", null, null, 0]);
  assertEquals(first.idleSeconds, 5);
});

Deno.test("supervisors that hang share one wait, hide no other, and leave nothing open", async () => {
  const world = new World();
  for (const hangs of [true, false, true]) {
    const { supervisor } = await world.start();
    if (hangs) supervisor.suspend();
  }
  const lister = world.client();
  const sessions = await world.finish(survey(lister), SURVEY_MS);
  assertEquals(sessions.map(({ terminals }) => terminals), [null, 0, null]);
  assertStringIncludes(sessions[2].warnings[0], "did not answer");
  assertEquals([sessions[1].warnings, lister.handles.size], [[], 0]);
});

Deno.test("a session that cannot tell is not asked, and the reason is known", async () => {
  const world = new World();
  const { record } = await world.start();
  const lister = world.client();
  world.fail(/^connect/);
  for (
    const [change, reason] of [
      [{ protocolVersion: 100 }, "an older dure"],
      [{ protocolVersion: 999 }, "a newer dure"],
      [{ protocolVersion: undefined }, "another program"],
      [{ elevated: true }, "elevated"],
    ]
  ) {
    const changed = { ...record, ...change };
    const [info] = await world.finish(survey(lister, (entry) => ({ ...entry, record: changed })));
    assertEquals([info.activity, info.warnings], ["unknown", []]);
    assertStringIncludes(whyNotAsked(lister.context, changed), reason);
  }
  assertStringIncludes((await world.finish(survey(lister)))[0].warnings[0], "could not be asked");
});
