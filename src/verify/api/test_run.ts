import { renderText } from "../../screen/render/text.ts";
import { DureError, UsageError } from "../../support/errors.ts";
import { parseArgument, quotePath } from "../../support/schema.ts";
import type { Mask } from "../check/mask.ts";
import { formatFailure } from "../report/text.ts";
import type { AppPlan } from "../scenario/scenario.ts";
import { type AppHost, ScenarioApp } from "../scenario/scenario_app.ts";
import { buildStep, type Fault } from "../scenario/step_builder.ts";
import { failureAt } from "../scenario/step_failure.ts";
import { StepRunner } from "../scenario/step_runner.ts";
import { stepSchema } from "../scenario/step_schema.ts";

/** An app under test did not do what was expected. The message ends with its screen. */
export class ExpectationError extends DureError {
  override name = "ExpectationError";

  /** @param screen The text on the screen that decided. */
  constructor(message: string, readonly screen: string) {
    super(message);
  }
}

export function faultInArgument(name: string): Fault {
  return (at, message) => new UsageError(`${name}: ${quotePath(at)} ${message}`);
}

/** Runs each call of the test API as the step that a scenario would have for it, one at a time. */
export class TestRun implements AsyncDisposable {
  readonly app: ScenarioApp;
  #plan: AppPlan;
  #masks: readonly Mask[];
  #runner: StepRunner;
  #last: Promise<unknown> = Promise.resolve();
  #hasFailed = false;
  #hasLastFailed = false;
  #closed: Promise<void> | undefined;

  constructor(plan: AppPlan, host: AppHost, options: { masks: readonly Mask[]; update: boolean }) {
    this.#plan = plan;
    this.#masks = options.masks;
    this.app = new ScenarioApp(plan, host);
    const { update } = options;
    this.#runner = new StepRunner(plan, this.app, {
      files: host.files,
      update,
      mayExpectExit: true,
    });
  }

  /** Leaves nothing behind if it fails. */
  async start(): Promise<void> {
    await using unlessStarted = new AsyncDisposableStack();
    unlessStarted.use(this.app);
    await this.#explaining("start", () => this.#runner.start());
    unlessStarted.move();
  }

  /** @param snapshotPath Stands in for the path that a scenario makes of a snapshot's name. */
  step(written: object, snapshotPath = ""): Promise<void> {
    return this.#inTurn(async () => {
      const step = await buildStep(parseArgument(stepSchema, written, "The call"), {
        ...this.#plan,
        fault: faultInArgument("The call"),
        masks: this.#masks,
        snapshotPath: () => snapshotPath,
      });
      await this.#explaining(step.label, () => this.#runner.perform(step));
    });
  }

  /** Gives what `read` makes of the app once it has taken all input and has settled. */
  read<T>(label: string, read: (app: ScenarioApp) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      await this.#explaining(label, () => this.#runner.settle());
      return await read(this.app);
    });
  }

  /** A call that the test does not await still runs in order, and its failure is not lost. */
  async #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new UsageError("The app has been closed\nAwait each call before that");
    const [before, turn] = [this.#last, Promise.withResolvers<void>()];
    this.#last = turn.promise;
    // Plain awaits, unlike a chain of promises, keep the test's own line in an error's stack.
    await before;
    try {
      return await work();
    } finally {
      turn.resolve();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#closed ??= this.#close();
  }

  async #close(): Promise<void> {
    await using app = this.app;
    await this.#last;
    // A second error would hide the one that is already on its way to the test.
    if (this.#hasLastFailed) return;
    await this.#explaining("close", () => this.#runner.conclude());
    await app.finish();
    if (!this.#hasFailed) await this.#runner.writeSnapshots();
  }

  async #explaining(label: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.#hasLastFailed = false;
    } catch (cause) {
      this.#hasFailed = this.#hasLastFailed = true;
      if (!(cause instanceof DureError)) throw cause;
      const failure = await failureAt(0, cause, this.app);
      if (!failure.frame) throw cause;
      const [path] = this.#plan.command;
      const steps = [{ label, status: "failed", durationMs: 0 } as const];
      const result = { name: path, path, steps, failure, durationMs: 0, updated: [] };
      throw new ExpectationError(formatFailure(result), renderText(failure.frame));
    }
  }
}
