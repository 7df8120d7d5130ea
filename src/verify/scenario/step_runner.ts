/** Carries out the steps of one scenario, and says why when one fails. */
import type { Clock } from "../../ports/clock.ts";
import type { Files } from "../../ports/files.ts";
import type { Screen } from "../../screen/screen.ts";
import { DureError } from "../../support/errors.ts";
import { describeUntil, type Until } from "../../terminal/wait/until.ts";
import type { Condition } from "../../termverify/adapter/goal.ts";
import type { Input } from "../../termverify/adapter/input.ts";
import type { Outcome } from "../../termverify/adapter/run_recorder.ts";
import type { StepResult, TerminalAdapter } from "../../termverify/adapter/terminal_adapter.ts";
import { type Exit, isObject } from "../../termverify/transcript/record.ts";
import type { Expectation } from "./expectation.ts";
import type { ExitStep, InputStep, Scenario, SnapshotStep, Step } from "./scenario.ts";
import {
  type DiffLine,
  diffSnapshots,
  formatSnapshot,
  matchesSnapshot,
  parseSnapshot,
  type Snapshot,
  takeSnapshot,
} from "./snapshot.ts";
import { type Patience, Stillness } from "./stillness.ts";
import { readText } from "./text_file.ts";

const MAX_SNAPSHOT_MIB = 64;

/** For a check that held before the app could have answered. It costs a passing run time. */
const CONFIRMING: Patience = { quietMs: 100, giveUpMs: 1000 };
/** The same once the app has answered, when only the rest of its drawing is to come. */
const FINISHING: Patience = { ...CONFIRMING, quietMs: 25 };
/** How long the screen must be still before it is written down as right. */
const UPDATE_QUIET_MS = 500;

/** The app did not do what a step asked. */
export class StepFailure extends DureError {
  override name = "StepFailure";

  constructor(message: string, readonly diff?: readonly DiffLine[]) {
    super(message);
  }
}

export interface StepRunnerOptions {
  readonly files: Files;
  readonly clock: Clock;
  /** Whether snapshots are written, in place of being checked. */
  readonly update?: boolean;
}

/** Each method throws a {@link DureError} if its step fails. */
export class StepRunner {
  /** The paths of the snapshots written so far. */
  readonly updated: string[] = [];
  #scenario: Scenario;
  #app: TerminalAdapter;
  #options: StepRunnerOptions;
  #awaitsReaction = false;
  /** Whether the screen was seen to rest, with no input or output since. */
  #atRest = false;
  /** Whether the next change to the screen can only be the app's answer to the last input. */
  #changeIsAnswer = false;

  constructor(scenario: Scenario, app: TerminalAdapter, options: StepRunnerOptions) {
    this.#scenario = scenario;
    this.#app = app;
    this.#options = options;
  }

  /** Whether the last input waited for nothing, so that the screen may not show its effect yet. */
  get awaitsReaction(): boolean {
    return this.#awaitsReaction;
  }

  async start(): Promise<void> {
    const { name, config, ready } = this.#scenario;
    const runId = name.toLowerCase().replace(/[^a-z0-9._-]+/g, "-");
    this.#demandReady(await this.#app.start({ runId, config, until: ready }), ready);
  }

  async perform(step: Step): Promise<void> {
    if (step.kind === "input") return await this.#send(step);
    if (step.kind === "expect") await this.#expect(step.expectation);
    else if (step.kind === "exit") await this.#expectExit(step);
    else if (this.#options.update) await this.#updateSnapshot(step);
    else await this.#expectSnapshot(step);
    this.#awaitsReaction = false;
  }

  /** Stops an app that is still running. */
  async finish(): Promise<void> {
    if (this.#app.outcome) return;
    const { outcome } = await this.#app.stop();
    if (outcome!.kind !== "run.finished") throw new StepFailure(describeEnd(outcome!));
  }

  get #screen(): Screen {
    return this.#app.screen!;
  }

  /** A cooperative app has said that its screen is complete, and one that has exited is done. */
  get #mayChange(): boolean {
    return this.#scenario.mode === "unmodified" && !this.#app.outcome;
  }

  async #send({ input, until }: InputStep): Promise<void> {
    const { outcome } = this.#app;
    if (outcome) throw new StepFailure(`The input could not be sent\n${describeEnd(outcome)}`);
    this.#changeIsAnswer = this.#atRest && isTypingOrMoving(input);
    this.#atRest = false;
    this.#demandReady(await this.#app.send(input, until), until);
  }

  #demandReady({ ready, outcome }: StepResult, until: Until | undefined): void {
    const { mode } = this.#scenario;
    this.#awaitsReaction = mode === "unmodified" && until === undefined;
    if (ready) return;
    // An app that quits prints no marker. A crash must not pass for that.
    if (outcome!.kind === "run.finished" && until === undefined && !this.#crashed) return;
    if (until) throw this.#unmet(describeUntil(until));
    const hint = mode === "marker" && isTimeout(outcome!)
      ? '\nAn app that prints no markers needs a scenario without "ready": "marker"'
      : "";
    throw new StepFailure(describeEnd(outcome!) + hint);
  }

  async #expect(expectation: Expectation): Promise<void> {
    if (await this.#comesToHold(expectation.holds)) return;
    throw this.#unmet(expectation.wanted, expectation.found?.(this.#screen));
  }

  async #expectExit({ code }: ExitStep): Promise<void> {
    const wanted = `the app to exit with status ${code}`;
    if (!this.#app.outcome) await this.#app.waitFor({ exit: true });
    const { kind, payload } = this.#app.outcome!;
    if (kind !== "run.finished" || payload.exit.value !== code) throw this.#unmet(wanted);
  }

  async #expectSnapshot(step: SnapshotStep): Promise<void> {
    const expected = await this.#readSnapshot(step);
    if (expected === undefined) {
      await this.#settle(CONFIRMING, false);
      throw new StepFailure(`There is no snapshot ${step.path}\nRun with --update to write it`);
    }
    if (await this.#comesToHold((screen) => matchesSnapshot(screen, expected))) return;
    const { message } = this.#unmet(`the screen in ${step.path}`);
    throw new StepFailure(
      `${message}\nIf the new screen is right, run with --update`,
      diffSnapshots(expected, takeSnapshot(this.#screen, step.styles)),
    );
  }

  async #updateSnapshot(step: SnapshotStep): Promise<void> {
    const patience = { quietMs: UPDATE_QUIET_MS, giveUpMs: Infinity };
    const still = await this.#settle(patience, step.styles);
    if (this.#broken) throw this.#unmet("a still screen");
    const snapshot = takeSnapshot(this.#screen, step.styles);
    if (!still && snapshot.rows.length > 0) {
      throw new StepFailure(
        `The screen was never still for ${UPDATE_QUIET_MS} ms, so no snapshot was written\n` +
          'Check a screen that keeps changing with "expect", or raise "deadlineMs"',
      );
    }
    // A file that already matches stays as its user saved it. One that cannot be read is replaced.
    const old = await this.#readSnapshot(step).catch(() => undefined);
    if (old && matchesSnapshot(this.#screen, old)) return;
    await this.#options.files.replace(step.path, formatSnapshot(snapshot));
    this.updated.push(step.path);
  }

  async #readSnapshot({ path, styles }: SnapshotStep): Promise<Snapshot | undefined> {
    const text = await readText(this.#options.files, path, MAX_SNAPSHOT_MIB);
    return text === undefined ? undefined : parseSnapshot(text, styles);
  }

  async #comesToHold(holds: (screen: Screen) => boolean): Promise<boolean> {
    if (!this.#mayChange) return holds(this.#screen);
    const held = holds(this.#screen);
    if (held && this.#awaitsReaction) await this.#confirm(holds);
    else await this.#app.waitFor(holds);
    this.#atRest &&= held;
    return !this.#broken && holds(this.#screen);
  }

  /**
   * What held before the app could answer proves nothing yet. This waits until it has gone on
   * holding, or has ceased to and holds again.
   */
  async #confirm(holds: (screen: Screen) => boolean): Promise<void> {
    // An answer may be only a highlight or the cursor that moves, so text alone would not show it.
    const before = this.#changeIsAnswer ? JSON.stringify(this.#screen.frame()) : undefined;
    using confirming = this.#stillness(CONFIRMING);
    using finishing = this.#stillness(FINISHING);
    let stillness = confirming;
    let inDoubt = true;
    await this.#app.waitFor((screen, recheck) => {
      const held = holds(screen);
      inDoubt &&= held;
      if (!inDoubt) return held;
      if (before && stillness === confirming && before !== JSON.stringify(screen.frame())) {
        stillness = finishing;
      }
      return stillness.look(screen.text(), recheck);
    });
    this.#atRest = inDoubt && stillness.state === "still";
    if (inDoubt && this.#crashed) {
      throw new StepFailure(
        `${describeEnd(this.#app.outcome!)}\nIf it is meant to, say so with an "exit" step`,
      );
    }
  }

  /** Whether the screen came to rest. */
  async #settle(patience: Patience, withStyles: boolean): Promise<boolean> {
    if (!this.#mayChange) return true;
    this.#atRest = false;
    using stillness = this.#stillness(patience);
    const isOver: Condition = (screen, recheck) =>
      stillness.look(screen.text() && formatSnapshot(takeSnapshot(screen, withStyles)), recheck);
    await this.#app.waitFor(isOver);
    return stillness.state !== "gave up";
  }

  #stillness({ quietMs, giveUpMs }: Patience): Stillness {
    // The deadline would end the run, so patience has to end first.
    const latest = Math.min(giveUpMs, this.#scenario.deadlineMs * 0.9);
    return new Stillness(this.#options.clock, {
      quietMs: Math.min(quietMs, latest / 2),
      giveUpMs: latest,
    });
  }

  get #broken(): boolean {
    return this.#app.outcome?.kind === "run.failed";
  }

  /** Whether the app has ended badly, in a scenario that has no step to judge its status. */
  get #crashed(): boolean {
    const { outcome } = this.#app;
    return outcome?.kind === "run.finished" && outcome.payload.exit.value !== 0 &&
      !this.#scenario.steps.some(({ kind }) => kind === "exit");
  }

  #unmet(wanted: string, found?: string): StepFailure {
    const { outcome } = this.#app;
    const late = outcome && isTimeout(outcome);
    const lines = [
      `Expected ${wanted}${late ? ` within ${this.#scenario.deadlineMs} ms` : ""}`,
      found,
      outcome && !late && describeEnd(outcome),
    ];
    return new StepFailure(lines.filter(Boolean).join("\n"));
  }
}

/** Other input, such as Enter, may be echoed or acknowledged well before it is answered. */
function isTypingOrMoving(input: Input): boolean {
  if ("text" in input) return !/\p{Cc}/u.test(input.text);
  return "key" in input &&
    /^(Shift,)?(.|Space|Tab|Backspace|Delete|Home|End|Arrow\w+|Page\w+)$/.test(String(input.key));
}

/** Whether the deadline passed while the run waited for output, and not on a write or a probe. */
function isTimeout({ kind, payload }: Outcome): boolean {
  const details = kind === "run.failed" ? payload.error.details : undefined;
  return isObject(details) && "abort-deadline-ms" in details && details.during === "read";
}

function describeEnd({ kind, payload }: Outcome): string {
  if (kind === "run.finished") return describeExit(payload.exit);
  return kind === "run.failed" ? payload.error.message : payload.message;
}

function describeExit({ kind, value }: Exit): string {
  if (kind === "signal") return `The app was ended by ${value}`;
  // Crash statuses are known by their hexadecimal form.
  const hex = value >= 2 ** 31 ? ` (0x${value.toString(16).toUpperCase()})` : "";
  return `The app exited with status ${value}${hex}`;
}
