/** Which of the scenarios run, and how often. */
import { UsageError } from "../support/errors.ts";
import { closest } from "../support/suggest.ts";
import type { Scenario } from "./scenario/scenario.ts";

/** One of `count` equal parts of the scenarios. `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/**
 * The scenarios with `text` in their names, in any letter case and with either slash.
 *
 * @throws {UsageError} If there are none: a run of nothing would pass.
 */
export function takeMatching(scenarios: readonly Scenario[], text: string): Scenario[] {
  const sought = text.toLowerCase().replaceAll("\\", "/");
  const matching = scenarios.filter(({ name }) => name.toLowerCase().includes(sought));
  if (matching.length > 0) return matching;
  const names = scenarios.map(({ name }) => name);
  const meant = closest(sought, names.flatMap((name) => name.split("/")));
  throw new UsageError(
    `No scenario has ${JSON.stringify(text)} in its name\n` +
      (meant ? `Did you mean "${meant}"?` : `A name is a path with no extension, as "${names[0]}"`),
  );
}

/** Reads `2/5`: the second of five shards. */
export function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  return checkShard({ index, count }, text);
}

/** Deals the items out in turn, so that a folder of slow scenarios is spread over all shards. */
export function takeShard<T>(items: readonly T[], shard: Shard): T[] {
  const { index, count } = checkShard(shard, `${shard.index}/${shard.count}`);
  return items.filter((_, place) => place % count === index - 1);
}

function checkShard(shard: Shard, written: string): Shard {
  const { index, count } = shard;
  if ([index, count].every(Number.isSafeInteger) && index >= 1 && index <= count) return shard;
  throw new UsageError(
    `${JSON.stringify(written)} is not a shard\nGive its number from 1, then how many, as in 1/4`,
  );
}

/** Several runs are numbered, as in `login #2`, so that each has its own results and recordings. */
export function repeatScenario(scenario: Scenario, count: number): Scenario[] {
  if (count === 1) return [scenario];
  return Array.from({ length: count }, (_, run) => ({
    ...scenario,
    name: `${scenario.name} #${run + 1}`,
  }));
}
