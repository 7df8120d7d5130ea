import { DureError } from "../../support/errors.ts";
import { describeUntil } from "../../terminal/condition.ts";
import type { Sought } from "../../terminal/locate/search.ts";
import { RequestRun } from "../../terminal/request_run.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { compileCondition } from "../../terminal/wait/monitors.ts";

/**
 * Stops the terminal as soon as one of `forbidden` shows, which fails whatever is waiting on it.
 * Unlike a check, this sees text that scrolls away or is overwritten within one piece of output.
 * Call it before the terminal starts.
 */
export async function forbid(terminal: Terminal, forbidden: readonly Sought[]): Promise<void> {
  if (forbidden.length === 0) return;
  const conditions = await Promise.all(
    forbidden.map((each) => compileCondition(each, terminal.clock)),
  );
  // Not through `perform`: a transcript would take this for a step.
  new RequestRun(terminal, { until: forbidden }, conditions, {
    onEnd(outcome) {
      if (outcome.kind !== "met") return;
      const shown = describeUntil(forbidden[outcome.index!]);
      terminal.fail(new DureError(`The app showed ${shown}, which is on the "never" list`));
    },
    onFailure: (error) => terminal.fail(error),
  }).start();
}
