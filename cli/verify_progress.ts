import { type Clock, systemClock } from "../src/ports/clock.ts";
import { formatDuration, formatFailure, type Paint } from "../src/verify/report/text.ts";
import type { ScenarioResult } from "../src/verify/scenario/result.ts";
import type { Scenario } from "../src/verify/scenario/scenario.ts";
import { escapeControls, type Output } from "./output.ts";

/** Steps can come thousands to the second, and no eye follows that. */
const REDRAW_MS = 80;
const ERASE_LINE = "\r\x1b[K";
const STYLES = { good: "green", bad: "red", faint: "dim" } as const;

/** Prints each result as it comes. On a console, a last line shows what is running. */
export class VerifyProgress implements Disposable {
  #output: Output;
  #clock: Clock;
  #total = 0;
  #done = 0;
  #running = new Map<string, string>();
  #redraw: Disposable | undefined;
  #drawn = false;

  constructor(output: Output, clock = systemClock) {
    this.#output = output;
    this.#clock = clock;
  }

  plan(scenarios: readonly Scenario[]): void {
    this.#total = scenarios.length;
  }

  step({ name, steps }: Scenario, step: number): void {
    if (!this.#output.isTerminal) return;
    this.#running.set(name, `${escapeControls(name)} (step ${step} of ${steps.length})`);
    this.#redraw ??= this.#clock.after(REDRAW_MS, () => this.#draw());
  }

  result(result: ScenarioResult): void {
    const { name, failure, skipped, durationMs, updated } = result;
    const paint: Paint = (role, text) => this.#output.style(STYLES[role], text);
    const details = [
      ...updated.map((path) => `wrote ${escapeControls(path)}`),
      ...failure ? [...formatFailure(result, paint).split("\n"), ""] : [],
    ];
    const [mark, note] = skipped === undefined
      ? [failure ? paint("bad", "FAIL") : paint("good", "ok  "), formatDuration(durationMs)]
      : [this.#output.style("yellow", "skip"), escapeControls(skipped)];
    this.#done++;
    this.#running.delete(name);
    this[Symbol.dispose]();
    this.#output.line([
      `${mark} ${escapeControls(name)} ${paint("faint", `(${note})`)}`,
      ...details.map((line) => line && `     ${line}`),
    ].join("\n"));
    if (this.#running.size > 0) this.#draw();
  }

  /** Takes the last line away. */
  [Symbol.dispose](): void {
    this.#redraw?.[Symbol.dispose]();
    this.#redraw = undefined;
    if (this.#drawn) this.#output.write(ERASE_LINE);
    this.#drawn = false;
  }

  #draw(): void {
    const status = `[${this.#done}/${this.#total}] ${[...this.#running.values()].join(", ")}`;
    // With wrapping off the line stays one row at any width, so erasing one row is enough.
    this.#output.write(`${ERASE_LINE}\x1b[?7l${this.#output.style("dim", status)}\x1b[?7h`);
    this.#redraw = undefined;
    this.#drawn = true;
  }
}
