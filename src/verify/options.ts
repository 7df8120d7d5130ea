import { resolve } from "@std/path";
import * as z from "zod/mini";
import type { Files } from "../ports/files.ts";
import { UsageError } from "../support/errors.ts";
import { callbackSchema, parseArgument, type ShapeOf, signalSchema } from "../support/schema.ts";
import type { ScenarioRunOptions } from "./run.ts";
import type { ScenarioResult } from "./scenario/result.ts";
import type { Scenario } from "./scenario/scenario.ts";
import type { Shard } from "./selection.ts";

/** Each job is a console host and an app. */
export const MAX_JOBS = 256;
export const MAX_RUNS = 10_000;

export interface VerifyOptions extends Omit<ScenarioRunOptions, "pictures"> {
  /** How many scenarios run at once. The default is 1. */
  readonly jobs?: number;
  /** Runs only the scenarios with this text in their names. There must be one. */
  readonly filter?: string;
  /** Runs only this part of the scenarios. All of them are still checked for faults. */
  readonly shard?: Shard;
  /** How many times each scenario runs. With `update`, only its first run writes snapshots. */
  readonly repeat?: number;
  /** Where to write a self-contained HTML page. */
  readonly report?: string;
  /** Where to write JUnit XML. */
  readonly junit?: string;
  /** Called once, with the scenarios that are about to run. */
  readonly onPlan?: (scenarios: readonly Scenario[]) => void;
  /** Called as each scenario ends. */
  readonly onResult?: (result: ScenarioResult) => void;
}

const upTo = (most: number) => z.int().check(z.minimum(1), z.maximum(most));

const SHAPE: ShapeOf<VerifyOptions> = {
  update: z.boolean(),
  jobs: upTo(MAX_JOBS),
  filter: z.string().check(z.minLength(1)),
  shard: z.strictObject({ index: z.int(), count: z.int() }),
  repeat: upTo(MAX_RUNS),
  report: z.string(),
  junit: z.string(),
  cast: z.string(),
  transcripts: z.string(),
  redact: z.boolean(),
  signal: signalSchema(),
  onPlan: callbackSchema(),
  onStep: callbackSchema(),
  onResult: callbackSchema(),
};

/** @throws {UsageError} For an option that is unknown or malformed, or would lose a file. */
export async function checkVerifyOptions(files: Files, options: VerifyOptions): Promise<void> {
  parseArgument(z.partial(z.strictObject(SHAPE)), options, "The options");
  const { redact, transcripts, cast, report, junit } = options;
  if (redact && transcripts === undefined) {
    throw new UsageError("There are no transcripts to redact\nAdd --transcripts DIR");
  }
  if (report && junit && resolve(report) === resolve(junit)) {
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
