import { renderText } from "../../../src/screen/render/text.ts";
// Loaded on first use, which takes more turns than the clock waits before it moves on.
import "re2js";
import { TimeoutError } from "../../../src/support/errors.ts";
import { track, World } from "../../support/memory_sessions.ts";
import { LIMIT_MS } from "../../support/wait_apps.ts";
import { testWaits } from "../../support/wait_contract.ts";
import { machine, scenario } from "../verify/scenario/harness.ts";

testWaits("a session", async (behave, steps) => {
  const world = new World();
  world.onSpawn = (app) => behave(app, world.clock);
  const { app, handle } = await world.start({ size: { columns: 60, rows: 10 } });
  const play = async () => {
    let screen;
    for (const [input, until] of steps) {
      const options = { timeoutMs: LIMIT_MS };
      ({ screen } =
        await (input ? handle.send([input], { ...options, until }) : handle.wait(until, options)));
    }
    return { outcome: "met", screen };
  };
  const state = track(
    play().catch((error) => ({
      outcome: error instanceof TimeoutError ? "timeout" : error.message,
    }))
      .then((result) => ({ ...result, atMs: world.clock.now(), app })),
  );
  while (!state.isDone) await world.clock.advanceToNext();
  return state.value;
});

testWaits("a scenario", async (behave, steps) => {
  const written = steps.map(([input, until = {}]) => ({
    ...input,
    until: until.text,
    untilRegex: until.regex,
    untilIdle: until.idleMs && until.idleMs / 1000,
  }));
  const ready = steps[0][0] ? undefined : written.shift();
  // A last check that fails at once, since it is a failure that gives the screen.
  const file = scenario([...written, { snapshot: "none" }], {
    size: "60x10",
    deadlineMs: LIMIT_MS,
    ready,
  });
  const { verifyOne, apps } = machine({ "t/a.jsonc": file }, behave);
  const { steps: reports, failure } = await verifyOne();
  const isMet = failure.step === reports.length - 1;
  return {
    outcome: isMet ? "met" : /within|Timed out/.test(failure.message) ? "timeout" : failure.message,
    atMs: reports.slice(0, -1).reduce((sum, { durationMs }) => sum + durationMs, 0),
    screen: renderText(failure.frame),
    app: apps[0],
  };
});
