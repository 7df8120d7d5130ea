import { assert, assertFalse } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { parseUntil } from "../../../../src/terminal/condition.ts";
import { CONFIRM_MS } from "../../../../src/terminal/wait/monitor.ts";
import { compileCondition } from "../../../../src/terminal/wait/monitors.ts";
import { ManualClock } from "../../../support/manual_clock.ts";

/** A monitor on a screen that shows `before`. With `sent`, it waits after that input. */
export async function watch(until, { before = "", sent, columns = 40, rows = 8 } = {}) {
  const screen = new Screen({ size: { columns, rows }, scrollback: 5 });
  const clock = new ManualClock();
  const scope = new DisposableStack();
  const failures = [];
  const attempt = (step) => {
    try {
      if (!scope.disposed) step();
    } catch (error) {
      failures.push(error);
      scope.dispose();
    }
  };
  screen.write(before);
  const frames = { isOpen: false, whenWhole: (action) => action() };
  const monitor = (await compileCondition(parseUntil(until), clock)).monitor(
    { screen, clock, frames, scope, attempt, onMet() {} },
    { sent: sent === undefined ? undefined : { text: sent } },
  );
  /** Gives whether the condition has held by then. */
  const print = (output) => {
    screen.write(output);
    attempt(monitor.check);
    return monitor.hasHeld;
  };
  print("");
  return {
    screen,
    clock,
    scope,
    failures,
    monitor,
    print,
    /** Whether the wait is met once anything doubtful has had time to be confirmed. */
    async settled() {
      await clock.advance(CONFIRM_MS);
      return monitor.hasHeld;
    },
  };
}

/**
 * Asserts that none of `quiet` meets the wait, even given time, and that `last` then does at once,
 * both when each comes in one write and when it comes a character at a time.
 */
export async function assertWaits(until, options, quiet, last) {
  for (const split of [(output) => [output], (output) => [...output]]) {
    const { screen, print, settled } = await watch(until, options);
    for (const output of quiet) {
      split(output).forEach(print);
      assertFalse(await settled(), `met too early, at:\n${screen.text()}`);
    }
    assert(split(last).map(print).at(-1), `not met at:\n${screen.text()}`);
  }
}
