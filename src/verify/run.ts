/** One scenario from its start to its result, with the recordings that were asked for. */
import { join } from "@std/path";
import type { Clock } from "../ports/clock.ts";
import type { Files } from "../ports/files.ts";
import { renderSvg } from "../screen/render/svg.ts";
import { DureError } from "../support/errors.ts";
import { describeUntil } from "../terminal/wait/until.ts";
import type { AdapterOptions } from "../termverify/adapter/options.ts";
import type { TerminalAdapter } from "../termverify/adapter/terminal_adapter.ts";
import { saveRedacted } from "../termverify/transcript/transcript_file.ts";
import { Asciicast } from "./report/asciicast.ts";
import type { ScenarioFailure, ScenarioResult, StepReport } from "./scenario/result.ts";
import type { Scenario } from "./scenario/scenario.ts";
import { StepFailure, StepRunner } from "./scenario/step_runner.ts";

/** An adapter's options, with the folders for its cooperation ports. */
export type AppOptions =
  & Pick<AdapterOptions, "command" | "deadlineMs" | "mode" | "variables" | "record" | "onOutput">
  & Pick<Scenario, "root" | "directory">;

/** What running scenarios needs from the system. */
export interface VerifyHost {
  readonly files: Files;
  readonly clock: Clock;
  createAdapter(options: AppOptions): TerminalAdapter;
}

export interface ScenarioRunOptions {
  /** Writes the snapshots that are missing or differ, in place of failing on them. */
  readonly update?: boolean;
  /** A folder for a `.jsonl` transcript of each scenario. They hold all that was typed and shown. */
  readonly transcripts?: string;
  /** Writes the transcripts in their redacted form. */
  readonly redact?: boolean;
  /** A folder for an asciicast of each scenario. */
  readonly cast?: string;
  /** Keeps a picture of the screen after each step. */
  readonly pictures?: boolean;
  /** Ends every app. Its reason is then thrown, and no more is written. */
  readonly signal?: AbortSignal;
  /** Called as each step begins. The start is step 0. */
  readonly onStep?: (scenario: Scenario, step: number) => void;
}

/**
 * Runs `scenario`. A failure of the app's is part of the result.
 *
 * @throws {DureError} If a recording cannot be written.
 */
export async function runScenario(
  scenario: Scenario,
  host: VerifyHost,
  options: ScenarioRunOptions,
): Promise<ScenarioResult> {
  const { name, path, command, deadlineMs, mode, variables, root, directory, config } = scenario;
  const { files, clock } = host;
  const { transcripts, redact, update, signal } = options;
  signal?.throwIfAborted();
  const began = clock.now();
  const cast = options.cast === undefined ? undefined : new Asciicast(name, config.terminal, clock);
  await using app = host.createAdapter({
    ...{ command, deadlineMs, mode, variables, root, directory },
    record: transcripts !== undefined,
    onOutput: cast && ((text) => cast.output(text)),
  });
  const driver = new StepRunner(scenario, app, { files, clock, update });
  const interrupt = () => app[Symbol.asyncDispose]();
  signal?.addEventListener("abort", interrupt);
  const { steps, failure } = await runSteps(scenario, { app, driver, cast, clock }, options)
    .finally(() => signal?.removeEventListener("abort", interrupt));
  signal?.throwIfAborted();
  const durationMs = clock.now() - began;

  if (transcripts !== undefined) {
    const target = join(transcripts, `${name}.jsonl`);
    await (redact
      ? saveRedacted(files, target, app.records)
      : files.replace(target, app.serialize()));
  }
  if (cast) {
    const { kind, payload } = app.outcome!;
    if (kind === "run.finished" && payload.exit.kind === "code") cast.exit(payload.exit.value);
    await files.replace(join(options.cast!, `${name}.cast`), cast.text());
  }
  return { name, path, durationMs, steps, failure, updated: driver.updated };
}

interface Run {
  readonly app: TerminalAdapter;
  readonly driver: StepRunner;
  readonly cast: Asciicast | undefined;
  readonly clock: Clock;
}

/** Leaves the run over, whatever happens in it. */
async function runSteps(
  scenario: Scenario,
  { app, driver, cast, clock }: Run,
  { pictures, onStep }: ScenarioRunOptions,
): Promise<Pick<ScenarioResult, "steps" | "failure">> {
  const steps = [startLabel(scenario), ...scenario.steps.map(({ label }) => label)]
    .map((label): StepReport => ({ label, status: "skipped", durationMs: 0 }));
  let failure: ScenarioFailure | undefined;
  const attempt = async (index: number, work: Promise<void>): Promise<void> => {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof DureError)) throw error;
      const diff = error instanceof StepFailure ? error.diff : undefined;
      failure ??= { step: index, message: error.message, frame: app.screen?.frame(), diff };
    }
  };

  for (let index = 0; index < steps.length && !failure; index++) {
    const step = index === 0 ? undefined : scenario.steps[index - 1];
    const showsReaction = driver.awaitsReaction && step?.kind !== "input";
    const began = clock.now();
    onStep?.(scenario, index);
    if (step?.kind === "input") cast?.step(step);
    await attempt(index, step ? driver.perform(step) : driver.start());
    const durationMs = clock.now() - began;
    const picture = pictures && app.screen ? renderSvg(app.screen.frame()) : undefined;
    steps[index] = { ...steps[index], status: "passed", durationMs, picture };
    // The step before ended as its input was written. What came of it shows only now.
    if (showsReaction) steps[index - 1] = { ...steps[index - 1], picture };
  }
  await attempt(steps.length - 1, driver.finish());
  if (failure) steps[failure.step] = { ...steps[failure.step], status: "failed" };
  return { steps, failure };
}

function startLabel({ command, ready }: Scenario): string {
  const words = command.map((word) => /^[^\s"]+$/.test(word) ? word : JSON.stringify(word));
  return `start ${words.join(" ")}${ready ? `, wait for ${describeUntil(ready)}` : ""}`;
}
