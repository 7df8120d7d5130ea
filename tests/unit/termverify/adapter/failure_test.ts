import { assert, assertEquals, assertRejects } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { runConfig } from "../../../../src/termverify/adapter/defaults.ts";
import {
  cooperative,
  errorOf,
  kindsOf,
  marker,
  memoryRun,
  startedRun,
} from "../../../support/memory_adapter.ts";

const MEBIBYTE = 1024 * 1024;

function boom() {
  throw new Error("boom");
}

/** An app whose answer to any input is `bytes` long, with its marker. */
function printing(bytes, filler = "\r") {
  return (app) => {
    let epoch = 0;
    app.print(marker(epoch++));
    app.onInput = () => app.print(marker(epoch++).padStart(bytes, filler));
  };
}

const BREAKAGES = {
  write: [({ app }) => app.write = boom, { text: "a" }],
  resize: [({ app }) => app.resize = boom, { resize: { columns: 9, rows: 9 } }],
  read: [({ app }) => app.read = boom, { text: "a" }],
  normalize: [({ adapter }) => adapter.screen.write = boom, { text: "a" }],
  snapshot: [({ adapter }) => adapter.screen.lines = boom, { text: "a" }],
};

for (const [step, [sabotage, input]] of Object.entries(BREAKAGES)) {
  Deno.test(`an error during ${step} closes the app and fails the run`, async () => {
    const run = await startedRun();
    sabotage(run);

    const { code, details } = await errorOf(run.adapter.send(input));

    assertEquals([code, details.during, details.reason], ["adapter-runtime-failed", step, "boom"]);
    assertEquals([run.app.closed, run.body().at(-1).kind], [true, "run.failed"]);
  });
}

Deno.test("an error before the first marker is a start failure", async () => {
  const runs = {
    "spawn": memoryRun(boom),
    "normalizer": memoryRun(undefined, { createScreen: boom }),
    "exit-record": memoryRun((app) => app.exited = Promise.try(boom)),
  };

  for (const [during, { adapter, body }] of Object.entries(runs)) {
    const { code, details } = await errorOf(adapter.start());
    assertEquals([code, details], ["adapter-start-failed", { during, reason: "boom" }]);
    assertEquals(kindsOf(body()), ["run.failed"]);
  }
});

Deno.test("the output that a screen model rejects is quoted, up to 4,096 bytes", async () => {
  const createScreen = (options) => Object.assign(new Screen(options), { write: boom });
  const { adapter } = memoryRun((app) => app.print("x".repeat(5000)), { createScreen });

  const { details } = await errorOf(adapter.start());

  assertEquals(details.sequence, `${"x".repeat(4096)}... (+904 bytes)`);
});

Deno.test("what the caller's own callback throws ends the run, and comes back to it", async () => {
  const run = await startedRun();

  await assertRejects(() => run.adapter.waitFor(boom), Error, "boom");

  assertEquals([run.app.closed, run.body().at(-1).kind], [true, "run.failed"]);
});

Deno.test("an epoch may print its whole budget, and not a byte more", async () => {
  const [exact, over] = [
    await startedRun(printing(MEBIBYTE)),
    await startedRun(printing(MEBIBYTE + 1)),
  ];

  assert((await exact.adapter.send({ text: "a" })).ready);
  assertEquals((await errorOf(over.adapter.send({ text: "a" }))).details, {
    "budget": "bytes",
    "epoch-output-byte-budget": MEBIBYTE,
  });
});

Deno.test("a large screen leaves less of the budget, which counts UTF-8 bytes", async () => {
  const { adapter } = memoryRun(printing(50_000, "é"));
  await adapter.start({ config: runConfig({ columns: 1000, rows: 500 }) });

  const { details } = await errorOf(adapter.send({ text: "a" }));

  assertEquals(details["epoch-output-byte-budget"], 2 * MEBIBYTE - 4 * 1000 * 500 - 4096);
});

Deno.test("a run that is not recorded has no budget and no records", async () => {
  const { adapter } = await startedRun(printing(2 * MEBIBYTE), { record: false });

  assert((await adapter.send({ text: "a".repeat(2 * MEBIBYTE) })).ready);
  assertEquals((await adapter.stop()).outcome.kind, "run.finished");
  assertEquals(adapter.records, []);
});

Deno.test("output within the budget that would overflow a line fails, naming the limit", async () => {
  // Each of these takes six bytes in JSON.
  const run = await startedRun(printing(MEBIBYTE, "\0"));

  const { details } = await errorOf(run.adapter.send({ text: "a" }));

  assertEquals(details, { budget: "transcript", limit: "line-bytes", maximum: 4 * MEBIBYTE });
  assertEquals(kindsOf(run.body()), ["observation", "input.text", "run.failed"]);
});

Deno.test("an input too large to record is not sent", async () => {
  const run = await startedRun();

  const { details } = await errorOf(run.adapter.send({ text: "a".repeat(MEBIBYTE + 1) }));

  assertEquals([details.limit, run.app.typed], ["string-bytes", ""]);
});

Deno.test("a run that outgrows the transcript fails at that step, and still serialises", async () => {
  const run = memoryRun(cooperative(() => ""));
  await run.adapter.start({ config: runConfig({ columns: 30, rows: 1 }) });

  while (!run.adapter.outcome) await run.adapter.send({ text: "a" });

  assertEquals(run.body().at(-1).payload.error.details.limit, "records");
});
