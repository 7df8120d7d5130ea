import { UsageError } from "../support/errors.ts";
import { renderHtml } from "./report/html.ts";
import { renderJunit } from "./report/junit.ts";
import { runScenario, type ScenarioRunOptions, type VerifyHost } from "./run.ts";
import { findScenarios, type Shard, takeShard } from "./scenario/discover.ts";
import { loadScenario } from "./scenario/load.ts";
import type { ScenarioResult, VerifyResult } from "./scenario/result.ts";
import type { Scenario } from "./scenario/scenario.ts";

/** Each job is a console host and an app. */
export const MAX_JOBS = 256;

export interface VerifyOptions extends Omit<ScenarioRunOptions, "pictures"> {
  /** How many scenarios run at once. The default is 1. */
  readonly jobs?: number;
  /** Runs only this part of the scenarios. All of them are still checked for faults. */
  readonly shard?: Shard;
  /** Where to write a self-contained HTML page. */
  readonly report?: string;
  /** Where to write JUnit XML. */
  readonly junit?: string;
  /** Called once, with the scenarios that are about to run. */
  readonly onPlan?: (scenarios: readonly Scenario[]) => void;
  /** Called as each scenario ends. */
  readonly onResult?: (result: ScenarioResult) => void;
}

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
  const { jobs = 1, shard, report, junit, onPlan, onResult } = options;
  const began = clock.now();
  await checkOptions(host, options);
  const all = await loadAll(host, paths);
  const plan = shard ? takeShard(all, shard) : all;
  onPlan?.(plan);

  const scenarios = await mapSideBySide(plan, jobs, async (scenario) => {
    const result = await runScenario(scenario, host, {
      ...options,
      pictures: report !== undefined,
    });
    onResult?.(result);
    return result;
  });
  const passed = scenarios.every(({ failure }) => !failure);
  const result = { passed, scenarios, durationMs: clock.now() - began };
  if (junit !== undefined) await files.replace(junit, renderJunit(result));
  if (report !== undefined) await files.replace(report, renderHtml(result));
  return result;
}

async function checkOptions({ files }: VerifyHost, options: VerifyOptions): Promise<void> {
  const { jobs = 1, redact, transcripts, cast, report, junit } = options;
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > MAX_JOBS) {
    throw new UsageError(`Cannot run ${jobs} jobs\nGive a whole number from 1 to ${MAX_JOBS}`);
  }
  if (redact && transcripts === undefined) {
    throw new UsageError("There are no transcripts to redact\nAdd --transcripts DIR");
  }
  if (report !== undefined && report === junit) {
    throw new UsageError(`Both reports would be written to ${report}\nGive each its own file`);
  }
  for (const path of [report, junit].filter((each) => each !== undefined)) {
    // `--report a.jsonc b.jsonc`, with the report's own name forgotten, must not cost a scenario.
    if (/^$|\.(jsonc?|snap)$/i.test(path) || await files.kindOf(path) === "directory") {
      throw new UsageError(
        `A report cannot take the place of "${path}"\nName a file such as report.html or junit.xml`,
      );
    }
  }
  for (const path of [transcripts, cast].filter((each) => each !== undefined)) {
    if (path === "" || await files.kindOf(path) === "file") {
      throw new UsageError(`"${path}" is not a folder\nName a folder for the recordings`);
    }
  }
}

/** Reports every invalid file at once, so that one run is enough to mend them all. */
async function loadAll({ files }: VerifyHost, paths: readonly string[]): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  const faults: string[] = [];
  for (const source of await findScenarios(files, paths)) {
    try {
      scenarios.push(await loadScenario(files, source));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults.push(error.message);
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
