import { assertEquals, assertFalse, assertMatch, assertRejects, assertThrows } from "@std/assert";
import { createAdapter } from "../../../../cli/api/adapter.ts";
import { systemClock } from "../../../../src/ports/clock.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { launchWith } from "../../../../src/verify/api/launch.ts";
import { ExpectationError } from "../../../../src/verify/api/test_run.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { MemoryBinding } from "../../../support/memory_pseudoconsole.ts";

function machine() {
  const binding = new MemoryBinding((app) => {
    app.print("Menü");
    app.onInput = (text) => text === "!" ? app.exit(1) : app.print(text);
  });
  const files = new MemoryFiles();
  const host = { binding, files, clock: systemClock, resolveDirectory: (path) => path };
  const launch = (options, command = ["app"]) =>
    launchWith(host, command, { settleMs: 0, ...options });
  return { launch, files, apps: binding.apps };
}

Deno.test("a check that does not come to hold throws with the screen", async () => {
  await using app = await machine().launch({ ready: /^men\u00fc/i });

  const error = await assertRejects(
    async () => await app.expectText("Saved", { deadlineMs: 1 }),
    ExpectationError,
  );

  assertMatch(error.message, /Expected the text "Saved" within 1 ms\n.*0 \| Menü/s);
  assertEquals(error.screen, "Menü");
  assertMatch(error.stack, /launch_test\.ts/);
});

Deno.test("an app that does not get ready is not left running", async () => {
  const { launch, apps } = machine();

  await assertRejects(() => launch({ ready: "Name:", deadlineMs: 1 }), ExpectationError, "Name:");

  assertFalse(apps[0].running);
});

Deno.test("calls that are not awaited run in order, before the app is closed", async () => {
  const { launch, apps } = machine();
  const app = await launch();

  const calls = [app.type("a"), app.press(["b", "c"]), app.type("d")];
  await app[Symbol.asyncDispose]();

  assertEquals(apps[0].typed, "abcd");
  await Promise.all(calls);
  await assertRejects(() => app.type("e"), UsageError, "has been closed");
});

Deno.test("the screen of an app that has crashed does not become a snapshot", async () => {
  const { launch, files } = machine();
  const app = await launch({ update: true });

  await app.type("!");
  await app.expectSnapshot("end.snap");

  await assertRejects(() => app[Symbol.asyncDispose](), ExpectationError, "status 1");
  assertEquals(files.written, []);
});

Deno.test("bad arguments are refused, with their cause", async () => {
  const { launch, apps } = machine();
  await assertRejects(() => launch({ deadline: 5 }), UsageError, '"deadline" is not a known key');
  await assertRejects(() => launch({ size: { columns: 0, rows: 1 } }), UsageError, "not a size");
  await assertRejects(() => launch({ never: [/a*/] }), UsageError, "the empty string");
  await assertRejects(() => launch({}, "app --demo"), UsageError, "The command must be a list");
  assertEquals(apps, []);

  await using app = await launch();
  for (
    const [call, expected] of [
      [() => app.expectText(""), "must not be blank"],
      [() => app.expectNoText(undefined), "must be text"],
      [() => app.expectNoText("a", { in: "history" }), '"in" is not a known key'],
      [() => app.expectText(/(?=a)/), "look-ahead"],
      [() => app.expectText("a", { timeout: 1 }), '"timeout" is not a known key'],
      [() => app.getByText("a").expectCount(undefined), '"count" must be'],
      [() => app.region({}).expectNoText("a"), 'needs "rows" or "columns"'],
      [() => app.press("Entr"), "Did you mean Enter?"],
      [() => app.expectSnapshot("main.ts"), "ends in .snap"],
    ]
  ) await assertRejects(call, UsageError, expected);
});

Deno.test("the adapter refuses an option that it does not have, or of the wrong type", () => {
  const create = (more) => () => createAdapter({ command: ["app"], deadlineMs: 1, ...more });

  assertThrows(create({ recrod: false }), UsageError, 'Did you mean "record"?');
  assertThrows(create({ record: "no" }), UsageError, "must be true or false");
  assertThrows(create({ variables: { A: 1 } }), UsageError, '"variables.A" must be text');
});
