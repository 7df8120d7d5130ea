/** Carries out the steps of a scenario or of a test, and says why when one fails. */
import { sleep } from "../../ports/clock.ts";
import type { Files } from "../../ports/files.ts";
import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import { InputSteps } from "./input_steps.ts";
import { Judge } from "./judge.ts";
import { type AppPlan, type ExitStep, isInputStep, type Step } from "./scenario.ts";
import type { ScenarioApp } from "./scenario_app.ts";
import { SnapshotSteps } from "./snapshot_steps.ts";
import { describeExit, StepFailure } from "./step_failure.ts";

/** What SIGINT leaves, or an app that catches it gives by custom, and `STATUS_CONTROL_C_EXIT`. */
export const INTERRUPT_CODES = [130, 0xc000_013a];

export interface StepRunnerOptions {
  readonly files: Files;
  /** Whether snapshots are taken, in place of being checked. */
  readonly update?: boolean;
  /** Whether a step may yet expect the app's exit. If not, a crash fails the step that sees it. */
  readonly mayExpectExit: boolean;
  /** Called just before the first input of a step is written. */
  readonly onInput?: (step: Step) => void;
}

/** Each method throws a {@link DureError} if its step fails. */
export class StepRunner {
  #plan: AppPlan;
  #app: ScenarioApp;
  #options: StepRunnerOptions;
  #judge: Judge;
  #inputs: InputSteps;
  #snapshots: SnapshotSteps;
  #wasExitExpected = false;

  constructor(plan: AppPlan, app: ScenarioApp, options: StepRunnerOptions) {
    this.#plan = plan;
    this.#app = app;
    this.#options = options;
    this.#judge = new Judge(app, plan.settleMs);
    this.#inputs = new InputSteps(app, this.#judge);
    this.#snapshots = new SnapshotSteps(options.files, this.#judge);
  }

  async start(): Promise<void> {
    await this.#app.start();
    await this.#inputs.act([], this.#plan.ready, this.#plan.deadlineMs);
    this.#refuseCrash();
  }

  async perform(step: Step): Promise<void> {
    if (isInputStep(step)) await this.#inputs.send(step, this.#options.onInput);
    else if (step.kind === "exit") await this.#expectExit(step);
    else {
      if (step.kind === "expect") await this.#judge.expect(step.check, step.deadlineMs);
      else if (this.#options.update) await this.#snapshots.take(step, this.#plan.settleMs);
      else await this.#snapshots.check(step);
      await this.#app.endEpoch();
    }
    this.#refuseCrash();
  }

  /** Waits until the app has taken all input, and `settleMs` has passed. */
  async settle(isAlone = false): Promise<void> {
    await this.#judge.observe({ stateOf: () => "any", deadlineMs: this.#plan.deadlineMs, isAlone });
  }

  /** Watches the app for `settleMs` after the last step, for a crash or for forbidden text. */
  async conclude(): Promise<void> {
    const { mode, settleMs } = this.#plan;
    const terminal = this.#app.terminal!;
    // A cooperative app is not read between steps, and its transcript ends at its last marker.
    if (mode === "marker" && !this.#app.exit) await sleep(terminal.clock, settleMs);
    if (!this.#app.exit) await this.settle(true);
    if (!this.#wasExitExpected) refuseStatus(terminal.status);
  }

  /** Writes the snapshots that were taken, and gives their paths. Call it only after a pass. */
  writeSnapshots(): Promise<string[]> {
    return this.#snapshots.write();
  }

  async #expectExit({ code, deadlineMs: timeoutMs }: ExitStep): Promise<void> {
    this.#wasExitExpected = true;
    if (!this.#app.exit) await this.#app.perform({ until: [{ exit: true }], timeoutMs });
    const { exit } = this.#app;
    if (exit && hasStatus(exit, code)) return;
    const wanted = code === "interrupt" ? "be ended by Ctrl+C" : `exit with status ${code}`;
    throw new StepFailure(this.#judge.unmet(`the app to ${wanted}`, !exit && timeoutMs));
  }

  #refuseCrash(): void {
    if (!this.#options.mayExpectExit) refuseStatus(this.#app.exit);
  }
}

function hasStatus({ code, signal }: ExitStatus, wanted: ExitStep["code"]): boolean {
  return wanted === "interrupt" ? INTERRUPT_CODES.includes(code) : code === wanted && !signal;
}

function refuseStatus(exit: ExitStatus | undefined): void {
  if (!exit || exit.code === 0) return;
  throw new StepFailure(
    `${describeExit(exit)}\nIf it is meant to, say so with expectExit() or an "exit" step`,
  );
}
