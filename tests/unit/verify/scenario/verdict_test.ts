import { assert, assertEquals, assertMatch } from "@std/assert";
import { cooperative } from "../../../support/memory_adapter.ts";
import { machine, scenario, slowApp } from "./harness.ts";
// Loaded on first use, which takes more turns than the clock waits before it moves on.
import "re2js";

const READY = { ready: { until: "Menu" } };
const ENTER = { key: "Enter" };

const run = (steps, behave, more = READY) =>
  machine({ "t/a.jsonc": scenario(steps, more) }, behave).verifyOne();

/** An app that shows `Menu`, and after each input does each `[ms, output or action]` of `script`. */
const scripted = (...script) => (app, clock) => {
  app.print("Menu");
  app.onInput = () => {
    for (const [ms, act] of script) {
      clock.after(ms, () => typeof act === "string" ? app.print(act) : act(app));
    }
  };
};

/** Makes the system answer `question` with true for `ms` after each input. */
const hindered = (question, ms, behave) => (app, clock) => {
  behave(app, clock);
  const { onInput } = app;
  let until = 0;
  app.onInput = (text) => (until = clock.now() + ms, onInput(text));
  const answers = {
    isBusy: () => clock.now() < until,
    inputState: () => ({ isLineMode: false, unread: Number(clock.now() < until) }),
  };
  app[question] = () => Promise.resolve(answers[question]());
};

Deno.test("a state that the app only passes through meets no check", async () => {
  const cases = [
    [{ expect: "Saved" }, scripted([0, "\rSaved"], [90, "\rOops!"])],
    [{ expectNot: "Menu" }, scripted([0, "\x1b[2J"], [20, "Menu"])],
  ];
  for (const [check, app] of cases) assertEquals((await run([ENTER, check], app)).failure.step, 2);
});

Deno.test("settleMs says how long a check has to hold", async () => {
  const app = scripted([0, "\rSaved"], [400, "\rOops!"]);
  const steps = [ENTER, { expect: "Saved" }];

  assertEquals((await run(steps, app)).failure, undefined);
  assertEquals((await run(steps, app, { ...READY, settleMs: 500 })).failure.step, 2);
});

Deno.test("checks in a row share their time on an animated screen, if they held in it", async () => {
  const ticks = Array.from({ length: 40 }, (_, tick) => [tick * 15, `\rMenu ${tick}`]);
  const app = scripted(...ticks, [0, "\r\nBusy\x1b[A"], [60, "\r\n\x1b[K\x1b[A"]);
  const checks = [{ expect: "Menu" }, { expectNot: "Error" }, { expectNot: "Busy" }];

  const { steps } = await run([ENTER, ...checks], app);

  assertEquals(steps.slice(2).map(({ durationMs }) => durationMs), [110, 0, 50]);
});

Deno.test("time in which the app is busy does not count, for up to a second", async () => {
  const steps = [ENTER, { expectNot: "Error" }];

  const late = await run(steps, hindered("isBusy", 800, scripted([850, "Error"])));
  const restless = await run(steps, hindered("isBusy", Infinity, scripted()));

  assertEquals(late.failure.step, 2);
  assertEquals([restless.failure, restless.steps[2].durationMs], [undefined, 1110]);
});

Deno.test("time in which dure itself is stalled does not count", async () => {
  const app = (app, clock) => {
    scripted([5000, "Error"])(app, clock);
    app.isBusy = () =>
      new Promise((resolve) => clock.after(app.typed ? 2000 : 0, () => resolve(false)));
  };

  assertEquals((await run([ENTER, { expectNot: "Error" }], app)).failure.step, 2);
});

Deno.test("half a repaint by a busy app does not start the time again", async () => {
  const app = (app, clock) => {
    let isPainting = false;
    app.isBusy = () => Promise.resolve(isPainting);
    const paint = () => {
      isPainting = !isPainting;
      app.print(isPainting ? "\x1b[2J" : "\x1b[HMenu");
      if (app.running) clock.after(isPainting ? 15 : 45, paint);
    };
    paint();
  };

  assertEquals((await run([{ expect: "Menu" }], app)).failure, undefined);
});

Deno.test("unread input holds up checks and inputs until the deadline", async () => {
  const slow = hindered("inputState", 1500, scripted([1550, "Error"]));
  const deaf = hindered("inputState", Infinity, scripted());

  assertEquals((await run([ENTER, { expectNot: "Error" }], slow)).failure.step, 2);
  for (const next of [{ expect: "Menu" }, { text: "a", until: "b" }]) {
    const { failure } = await run([ENTER, next], deaf);
    assertEquals(failure.message, "Timed out after 2000 ms waiting for the app to read its input");
  }
});

Deno.test("each key of a list waits until the app has dealt with the one before", async () => {
  const times = [];
  const app = (app, clock) => (app.print("Menu"), app.onInput = () => times.push(clock.now()));

  await run([{ keys: ["a", "Tab"] }, { expect: "Menu" }], hindered("isBusy", 300, app));

  assertEquals(times.length, 2);
  assert(times[1] - times[0] > 300);
});

Deno.test("Ctrl+C is sent to an app that does not read", async () => {
  const app = hindered("inputState", Infinity, (app) => {
    app.print("Menu");
    app.onInput = (text) => text === "\x03" && app.exit(0xc000013a);
  });

  const { failure } = await run([ENTER, { key: "Control+c" }, { exit: "interrupt" }], app);

  assertEquals(failure, undefined);
});

Deno.test("a crash just after the last step fails, and no snapshot is written", async () => {
  const app = scripted([0, "Saved"], [460, (app) => app.exit(1)]);
  const texts = { "t/a.jsonc": scenario([ENTER, { snapshot: "end" }], READY) };
  const { verifyOne, files } = machine(texts, app);

  assertMatch((await verifyOne({ update: true })).failure.message, /exited with status 1/);
  assertEquals(files.written, []);
});

Deno.test("a cooperative app that crashes after its last marker fails", async () => {
  const app = (app, clock) => (cooperative()(app), clock.after(50, () => app.exit(1)));

  const { failure } = await run([{ text: "a" }], app, { ready: "marker", size: "40x4" });

  assertMatch(failure.message, /exited with status 1/);
});

Deno.test("text of the never list fails however it shows", async () => {
  const never = ["Warning", { regex: "E\\d+" }];
  const outputs = [[0, "\rE42\r\x1b[KMenu"], [0, `E42${"\r\n".repeat(9)}Menu`], [180, " E42"]];
  for (const output of outputs) {
    const { failure } = await run([ENTER, { expect: "Menu" }], scripted(output), {
      ...READY,
      never,
    });

    assertEquals(
      failure.message,
      'The app showed a match of /E\\d+/, which is on the "never" list',
    );
  }
  const last = (app) => app.print("Warning").then(() => app.exit(0));
  assertMatch((await run([{ exit: 0 }], last, { never })).failure.message, /"Warning"/);
});

Deno.test("text that has scrolled away is in the history, and not on the screen", async () => {
  const app = slowApp(`usage: a line that is wrapped${"\r\n.".repeat(9)}`);
  const passes = async (check) => !(await run([check], app, {})).failure;

  assertEquals(await passes({ expect: "usage" }), false);
  assertEquals(await passes({ expectNot: "usage" }), true);
  assertEquals(await passes({ expect: "line that is wrapped", in: "history" }), true);
  assertEquals(await passes({ expectNot: "usage", in: "history" }), false);
});

Deno.test("the history holds what the alternate screen hides", async () => {
  const app = slowApp("Error\r\nlast\x1b[?1049hMenu");
  const steps = ["Error", "last", "Menu"].map((expect) => ({ expect, in: "history", count: 1 }));

  assertEquals((await run(steps, app)).failure, undefined);
});

Deno.test("the echo of a line meets no check when the app has exited without it", async () => {
  const failureOf = async (isLineMode, ...checks) => {
    const app = (app, clock) => {
      scripted([0, "hello"], [0, (app) => app.exit(0)])(app, clock);
      app.echoesTypeAhead = true;
      app.inputState = () => Promise.resolve({ isLineMode, unread: 1 });
    };
    return (await run([{ text: "hello\n" }, { exit: 0 }, ...checks], app)).failure?.message;
  };

  assertMatch(await failureOf(true, { expect: "hello" }), /^The app never read its input/);
  assertEquals([await failureOf(true), await failureOf(false, { expect: "hello" })], [
    undefined,
    undefined,
  ]);
});

Deno.test("a step's own deadline replaces the scenario's", async () => {
  const app = scripted([3000, "Done"]);

  assertEquals((await run([ENTER, { expect: "Done", deadlineMs: 4000 }], app)).failure, undefined);
  assertMatch(
    (await run([{ ...ENTER, until: "Done", deadlineMs: 9 }], app)).failure.message,
    /9 ms/,
  );
});
