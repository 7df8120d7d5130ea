import { assert, assertEquals, assertFalse, assertMatch } from "@std/assert";
import { cooperative } from "../../../support/memory_adapter.ts";
import { machine, scenario, slowApp } from "./harness.ts";

const run = (steps, behave, more) =>
  machine({ "t/a.jsonc": scenario(steps, more) }, behave).verifyOne();

const MARKER = { ready: "marker", size: "40x4" };

/** A cooperative app that exits with `code` at its first input. */
const quitsWith = (code) => (app) => {
  cooperative()(app);
  app.onInput = () => app.exit(code);
};

Deno.test("checks of an unmodified app retry until it answers, and share one settling time", async () => {
  const steps = [
    { expect: "Name:" },
    { text: "Ada" },
    { expectNot: "Name:" },
    { expectRegex: "^Hello, A.a$" },
    { cursor: { column: 10, row: 0, visible: true } },
  ];

  const result = await run(steps, slowApp("Name:", (text) => `Hello, ${text}`));

  assertEquals(result.failure, undefined);
  assertEquals(result.steps[3].durationMs, 150);
  assertEquals(result.steps.slice(4).map(({ durationMs }) => durationMs), [0, 0]);
});

Deno.test("a check that held before the app could answer does not pass on that", async () => {
  const app = slowApp("Menu", () => "Error");
  for (const check of [{ expectNot: "Error" }, { expect: "Menu" }]) {
    const { failure } = await run([{ key: "Enter" }, check], app, { ready: { until: "Menu" } });

    assertEquals(failure.step, 2);
  }
});

Deno.test("a check that goes on holding passes, even on a screen that never rests", async () => {
  const spinner = (app, clock) => {
    const tick = () => {
      app.print(`\rMenu ${clock.now()}`);
      if (app.running) clock.after(30, tick);
    };
    tick();
  };
  for (const app of [slowApp("Menu", () => "Menu"), spinner]) {
    const steps = [{ expect: "Menu" }, { key: "Tab" }, { expectNot: "Error" }];

    assertEquals((await run(steps, app)).failure, undefined);
  }
});

/** An app that shows each input at once, and `later` 60 ms after it is sent `trigger`. */
const echoing = (trigger, later) => (app, clock) => {
  app.print("Menu");
  app.onInput = (text) => {
    app.print(text === "\x1b[B" ? "\x1b[B" : ".");
    if (text === trigger) clock.after(60, () => app.print(later));
  };
};

Deno.test("an echo of Enter, or of an earlier input, is not taken for the answer", async () => {
  const rest = [{ text: "a" }, { expectNot: "Error" }];
  const cases = [["\r", { key: "Enter" }], ["x\r", { text: "x\n" }], ["c", { text: "b" }, {
    text: "c",
  }]];
  for (const [trigger, ...inputs] of cases) {
    const steps = [...rest, ...inputs, { expectNot: "Error" }];

    const { failure } = await run(steps, echoing(trigger, "Error"), { ready: { until: "Menu" } });

    assertEquals(failure.step, steps.length);
  }
});

Deno.test("a crash is not an answer that lets a check go on holding", async () => {
  const failureOf = async (code, ...more) => {
    const app = (app) => {
      app.print("Menu");
      app.onInput = () => app.exit(code);
    };
    const steps = [{ expect: "Menu" }, { key: "Enter" }, { expectNot: "Error" }, ...more];
    return (await run(steps, app)).failure;
  };

  assertMatch((await failureOf(3)).message, /^The app exited with status 3\n.*"exit" step$/);
  assertEquals(await failureOf(3, { exit: 3 }), undefined);
  assertEquals(await failureOf(0), undefined);
});

Deno.test("a failed step says what it expected, and the steps after it are skipped", async () => {
  const result = await run([{ cursor: { column: 9 } }, { text: "a" }], slowApp("Name:"));

  assertEquals(
    result.failure.message,
    "Expected the cursor at column 9 within 2000 ms\nThe cursor is visible at column 5, row 0",
  );
  assertEquals(result.steps.map(({ status }) => status), ["passed", "failed", "skipped"]);
});

Deno.test("text is found where it wraps", async () => {
  const text = "a line too long for twenty columns";

  assertEquals((await run([{ expect: text }], slowApp(text))).failure, undefined);
});

Deno.test("an input's wait is not met by what was already on the screen", async () => {
  const { failure } = await run([{ expect: ">" }, { key: "Tab", until: ">" }], (app) => {
    app.print(">");
  });

  assertEquals([failure.step, failure.message], [2, 'Expected the text ">" within 2000 ms']);
});

Deno.test("an app that exits fails a waiting check at once, with its status", async () => {
  const crash = (app) => app.print("oops").then(() => app.exit(0xc0000005));

  const { failure, steps } = await run([{ expect: "Menu" }], crash);

  assertMatch(failure.message, /^Expected the text "Menu"\n.* 3221225477 \(0xC0000005\)$/);
  assert(steps[1].durationMs < 2000);
});

Deno.test("exit checks the status, and the last screen can still be checked", async () => {
  const leave = (app) => app.print("Bye").then(() => app.exit(3));

  assertEquals((await run([{ exit: 3 }, { expect: "Bye" }], leave)).failure, undefined);
  assertMatch((await run([{ exit: 0 }], leave)).failure.message, /status 0\n.* with status 3$/);
  assertMatch((await run([{ exit: 0 }], slowApp("Hi"))).failure.message, /within 2000 ms$/);
});

Deno.test("a cooperative app's screen is checked once, without waiting", async () => {
  const steps = [{ text: "a" }, { expect: 'got "a"' }, { expect: "never" }];

  const { failure, steps: reports } = await run(steps, cooperative(), MARKER);

  assertEquals([failure.step, failure.message], [3, 'Expected the text "never"']);
  assertEquals(reports[3].durationMs, 0);
});

Deno.test("a cooperative app may quit in place of a marker, but may not crash unnoticed", async () => {
  const failureOf = async (steps, code) => (await run(steps, quitsWith(code), MARKER)).failure;

  assertEquals(await failureOf([{ text: "q" }], 0), undefined);
  assertEquals(await failureOf([{ text: "q" }, { exit: 3 }], 3), undefined);
  assertMatch((await failureOf([{ text: "q" }], 3)).message, /^The app exited with status 3\n/);
  assertMatch((await failureOf([{ text: "q" }, { text: "a" }], 0)).message, /could not be sent/);
});

Deno.test("an app that prints no marker fails at its start, with the likely cause", async () => {
  const { failure } = await run([{ text: "a" }], slowApp("Name:"), MARKER);

  assertEquals(failure.step, 0);
  assertMatch(failure.message, /readiness marker\n.*without "ready": "marker"$/);
});

Deno.test("the app gets its folder and variables, and is stopped after the last step", async () => {
  const settings = { env: { MODE: "demo" }, constraints: { seed: "7" } };
  const { verify, apps, clock } = machine(
    { "t/a.jsonc": scenario([{ expect: "Hi" }], settings) },
    slowApp("Hi"),
  );

  assert((await verify()).passed);

  const { directory, variables } = apps[0].launch;
  assertEquals([directory, variables.MODE, variables.TERMVERIFY_SEED], ["/t", "demo", "7"]);
  assertFalse(apps[0].running);
  assertEquals(clock.pendingTimers, 0);
});
