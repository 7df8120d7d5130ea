// Taking samples.

import { LATE, sleep, systemClock, within } from "../../src/ports/clock.ts";

const DEADLINE_MS = 20_000;

export const pause = (ms) => sleep(systemClock, ms);

export async function inTime(what, work, deadlineMs = DEADLINE_MS) {
  const result = await within(systemClock, deadlineMs, work);
  if (result === LATE) throw new Error(`Timed out waiting for ${what}`);
  return result;
}

/** The milliseconds that `action` takes. */
export async function timed(action) {
  const began = performance.now();
  await action();
  return performance.now() - began;
}

/** The milliseconds that a command takes, on pipes. It must succeed. */
export function timeCommand([program, ...args], env) {
  return timed(async () => {
    const command = new Deno.Command(program, { args, env, stdin: "null" });
    const { success, stdout, stderr } = await inTime(args.join(" "), command.output(), 120_000);
    if (!success) throw new Error(await new Blob([stderr, stdout]).text() || `${program} failed`);
  });
}

/** `{ name: sampler }` for each of `contenders`. */
export function each(contenders, sample) {
  return Object.fromEntries(contenders.map((one) => [one.name, () => sample(one)]));
}

/**
 * Calls the samplers in turn, so that a change in the machine's load falls on all of them, and in
 * an order that rotates, so that none always follows the same other. A sampler gives one sample or
 * several. One that throws drops out, and its error stands in for its samples.
 */
export async function interleave(samplers, { rounds, warmUp = 1 }) {
  const names = Object.keys(samplers);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    // Turning back every other time changes the neighbours too.
    const order = names.map((_, turn) => names[(round + turn) % names.length]);
    if (Math.floor(round / names.length) % 2 === 1) order.reverse();
    for (const name of order) {
      if (results[name] instanceof Error) continue;
      try {
        const samples = [await samplers[name]()].flat();
        if (round >= warmUp) results[name].push(...samples);
      } catch (error) {
        results[name] = error;
      }
    }
  }
  return results;
}
