import { assert, assertFalse } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { CONFIRM_MS, createWatcher } from "../../../../src/terminal/wait/watcher.ts";
import { ManualClock } from "../../../support/manual_clock.ts";

/** A watcher on a screen that shows `before`. With `sent`, it waits after that input. */
export async function watch(until, { before = "", sent, columns = 40, rows = 8 } = {}) {
  const screen = new Screen({ size: { columns, rows }, scrollback: 5 });
  const clock = new ManualClock();
  screen.write(before);
  const afterInput = sent === undefined ? undefined : { echo: sent };
  const watcher = await createWatcher(screen, until, { clock, afterInput });
  watcher.check();
  const print = (output) => {
    screen.write(output);
    return watcher.check();
  };
  return {
    screen,
    clock,
    watcher,
    print,
    /** Whether the wait is met once anything doubtful has had time to be confirmed. */
    async settled() {
      let met = false;
      watcher.met.then(() => met = true);
      await clock.advance(CONFIRM_MS);
      return met;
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
