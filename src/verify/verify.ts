import { resolve } from "@std/path";
import * as z from "zod/mini";
import { UsageError } from "../support/errors.ts";
import { parseArgument } from "../support/schema.ts";
import { checkVerifyOptions, type VerifyOptions } from "./options.ts";
import { renderHtml } from "./report/html.ts";
import { renderJunit } from "./report/junit.ts";
import { runScenario, type VerifyHost } from "./run.ts";
import { findScenarios, type ScenarioSource } from "./scenario/discover.ts";
import { loadScenario } from "./scenario/load.ts";
import type { ScenarioResult, VerifyResult } from "./scenario/result.ts";
import type { Scenario } from "./scenario/scenario.ts";
import { repeatScenario, takeMatching, takeShard } from "./selection.ts";

/**
 * Runs the scenarios in `paths`, which are files or folders, and writes the reports asked for.
 *
 * @throws {UsageError} Before anything is started, if an option or any scenario is invalid.
 */
export async function verifyWith(
  host: VerifyHost,
  paths: readonly string[],
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  const { files, clock } = host;
  const began = clock.now();
  parseArgument(z.array(z.string()), paths, "The paths");
  await checkVerifyOptions(files, options);
  const { jobs = 1, filter, shard, repeat = 1, report, junit, onPlan, onResult } = options;
  const { sources, passedOver, snapshots } = await findScenarios(files, paths);
  const all = await loadAll(host, sources);
  const matching = filter === undefined ? all : takeMatching(all, filter);
  const plan = (shard ? takeShard(matching, shard) : matching)
    .map((scenario) => repeatScenario(scenario, repeat));
  onPlan?.(plan.flat());

  // One scenario's runs take turns, since they share its files.
  const scenarios = (await mapSideBySide(plan, jobs, async (runs) => {
    const results: ScenarioResult[] = [];
    for (const run of runs) {
      // Later runs check what the first has written, or a screen that varies would pass them all.
      const update = options.update && results.length === 0;
      const pictures = report !== undefined;
      results.push(await runScenario(run, host, { ...options, update, pictures }));
      onResult?.(results.at(-1)!);
    }
    return results;
  })).flat();
  const result = {
    passed: scenarios.every(({ failure }) => !failure),
    scenarios,
    durationMs: clock.now() - began,
    passedOver: without(passedOver, all.flatMap(({ bases }) => bases)),
    // By what the scenarios name and not by what ran, so a filter, shard or failure changes nothing.
    unusedSnapshots: without(snapshots, all.flatMap((each) => each.snapshots)),
  };
  if (junit !== undefined) await files.replace(junit, renderJunit(result));
  if (report !== undefined) await files.replace(report, renderHtml(result));
  return result;
}

function without(paths: readonly string[], others: readonly string[]): string[] {
  // Many file systems do not tell letter case apart.
  const keyOf = (path: string) => resolve(path).toLowerCase();
  const unwanted = new Set(others.map(keyOf));
  return paths.filter((path) => !unwanted.has(keyOf(path)));
}

/** Reports every invalid file at once, so that one run is enough to mend them all. */
async function loadAll(
  { files, os }: VerifyHost,
  sources: readonly ScenarioSource[],
): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  const faults: string[] = [];
  for (const source of sources) {
    try {
      scenarios.push(...await loadScenario(files, source, os));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults.push(error.message);
    }
  }
  if (faults.length === 0) {
    const used = scenarios.flatMap(({ path, bases }) => [path, ...bases]);
    for (const path of without(sources.map(({ path }) => path), used)) {
      faults.push(
        `${path}: "steps" is missing, and no scenario of this run extends the file\n` +
          "Add the steps, or run it with a scenario that extends it",
      );
    }
  }
  if (faults.length > 0) throw new UsageError(faults.join("\n\n"));
  return scenarios;
}

/** After an error no more work begins, and what has begun is awaited, so that no app is left. */
async function mapSideBySide<T, R>(
  items: readonly T[],
  jobs: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  let next = 0;
  await Promise.all(Array.from({ length: jobs }, async () => {
    while (next < items.length && errors.length === 0) {
      const index = next++;
      await work(items[index]).then((done) => results[index] = done, (error) => errors.push(error));
    }
  }));
  if (errors.length > 0) throw errors[0];
  return results;
}
