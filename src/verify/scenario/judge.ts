import type { ScreenCopy } from "../../terminal/locate/screen_copy.ts";
import type { Check, Objection } from "../check/checks.ts";
import type { AwaitedState, Observed } from "../check/observer.ts";
import type { ScenarioApp } from "./scenario_app.ts";
import { describeExit, StepFailure } from "./step_failure.ts";

/** Waits for states of one app by the one rule, and words the failure when one does not come. */
export class Judge {
  #app: ScenarioApp;
  #settleMs: number;

  constructor(app: ScenarioApp, settleMs: number) {
    this.#app = app;
    this.#settleMs = settleMs;
  }

  /** @throws {StepFailure} If the app leaves its input unread. */
  async observe(
    awaited: Omit<AwaitedState, "settleMs"> & Partial<AwaitedState>,
  ): Promise<Observed> {
    const observed = await this.#app.observe({ settleMs: this.#settleMs, ...awaited });
    if (observed.outcome !== "unread") return observed;
    const { exit } = this.#app;
    throw new StepFailure(
      exit
        ? `The app never read its input\n${describeExit(exit)}`
        : `Timed out after ${awaited.deadlineMs} ms waiting for the app to read its input`,
    );
  }

  /** The lines that say what was expected, what was found, and how the app has ended. */
  unmet(wanted: string, withinMs: number | false, found?: string): string {
    const { exit } = this.#app;
    const lines = [`Expected ${wanted}${withinMs ? ` within ${withinMs} ms` : ""}`, found];
    return [...lines, exit && describeExit(exit)].filter(Boolean).join("\n");
  }

  /** @throws {StepFailure} Unless the check passes. */
  async expect(check: Check, deadlineMs: number): Promise<void> {
    let found: Objection;
    const stateOf = async (screen: ScreenCopy) =>
      (found = await check.judge(screen, this.#app)) === undefined ? "holds" : undefined;
    const { outcome, screen } = await this.observe({ stateOf, reads: check.reads, deadlineMs });
    if (outcome === "held") return;
    const message = this.unmet(check.wanted, outcome === "timeout" && deadlineMs, found);
    throw new StepFailure(message, { frame: screen.frame });
  }
}
