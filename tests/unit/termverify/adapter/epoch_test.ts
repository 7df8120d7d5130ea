import { assert, assertEquals, assertFalse, assertRejects, assertThrows } from "@std/assert";
import { UsageError } from "../../../../src/support/errors.ts";
import { runConfig } from "../../../../src/termverify/adapter/defaults.ts";
import { settle } from "../../../support/manual_clock.ts";
import {
  cooperative,
  errorOf,
  kindsOf,
  marker,
  memoryRun,
  startedRun,
} from "../../../support/memory_adapter.ts";

Deno.test("an observation holds the epoch's raw output and the screen", async () => {
  const { adapter, body } = memoryRun(async (app) => {
    await app.print("\x1b[?1049h\x1b[1mhi");
    await app.print(`\r\n${marker(0)}\x1b[?25l`);
  });

  await adapter.start({ config: runConfig({ columns: 30, rows: 3 }) });
  await adapter.stop();

  const chunk = `\x1b[?1049h\x1b[1mhi\r\n${marker(0)}\x1b[?25l`;
  assertEquals(body()[0].payload, {
    at_ms: 0,
    state: { terminal: { columns: 30, rows: 3 } },
    events: [{ type: "terminal.output", data: { chunk } }],
    ui: {
      regions: [],
      focus: null,
      mode: "alternate",
      cursor: { column: 22, row: 1, visible: false },
    },
    frame: { columns: 30, rows: 3, lines: ["hi", marker(0), ""] },
  });
});

Deno.test("the host's opening query is answered with no time passing, and disclosed", async () => {
  const run = await startedRun((app) => {
    app.print("\x1b[1t\x1b[c\x1b[?9001h");
    app.onInput = () => app.print(marker(0));
  });
  await run.adapter.stop();

  assertEquals(run.app.typed, "\x1b[?61;22c");
  const { code, details } = run.body()[0].payload;
  assertEquals([code, details], ["query-answered", { queries: ["primary-attributes"] }]);
});

Deno.test("answers that an app never reads do not pile up", async () => {
  let unread = 0;
  await startedRun((app) => {
    app.write = (bytes) => (unread += bytes.length, new Promise(() => {}));
    for (let burst = 0; burst < 100; burst++) app.print("\x1b[c".repeat(1000));
    app.print(marker(0));
  });

  assert(unread > 0 && unread < 100_000, `${unread} bytes`);
});

Deno.test("a marker inside any kind of control string is not a marker", async () => {
  const run = memoryRun((app) => {
    app.print(`\x1b]0;${marker(1)}\x07\x1bP${marker(2)}\x1b\\\x1b_${marker(3)}\x1b\\`);
  });
  const start = run.adapter.start();

  await run.clock.advance(1000);

  assertFalse((await start).ready);
});

Deno.test("a marker is found when an old console host scrolls in the middle of it", async () => {
  const { adapter } = memoryRun((app) => {
    app.print("started 10x4\r\n<<termverify.ready:0");
    app.print("\r\n\x1b[3;10H0>>        \x1b[4;3H");
  });

  assert((await adapter.start({ config: runConfig({ columns: 10, rows: 4 }) })).ready);
});

Deno.test("characters split between reads survive, and invalid bytes are replaced", async () => {
  const { adapter } = await startedRun((app) => {
    for (const byte of [0xe4, 0xb8, 0x96, 0xff]) app.print(Uint8Array.of(byte));
    app.print(marker(0));
  });

  assertEquals(adapter.screen.text(), `世\ufffd${marker(0)}`);
});

Deno.test("a surplus marker ends the next epoch without a read", async () => {
  const run = await startedRun((app) => app.print(marker(0) + marker(1)));
  run.app.print("unread");

  assertEquals(await run.adapter.send({ text: "a" }), { ready: true });

  assertEquals([run.app.typed, run.adapter.records.at(-1).payload.events], ["a", []]);
});

Deno.test("a custom prefix replaces the default one", async () => {
  const behave = (app) => (app.print(marker(0)), app.print("go:1>>"));

  const { adapter } = await startedRun(behave, { markerPrefix: "go:" });

  assertEquals(adapter.screen.text(), `${marker(0)}go:1>>`);
});

Deno.test("text goes out unchanged and keys as their fixed bytes, whatever the modes", async () => {
  const run = await startedRun((app) => (app.print("\x1b[?1h\x1b[?9001h"), cooperative()(app)));

  for (const input of [{ key: "up" }, { key: ["Control", "m"] }, { key: "G" }, { text: "\n" }]) {
    await run.adapter.send(input);
  }

  assertEquals(run.app.typed, "\x1b[A\rG\n");
  const inputs = run.adapter.records.filter(({ kind }) => kind.startsWith("input."));
  assertEquals(inputs.map(({ payload }) => payload.keys ?? payload.text), [
    ["ArrowUp"],
    ["Control", "m"],
    "G",
    "\n",
  ]);
});

Deno.test("a key with no fixed bytes fails the run, and nothing is written", async () => {
  const run = await startedRun();

  const { code, details } = await errorOf(run.adapter.send({ key: "Control+Enter" }));

  assertEquals(code, "adapter-runtime-failed");
  assertEquals(details, { unsupported: "key-encoding", keys: ["Control", "Enter"] });
  assertEquals([run.app.typed, run.app.closed], ["", true]);
  assertEquals(kindsOf(run.body()), ["observation", "input.key", "run.failed"]);
});

Deno.test("a clock advance moves the manual time, sends nothing and waits for a marker", async () => {
  const run = memoryRun();
  const clock = { mode: "manual", initial_ms: 100 };
  await run.adapter.start({ config: runConfig(undefined, { clock }) });

  const step = run.adapter.send({ advanceMs: 50 });
  await run.app.print(marker("tick"));
  await step;
  await run.adapter.stop();

  assertEquals(run.app.typed, "");
  assertEquals(run.body().slice(0, -1).map(({ payload }) => payload.at_ms), [
    100,
    150,
    150,
    150,
    150,
    150,
  ]);
});

Deno.test("an exit is observed with the last output and the real status", async () => {
  const run = await startedRun();
  run.app.onInput = () => (run.app.exit(0xc0000005), run.app.print(" bye"));

  const { ready, outcome } = await run.adapter.send({ text: "q" });

  const exit = { kind: "code", value: 0xc0000005 };
  assertEquals([ready, outcome.payload, run.app.closed], [false, { exit }, true]);
  const { frame, process } = run.body().at(-2).payload;
  assertEquals([frame.lines[0], process], [`${marker(0)} bye`, { state: "exited", exit }]);
});

Deno.test("input for an app that has already exited finishes the run", async () => {
  const run = await startedRun();
  run.app.exit(3);
  run.app.write = () => Promise.reject(new Error("closed"));
  await settle();

  const { outcome } = await run.adapter.send({ text: "a" });

  assertEquals(outcome.payload.exit.value, 3);
});

Deno.test("a stop reads nothing, and says that the end was forced", async () => {
  const run = await startedRun();
  await run.app.print("unread");

  await run.adapter.stop();

  const [stop, diagnostic, observation, finished] = run.body().slice(1);
  assertEquals([stop.kind, diagnostic.payload.code], ["input.stop", "forced-termination"]);
  assertEquals([observation.payload.events, finished.payload.exit.value], [[], 15]);
  assertEquals(run.clock.pendingTimers, 0);
});

Deno.test("disposal stops an idle run, and fails a step that is under way", async () => {
  const [idle, busy] = [await startedRun(), await startedRun()];
  const step = busy.adapter.send({ advanceMs: 1 });

  for (const { adapter } of [idle, busy]) await adapter[Symbol.asyncDispose]();

  assertEquals([idle.body().at(-1).kind, idle.app.closed], ["run.finished", true]);
  assertEquals([(await step).outcome.kind, busy.app.closed], ["run.failed", true]);
});

Deno.test("a step out of turn throws and records nothing", async () => {
  const { adapter } = memoryRun();
  await assertRejects(() => adapter.send({ text: "a" }), UsageError, "not started");
  const start = adapter.start();
  await assertRejects(() => adapter.stop(), UsageError, "under way");
  await start;
  await assertRejects(() => adapter.start(), UsageError, "already started");
  assertThrows(() => adapter.serialize(), UsageError, "no transcript");
  assertEquals(adapter.records.length, 9);
  await adapter.stop();
  await assertRejects(() => adapter.waitFor({ exit: true }), UsageError, "over");
});

Deno.test("a bad input throws, and the run goes on as if it had not been given", async () => {
  const run = await startedRun();
  const inputs = [
    { key: "Contrl+c" },
    { key: ["c", "Control"] },
    { text: "\ud800" },
    { resize: { columns: 0, rows: 5 } },
    { advanceMs: 0.5 },
    { mouse: {} },
  ];

  for (const input of inputs) await assertRejects(() => run.adapter.send(input), UsageError);
  await assertRejects(() => run.adapter.send({ text: "a" }, { regex: "(" }), UsageError);

  assertEquals([run.app.typed, run.adapter.records.length], ["", 9]);
  assert((await run.adapter.send({ text: "a" })).ready);
});

Deno.test("a bad config or first condition throws before anything starts", async () => {
  const { adapter, binding } = memoryRun();

  const config = runConfig(undefined, { seed: "007" });
  await assertRejects(() => adapter.start({ config }), UsageError, "seed");
  await assertRejects(() => adapter.start({ until: { regex: "(" } }), UsageError);

  assertEquals(binding.apps, []);
  assert((await adapter.start()).ready);
});

Deno.test("an adapter needs a command, a binding and a deadline", () => {
  const faults = [
    { command: [] },
    { command: ["a", ""] },
    { command: "a" },
    { binding: undefined },
    { deadlineMs: undefined },
    { deadlineMs: 0 },
    { mode: "markers" },
  ];

  for (const options of faults) assertThrows(() => memoryRun(undefined, options), UsageError);
});

Deno.test("raw output is reported with the time since the app started", async () => {
  const heard = [];
  const run = await startedRun(undefined, { onOutput: (...piece) => heard.push(piece) });
  const step = run.adapter.send({ advanceMs: 1 });

  await run.clock.advance(250);
  await run.app.print(marker(1));
  await step;

  assertEquals(heard, [[marker(0), 0], [marker(1), 250]]);
});
