import { assert, assertEquals, assertFalse, assertMatch, assertRejects } from "@std/assert";
import { DureError, UsageError } from "../../../../src/support/errors.ts";
import { recordedRun } from "../../../../src/termverify/transcript/recorded_run.ts";
import { loadTranscript } from "../../../../src/termverify/transcript/transcript_file.ts";
import { machine, scenario, slowApp } from "./harness.ts";

const GREETS = scenario([{ expect: "Name:" }, { text: "Ada" }, { expect: "Hello" }]);
const greeter = slowApp("Name:", (text) => `Hello, ${text}`);
const several = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`t/${index}.jsonc`, GREETS]));

Deno.test("every invalid scenario is reported before any app starts", async () => {
  const { verify, apps } = machine({
    "t/a.jsonc": GREETS,
    "t/b.jsonc": scenario([{}]),
    "t/c.jsonc": "{ steps: 1 }",
  });

  const { message } = await assertRejects(
    () => verify({ shard: { index: 1, count: 3 } }),
    UsageError,
  );

  assertMatch(message, /b\.jsonc:1: step 1 does nothing.*c\.jsonc:1: unexpected/s);
  assertEquals(apps, []);
});

Deno.test("options that would lose a file or do nothing are refused", async () => {
  const { verify, apps } = machine(several(1));
  for (
    const [options, expected] of [
      [{ report: "t/0.jsonc" }, "cannot take the place"],
      [{ junit: "t" }, "cannot take the place"],
      [{ report: "r", junit: "./r" }, "its own file"],
      [{ cast: "t/0.jsonc" }, "not a folder"],
      [{ redact: true }, "Add --transcripts"],
      [{ jobs: 0 }, '"jobs" must be at least 1'],
      [{ repeat: 0 }, '"repeat" must be at least 1'],
      [{ updat: true }, 'Did you mean "update"?'],
      [{ update: "false" }, "must be true or false"],
      [{ shard: { index: 2, count: 1 } }, "is not a shard"],
      [{ onResult: 1 }, "must be a function"],
      [{ signal: {} }, "must be an AbortSignal"],
      [{ filter: "" }, "must not be empty"],
      [null, "The options must be an object"],
    ]
  ) await assertRejects(() => verify(options), UsageError, expected);
  await assertRejects(() => verify({}, "t"), UsageError, "The paths must be a list");
  assertEquals(apps, []);
});

Deno.test("jobs bounds how many apps run at once, and results keep their order", async () => {
  let most = 0;
  const texts = { ...several(5), "t/0.jsonc": scenario([{ expect: "never" }]) };
  const { verify, apps } = machine(texts, (app, clock) => {
    most = Math.max(most, apps.filter(({ running }) => running).length + 1);
    greeter(app, clock);
  });
  const ended = [];

  const { passed, scenarios } = await verify({ jobs: 2, onResult: ({ name }) => ended.push(name) });

  assertEquals([passed, most], [false, 2]);
  assertEquals(ended, ["1", "2", "3", "4", "0"]);
  assertEquals(scenarios.map(({ name }) => name), ["0", "1", "2", "3", "4"]);
});

Deno.test("nothing is written unless it is asked for", async () => {
  const { verify, files } = machine({ "t/sub/Log in.jsonc": GREETS }, greeter);

  await verify();
  assertEquals(files.written, []);

  await verify({ transcripts: "o", cast: "o", junit: "j.xml", report: "r.html" });
  assertEquals(files.written, ["o/sub/Log in.jsonl", "o/sub/Log in.cast", "j.xml", "r.html"]);
});

Deno.test("a transcript is valid for a pass and a failure, and can be redacted", async () => {
  const texts = { "t/a.jsonc": GREETS, "t/b.jsonc": scenario([{ expect: "never" }]) };
  const { verify, files } = machine(texts, greeter);

  await verify({ transcripts: "plain" });
  await verify({ transcripts: "safe", redact: true });

  const passed = await loadTranscript(files, "plain/a.jsonl");
  assertEquals([passed.at(-1).kind, recordedRun(passed).directory], ["run.finished", "/t"]);
  assertEquals((await loadTranscript(files, "safe/b.jsonl")).at(-1).kind, "run.failed");
  assert(files.text("plain/a.jsonl").includes("Ada"));
  assertFalse(files.text("safe/a.jsonl").includes("Ada"));
});

Deno.test("a transcript's budget applies only when one is asked for", async () => {
  const { verifyOne } = machine({ "t/a.jsonc": scenario([{ expect: "Done" }]) }, (app) => {
    app.print("\0".repeat(1_100_000) + "Done");
  });

  assertEquals((await verifyOne()).failure, undefined);
  assertMatch((await verifyOne({ transcripts: "o" })).failure.message, /a transcript can hold/);
});

Deno.test("a recording that cannot be written ends the run and leaves no app", async () => {
  const { verify, files, apps } = machine(several(5), greeter);
  files.replace = () => Promise.reject(new DureError("The disk is full"));

  await assertRejects(() => verify({ cast: "o", jobs: 2 }), DureError, "The disk is full");

  assertEquals(apps.map(({ closed }) => closed), [true, true]);
});

Deno.test("an input's picture shows what came of it", async () => {
  const { steps } = await machine(several(1), greeter).verifyOne({ report: "r.html" });

  assertMatch(steps[1].picture, />Name:</);
  assertMatch(steps[2].picture, />Hello, Ada</);
});

Deno.test("an abort ends every app, starts no more and writes nothing", async () => {
  const { verify, files, apps, clock } = machine(several(5), greeter);
  const abort = new AbortController();
  const onStep = (_, step) => step === 3 && clock.after(10, () => abort.abort(new Error("Enough")));

  await assertRejects(
    () => verify({ jobs: 2, cast: "o", signal: abort.signal, onStep }),
    Error,
    "Enough",
  );

  assertEquals([apps.map(({ closed }) => closed), files.written], [[true, true], []]);
});
