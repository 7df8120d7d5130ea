import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { findOrStart, RIVAL_POLL_MS } from "../../../../src/session/client/find_or_start.ts";
import { planRestart, restartSession } from "../../../../src/session/client/restart.ts";
import { startSession } from "../../../../src/session/client/start.ts";
import { sleep } from "../../../../src/ports/clock.ts";
import { NoSuchSessionError } from "../../../../src/support/errors.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

/** What `dure attach --yes` does, less the terminal. Gives the session's id. */
async function login(world, selector = "main", { context } = world.client()) {
  const { record, channel } = await findOrStart(
    context,
    selector,
    (interrupted) =>
      interrupted
        ? restartSession(context, planRestart(context, interrupted), { attach: false })
        : startSession(context, ["new"], { name: selector, attach: false }),
  );
  await channel?.close();
  return record.id;
}

Deno.test("logins at once share one session, new or restarted, however their steps interleave", async () => {
  const delays = fc.array(fc.nat(30), { minLength: 7, maxLength: 41 });
  await fc.assert(
    fc.asyncProperty(delays, fc.boolean(), async (delays, wasInterrupted) => {
      const world = new World();
      if (wasInterrupted) (await world.start({ name: "main" })).supervisor.kill();
      let calls = 0;
      world.latency = () => sleep(world.clock, delays[calls++ % delays.length]);
      const ids = await world.finish(Promise.all([1, 2, 3].map(() => login(world))), 20_000);
      assertEquals(new Set(ids).size, 1);
      const started = world.apps.map(({ launch }) => launch.command[0]);
      assertEquals(started, wasInterrupted ? ["app", "app"] : ["new"]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a login that has lost to a start which then fails starts the session itself", async () => {
  const world = new World();
  const hold = world.before(/folder.write/, (process) => process.suspend());
  await world.attempt(login(world));
  hold[Symbol.dispose]();
  const second = await world.attempt(login(world), 10 * RIVAL_POLL_MS);
  assertEquals([second.isDone, world.supervisors.length], [false, 2]);
  world.supervisors[0].kill();
  await world.clock.advance(RIVAL_POLL_MS);
  assertEquals([second.value, await world.states()], [1, ["detached"]]);
});

Deno.test("it gives up on a name that is held with no session to show for it", async () => {
  const world = new World();
  await world.client().context.store.holdName("main");
  assertFailed(await world.attempt(login(world), 61_000), "already exists");
});

Deno.test("a lock's file that a power cut has left does not hold a login up", async () => {
  const world = new World();
  world.setFile("name-main.lock", "1.json");
  assertEquals(await world.finish(login(world)), 1);
});

Deno.test("an id is never started anew", async () => {
  const world = new World();
  assertFailed(await world.attempt(login(world, "7")), "no session 7", NoSuchSessionError);
});
