/** Carries out the steps of one scenario, and says why when one fails. */
import type { Clock } from "../../ports/clock.ts";
import type { Files } from "../../ports/files.ts";
import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import { DureError } from "../../support/errors.ts";
import { describeUntil, type Until } from "../../terminal/condition.ts";
import type { TerminalInput } from "../../terminal/input.ts";
import type { WaitOutcome } from "../../terminal/request.ts";
import type { Condition } from "../../terminal/wait/monitors.ts";
import type { Expectation } from "./expectation.ts";
import type { ExitStep, InputStep, Scenario, SnapshotStep, Step } from "./scenario.ts";
import type { ScenarioApp } from "./scenario_app.ts";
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
  #app: ScenarioApp;
  #options: StepRunnerOptions;
  #awaitsReaction = false;
  #hasTimedOut = false;
  /** Whether the screen was seen to rest, with no input or output since. */
  #atRest = false;
  /** The screen before the last input, if any change to it can only be the app's answer to that. */
  #unanswered: string | undefined;

  constructor(scenario: Scenario, app: ScenarioApp, options: StepRunnerOptions) {
    this.#scenario = scenario;
    this.#app = app;
    this.#options = options;
  }

  /** Whether the last input waited for nothing, so that the screen may not show its effect yet. */
  get awaitsReaction(): boolean {
    return this.#awaitsReaction;
  }

  async start(): Promise<void> {
    await this.#app.start();
    await this.#act([], this.#scenario.ready);
  }

  async perform(step: Step): Promise<void> {
    if (step.kind === "input") return await this.#send(step);
    if (step.kind === "expect") await this.#expect(step.expectation);
    else if (step.kind === "exit") await this.#expectExit(step);
    else if (this.#options.update) await this.#updateSnapshot(step);
    else await this.#expectSnapshot(step);
    this.#awaitsReaction = false;
  }

  /** A cooperative app has said that its screen is complete, and one that has exited is done. */
  get #mayChange(): boolean {
    return this.#scenario.mode === "unmodified" && !this.#app.exit;
  }

  async #look<T>(read: (screen: Screen) => T): Promise<T> {
    return (await this.#app.look(read))!;
  }

  async #wait(condition: Condition): Promise<boolean> {
    const { kind } = await this.#app.perform({ until: [condition] });
    this.#hasTimedOut = kind === "timeout";
    return kind === "met";
  }

  async #send({ input, until }: InputStep): Promise<void> {
    const { exit } = this.#app;
    if (exit) throw new StepFailure(`The input could not be sent\n${describeExit(exit)}`);
    // An answer may be only a highlight or the cursor that moves, so text alone would not show it.
    this.#unanswered = this.#atRest && isTypingOrMoving(input)
      ? await this.#look((screen) => JSON.stringify(screen.frame()))
      : undefined;
    this.#atRest = false;
    await this.#act([input], until);
  }

  async #act(inputs: TerminalInput[], until: Until | undefined): Promise<void> {
    const outcome = await this.#app.perform({ inputs, until: until && [until] }, true);
    this.#awaitsReaction = this.#scenario.mode === "unmodified" && until === undefined;
    this.#hasTimedOut = outcome.kind === "timeout";
    if (outcome.kind === "met") return;
    if (outcome.kind === "timeout" && (outcome.typed !== undefined || !until)) {
      throw this.#late(outcome);
    }
    if (until) throw this.#unmet(describeUntil(until));
    // An app that quits prints no marker. A crash must not pass for that.
    if (this.#crashed) throw new StepFailure(describeExit(this.#app.exit!));
  }

  async #expect(expectation: Expectation): Promise<void> {
    if (await this.#comesToHold(expectation.holds)) return;
    throw this.#unmet(
      expectation.wanted,
      await this.#look((screen) => expectation.found?.(screen)),
    );
  }

  async #expectExit({ code }: ExitStep): Promise<void> {
    if (!this.#app.exit) await this.#wait({ exit: true });
    const { exit } = this.#app;
    if (exit?.code !== code || exit.signal) {
      throw this.#unmet(`the app to exit with status ${code}`);
    }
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
      diffSnapshots(expected, await this.#look((screen) => takeSnapshot(screen, step.styles))),
    );
  }

  async #updateSnapshot(step: SnapshotStep): Promise<void> {
    // A file that already matches stays as its user saved it. One that cannot be read is replaced.
    const old = await this.#readSnapshot(step).catch(() => undefined);
    const patience = { quietMs: UPDATE_QUIET_MS, giveUpMs: Infinity };
    const still = await this.#settle(patience, step.styles);
    if (this.#hasTimedOut) throw this.#unmet("a still screen");
    const [snapshot, isSame] = await this.#look((screen) =>
      [takeSnapshot(screen, step.styles), old && matchesSnapshot(screen, old)] as const
    );
    if (!still && snapshot.rows.length > 0) {
      throw new StepFailure(
        `The screen was never still for ${UPDATE_QUIET_MS} ms, so no snapshot was written\n` +
          'Check a screen that keeps changing with "expect", or raise "deadlineMs"',
      );
    }
    if (isSame) return;
    await this.#options.files.replace(step.path, formatSnapshot(snapshot));
    this.updated.push(step.path);
  }

  async #readSnapshot({ path, styles }: SnapshotStep): Promise<Snapshot | undefined> {
    const text = await readText(this.#options.files, path, MAX_SNAPSHOT_MIB);
    return text === undefined ? undefined : parseSnapshot(text, styles);
  }

  async #comesToHold(holds: (screen: Screen) => boolean): Promise<boolean> {
    const held = await this.#look(holds);
    if (held && this.#awaitsReaction) this.#refuseCrash();
    if (!this.#mayChange) return held;
    const isMet = await (held && this.#awaitsReaction ? this.#confirm(holds) : this.#wait(holds));
    this.#atRest &&= held;
    return isMet || (!this.#hasTimedOut && await this.#look(holds));
  }

  /**
   * What held before the app could answer proves nothing yet. This waits until it has gone on
   * holding, or has ceased to and holds again.
   */
  async #confirm(holds: (screen: Screen) => boolean): Promise<boolean> {
    const before = this.#unanswered;
    using confirming = this.#stillness(CONFIRMING);
    using finishing = this.#stillness(FINISHING);
    let stillness = confirming;
    let inDoubt = true;
    const isMet = await this.#wait((screen, recheck) => {
      const held = holds(screen);
      inDoubt &&= held;
      if (!inDoubt) return held;
      if (before && stillness === confirming && before !== JSON.stringify(screen.frame())) {
        stillness = finishing;
      }
      return stillness.look(screen.text(), recheck);
    });
    this.#atRest = inDoubt && stillness.state === "still";
    if (inDoubt) this.#refuseCrash();
    return isMet;
  }

  #refuseCrash(): void {
    if (!this.#crashed) return;
    throw new StepFailure(
      `${describeExit(this.#app.exit!)}\nIf it is meant to, say so with an "exit" step`,
    );
  }

  /** Whether the screen came to rest. */
  async #settle(patience: Patience, withStyles: boolean): Promise<boolean> {
    if (!this.#mayChange) return true;
    this.#atRest = false;
    using stillness = this.#stillness(patience);
    const isOver: Condition = (screen, recheck) =>
      stillness.look(screen.text() && formatSnapshot(takeSnapshot(screen, withStyles)), recheck);
    await this.#wait(isOver);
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

  /** Whether the app has ended badly, in a scenario that has no step to judge its status. */
  get #crashed(): boolean {
    const { exit } = this.#app;
    return exit !== undefined && exit.code !== 0 &&
      !this.#scenario.steps.some(({ kind }) => kind === "exit");
  }

  #late({ typed }: WaitOutcome & { kind: "timeout" }): StepFailure {
    const awaited = typed === undefined
      ? 'a readiness marker\nAn app that prints no markers needs a scenario without "ready": "marker"'
      : "the app to take its input";
    return new StepFailure(
      `Timed out after ${this.#scenario.deadlineMs} ms waiting for ${awaited}`,
    );
  }

  #unmet(wanted: string, found?: string): StepFailure {
    const { exit } = this.#app;
    const lines = [
      `Expected ${wanted}${this.#hasTimedOut ? ` within ${this.#scenario.deadlineMs} ms` : ""}`,
      found,
      exit && describeExit(exit),
    ];
    return new StepFailure(lines.filter(Boolean).join("\n"));
  }
}

/** Other input, such as Enter, may be echoed or acknowledged well before it is answered. */
function isTypingOrMoving(input: TerminalInput): boolean {
  if ("text" in input) return !/\p{Cc}/u.test(input.text);
  return "key" in input &&
    /^(Shift,)?(.|Space|Tab|Backspace|Delete|Home|End|Arrow\w+|Page\w+)$/.test(String(input.key));
}

function describeExit({ code, signal }: ExitStatus): string {
  if (signal !== undefined) return `The app was ended by ${signal}`;
  // Crash statuses are known by their hexadecimal form.
  const hex = code >= 2 ** 31 ? ` (0x${code.toString(16).toUpperCase()})` : "";
  return `The app exited with status ${code}${hex}`;
}
