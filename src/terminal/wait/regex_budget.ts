import type { Clock } from "../../ports/clock.ts";
import { UsageError } from "../../support/errors.ts";

/** How long a regex may run on one piece of output. An ordinary one takes a few milliseconds. */
export const BUDGET_MS = 1000;

/** No one step is charged more, so that a machine that slept or stalled does not fail a wait. */
const LONGEST_STEP_MS = BUDGET_MS / 4;

/**
 * Keeps a regex from holding up the thread. One search takes linear time, but a large pattern has a
 * large constant, and finding every match can take a search of the whole screen for each.
 */
export class RegexBudget {
  #clock: Clock;
  #source: string;
  #spent = 0;

  constructor(clock: Clock, source: string) {
    this.#source = source;
    this.#clock = clock;
  }

  /** @throws {UsageError} Once the time is used up. */
  spend<T>(step: () => T): T {
    if (this.#spent >= BUDGET_MS) {
      throw new UsageError(
        `The regular expression /${this.#source}/ took over ${BUDGET_MS / 1000} s on one piece ` +
          "of output\n" +
          "Wait for a simpler pattern, or for plain text",
      );
    }
    const start = this.#clock.now();
    const result = step();
    this.#spent += Math.min(this.#clock.now() - start, LONGEST_STEP_MS);
    return result;
  }

  refill(): void {
    this.#spent = 0;
  }
}
