import { assertEquals } from "@std/assert";
import { Simulation } from "./simulation.ts";

/** `DURE_SEEDS=10000` makes a long run, and `DURE_FIRST_SEED` starts at one that has failed. */
const SEEDS = Number(Deno.env.get("DURE_SEEDS") ?? 1000);
const FIRST_SEED = Number(Deno.env.get("DURE_FIRST_SEED") ?? 1);

Deno.test("sessions keep their invariants through random interleavings and faults", async () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
    const simulation = new Simulation(seed);
    const violations = await simulation.run();
    assertEquals(violations, [], `seed ${seed}, after\n${simulation.history.join("\n")}`);
  }
});
