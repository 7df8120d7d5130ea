import { verifyWith } from "../../../../src/verify/verify.ts";
import { ManualClock } from "../../../support/manual_clock.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { MemoryBinding } from "../../../support/memory_pseudoconsole.ts";
// The engine loads this on first use, which takes more turns than `settle` waits.
import "../../../../src/screen/screen.ts";

export function scenario(steps, more = {}) {
  return JSON.stringify({ command: ["app"], size: "20x4", deadlineMs: 2000, steps, ...more });
}

/** A machine whose files are `texts`, and on which every app does what `behave(app, clock)` says. */
export function machine(texts, behave = () => {}) {
  const files = new MemoryFiles(texts);
  const clock = new ManualClock();
  const binding = new MemoryBinding((app) => behave(app, clock));
  const resolveDirectory = (path) => `/${path}`;

  /** Moves time on for as long as the run takes. */
  async function verify(options = {}, paths = ["t"]) {
    let done = false;
    const run = verifyWith(
      { files, clock, binding, resolveDirectory, os: "linux" },
      paths,
      options,
    );
    run.catch(() => {}).then(() => done = true);
    while (!done) await clock.advanceToNext();
    return await run;
  }

  return {
    files,
    clock,
    apps: binding.apps,
    verify,
    verifyOne: async (options) => (await verify(options)).scenarios[0],
  };
}

/** An app that shows `first`, and 50 ms after each input shows what `reply` gives in its place. */
export function slowApp(first, reply = (text) => text) {
  return (app, clock) => {
    app.print(first);
    app.onInput = (text) => clock.after(50, () => app.print(`\x1b[H\x1b[J${reply(text, app)}`));
  };
}
