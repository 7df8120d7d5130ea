import { type CellPosition, isReported, reportsOf } from "../../keys/mouse.ts";
import { describeUntil, type Until } from "../../terminal/condition.ts";
import type { TerminalInput } from "../../terminal/input.ts";
import type { ScreenCopy } from "../../terminal/locate/screen_copy.ts";
import { describeAmbiguity } from "../../terminal/locate/target.ts";
import { isInterrupt } from "../../terminal/strokes.ts";
import { BUSY_LIMIT_MS } from "../check/settle_window.ts";
import type { Judge } from "./judge.ts";
import type { InputStep, KeysStep, MouseStep, Step } from "./scenario.ts";
import type { ScenarioApp } from "./scenario_app.ts";
import { describeExit, StepFailure } from "./step_failure.ts";

const PICK_ONE = 'Give more of the text or a part of the screen, or pick one with "nth"';
const NO_MARKER =
  'a readiness marker\nAn app that prints no markers needs a scenario without "ready": "marker"';

/** Gives an app its inputs, each once it has dealt with the one before. */
export class InputSteps {
  #app: ScenarioApp;
  #judge: Judge;

  constructor(app: ScenarioApp, judge: Judge) {
    this.#app = app;
    this.#judge = judge;
  }

  /** @throws {StepFailure} */
  async send(
    step: InputStep | KeysStep | MouseStep,
    onFirst?: (step: Step) => void,
  ): Promise<void> {
    const { until, deadlineMs } = step;
    const inputs: TerminalInput[] = step.kind === "input"
      ? [step.input]
      : step.kind === "keys"
      ? step.keys.map((key) => ({ key }))
      : await this.#aim(step);
    for (const [index, input] of inputs.entries()) {
      await this.#pace(input, deadlineMs);
      this.#refuseEnded();
      if (index === 0) onFirst?.(step);
      await this.act([input], index === inputs.length - 1 ? until : undefined, deadlineMs);
    }
  }

  /**
   * Gives the inputs at once, and waits for `until` and for a cooperative app's marker.
   *
   * @throws {StepFailure}
   */
  async act(inputs: TerminalInput[], until: Until | undefined, timeoutMs: number): Promise<void> {
    const outcome = await this.#app.perform({ inputs, until: until && [until], timeoutMs }, true);
    if (outcome.kind === "met") return;
    if (outcome.kind === "timeout" && (outcome.typed !== undefined || !until)) {
      const awaited = outcome.typed === undefined ? NO_MARKER : "the app to take its input";
      throw new StepFailure(`Timed out after ${timeoutMs} ms waiting for ${awaited}`);
    }
    if (!until) return;
    const withinMs = outcome.kind === "timeout" && timeoutMs;
    throw new StepFailure(this.#judge.unmet(describeUntil(until), withinMs));
  }

  /** Waits until the app has read what came before, and is idle. */
  async #pace(next: TerminalInput, deadlineMs: number): Promise<void> {
    const atRest = { stateOf: () => "any", settleMs: 0 };
    // Ctrl+C is what a user presses at an app that does not read.
    if (isInterrupt(next)) await this.#app.observe({ ...atRest, deadlineMs: BUSY_LIMIT_MS });
    else await this.#judge.observe({ ...atRest, deadlineMs });
  }

  #refuseEnded(): void {
    const { exit } = this.#app;
    if (exit) throw new StepFailure(`The input could not be sent\n${describeExit(exit)}`);
  }

  /** Waits until the app listens to the mouse, and each target has come to rest. */
  async #aim(step: MouseStep): Promise<TerminalInput[]> {
    const { gesture, targets, button, modifiers, deadlineMs } = step;
    const locate = (screen: ScreenCopy) => targets.map((target) => target.locate(screen));
    const stateOf = (screen: ScreenCopy) => {
      const found = locate(screen);
      const isReady = isReported(gesture, screen.frame.modes) && found.every(Array.isArray);
      return isReady ? JSON.stringify(found) : undefined;
    };
    const { outcome, screen } = await this.#judge.observe({ stateOf, deadlineMs });
    this.#refuseEnded();
    const fail = (message: string) => new StepFailure(message, { frame: screen.frame });
    const unmet = (wanted: string, found?: string) =>
      fail(this.#judge.unmet(wanted, deadlineMs, found));
    const cells = locate(screen).map((found, index): CellPosition => {
      if (typeof found === "string") throw unmet(targets[index].description, found);
      if (found.length > 1) throw fail(describeAmbiguity(targets[index], found, screen, PICK_ONE));
      return found[0];
    });
    if (!isReported(gesture, screen.frame.modes)) {
      throw unmet(`the app to ask for the mouse reports that ${gesture.kind} needs`);
    }
    if (outcome !== "held") throw unmet("the place for the mouse to stop moving");
    return reportsOf(gesture, cells, { button, modifiers }).map((mouse) => ({ mouse }));
  }
}
