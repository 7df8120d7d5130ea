/** One scenario from its start to its result, with the recordings that were asked for. */
import { join } from "@std/path";
import type { Clock } from "../ports/clock.ts";
import type { GeometryProbe } from "../ports/geometry.ts";
import { renderSvg } from "../screen/render/svg.ts";
import { onAbort } from "../support/abort.ts";
import { DureError } from "../support/errors.ts";
import { describeUntil } from "../terminal/condition.ts";
import { cooperationPorts } from "../termverify/adapter/cooperation.ts";
import { TranscriptListener } from "../termverify/adapter/transcript_listener.ts";
import { saveRedacted } from "../termverify/transcript/transcript_file.ts";
import { Asciicast } from "./report/asciicast.ts";
import type { OperatingSystem } from "./scenario/load.ts";
import type { ScenarioFailure, ScenarioResult, StepReport } from "./scenario/result.ts";
import { isInputStep, type Scenario } from "./scenario/scenario.ts";
import { type AppFolders, type AppHost, ScenarioApp } from "./scenario/scenario_app.ts";
import { failureAt } from "./scenario/step_failure.ts";
import { StepRunner } from "./scenario/step_runner.ts";

/** What running scenarios needs from the system. */
export interface VerifyHost extends AppHost {
  readonly os: OperatingSystem;
  /** Proves the sizes that a transcript claims. It is asked for only when one is recorded. */
  geometry?(): GeometryProbe;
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
  const { name, path, config } = scenario;
  const { files, clock } = host;
  const { transcripts, redact, update, signal } = options;
  signal?.throwIfAborted();
  if (scenario.skip !== undefined) {
    return {
      name,
      path,
      durationMs: 0,
      steps: unrun(scenario),
      skipped: scenario.skip,
      updated: [],
    };
  }
  const began = clock.now();
  const cast = options.cast === undefined ? undefined : new Asciicast(name, config.terminal, clock);
  const transcribe = transcripts === undefined ? undefined : listenerFor.bind(null, scenario, host);
  const onOutput = cast && ((chunk: Uint8Array) => cast.output(chunk));
  await using app = new ScenarioApp(scenario, host, { transcribe, onOutput });
  const mayExpectExit = scenario.steps.some(({ kind }) => kind === "exit");
  const onInput = cast?.step.bind(cast);
  const runner = new StepRunner(scenario, app, { files, update, mayExpectExit, onInput });
  using _abort = onAbort(signal, () => app[Symbol.asyncDispose]());
  const { steps, failure, updated } = await runSteps(scenario, { app, runner, clock }, options);
  signal?.throwIfAborted();
  const durationMs = clock.now() - began;

  const { transcript } = app;
  if (transcript) {
    const target = join(transcripts!, `${name}.jsonl`);
    await (redact
      ? saveRedacted(files, target, transcript.records)
      : files.replace(target, transcript.serialize()));
  }
  if (cast) {
    if (app.exit && !app.exit.signal) cast.exit(app.exit.code);
    await files.replace(join(options.cast!, `${name}.cast`), cast.text());
  }
  return { name, path, durationMs, steps, failure, updated };
}

interface Run {
  readonly app: ScenarioApp;
  readonly runner: StepRunner;
  readonly clock: Clock;
}

/** Leaves the run over, whatever happens in it. */
async function runSteps(
  scenario: Scenario,
  { app, runner, clock }: Run,
  { pictures, onStep, signal }: ScenarioRunOptions,
): Promise<Pick<ScenarioResult, "steps" | "failure" | "updated">> {
  const steps = unrun(scenario);
  let updated: string[] = [];
  let failure: ScenarioFailure | undefined;
  const attempt = async (index: number, work: Promise<unknown>): Promise<void> => {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof DureError)) throw error;
      app.recordTimeout(error);
      failure ??= await failureAt(index, error, app);
    }
  };

  const takePicture = () => pictures ? app.look((screen) => renderSvg(screen.frame())) : undefined;
  const last = steps.length - 1;

  for (let index = 0; index <= last && !failure; index++) {
    const step = index === 0 ? undefined : scenario.steps[index - 1];
    const began = clock.now();
    onStep?.(scenario, index);
    await attempt(index, step ? runner.perform(step) : runner.start());
    const durationMs = clock.now() - began;
    if (index === last && !failure) await attempt(index, runner.conclude());
    const picture = await takePicture();
    steps[index] = { ...steps[index], status: "passed", durationMs, picture };
    // The step before ended as its input was written. What came of it shows only now.
    if (step && !isInputStep(step) && endsAtOnce(scenario, index - 1)) {
      steps[index - 1] = { ...steps[index - 1], picture };
    }
  }
  await attempt(last, app.finish());
  if (!failure && !signal?.aborted) {
    await attempt(last, runner.writeSnapshots().then((paths) => updated = paths));
  }
  if (failure) steps[failure.step] = { ...steps[failure.step], status: "failed" };
  return { steps, failure, updated };
}

function unrun(scenario: Scenario): StepReport[] {
  return [startLabel(scenario), ...scenario.steps.map(({ label }) => label)]
    .map((label) => ({ label, status: "skipped", durationMs: 0 }));
}

/** Whether the step, or for 0 the start, waits for nothing. */
function endsAtOnce({ mode, ready, steps }: Scenario, index: number): boolean {
  const step = steps[index - 1];
  return mode === "unmodified" && (step ? isInputStep(step) && !step.until : !ready);
}

function listenerFor(
  scenario: Scenario,
  host: VerifyHost,
  { root, directory }: AppFolders,
): TranscriptListener {
  const { name, config, mode } = scenario;
  const roots = { [config.filesystem.root_id]: root };
  return new TranscriptListener({
    runId: name.toLowerCase().replace(/[^a-z0-9._-]+/g, "-"),
    config,
    ports: cooperationPorts({ roots, directory, resolveDirectory: host.resolveDirectory }),
    geometry: host.geometry?.(),
    isCooperative: mode === "marker",
  });
}

function startLabel({ command, ready }: Scenario): string {
  const words = command.map((word) => /^[^\s"]+$/.test(word) ? word : JSON.stringify(word));
  return `start ${words.join(" ")}${ready ? `, wait for ${describeUntil(ready)}` : ""}`;
}
