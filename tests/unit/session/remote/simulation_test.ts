// Seeded runs in which the link is cut, falls silent and comes back at any moment, logins included.

import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { sleep } from "../../../../src/ports/clock.ts";
import { RemoteWorld, UNREACHABLE } from "../../../support/memory_ssh.ts";

/** `DURE_SEEDS=10000` makes a long run. */
const RUNS = { seed: 1, numRuns: Number(Deno.env.get("DURE_SEEDS") ?? 150) };

const FAULTS = {
  cut: (world) => world.link.cut(),
  silence: (world) => world.link.isSilent = true,
  revive: (world) => world.logins.forEach((login) => login.revive()),
  offline: (world) => (world.refusal = UNREACHABLE, world.link.cut()),
  online: (world) => world.refusal = undefined,
};

const line = fc.record({
  delayMs: fc.constantFrom(0, 3, 50),
  bytesPerMs: fc.constantFrom(200, Infinity),
  packetBytes: fc.constantFrom(300, 32 * 1024),
});
const pauseMs = fc.oneof(fc.nat(10), fc.nat(400), fc.nat(400), fc.constant(15_000));
const stepsOf = (actions) =>
  fc.array(fc.tuple(pauseMs, fc.constantFrom(...Object.keys(actions))), { size: "medium" });

/** Plays the steps, and then gives the network time to come back. */
async function play(world, steps, actions) {
  for (const [ms, action] of steps) {
    await world.clock.advance(ms);
    actions[action](world);
  }
  FAULTS.online(world);
  FAULTS.revive(world);
  await world.clock.advance(60_000);
}

Deno.test("through any cuts, a command runs once and gives each byte and its status once", async () => {
  const pieces = Array.from({ length: 40 }, (_, index) => `${index}é😀`.repeat(index ** 2) + "\n");
  const command = async ({ stdin, stdout, stderr }, { host: { clock } }) => {
    stderr.write(new TextDecoder().decode(await stdin.read()));
    for (const piece of pieces) {
      stdout.write(piece);
      await (stdout.room() ?? sleep(clock, 20));
    }
    return await stdout.delivered() ? 0xc000_0005 : 1;
  };
  const property = async (line, steps) => {
    const world = Object.assign(new RemoteWorld(), { line });
    const run = world.host(command, { input: "the input" });
    await play(world, steps, FAULTS);

    if (run.starts === 0) return assertEquals([run.isDone, run.value], [true, undefined]);
    assertEquals(run.error, undefined);
    assertEquals([run.starts, run.value, run.stderr], [1, 0xc000_0005, "the input"]);
    assertEquals(run.stdout, pieces.join(""));
  };
  await fc.assert(fc.asyncProperty(line, stepsOf(FAULTS), property), RUNS);
});
