import { assert, assertEquals, assertFalse, assertRejects } from "@std/assert";
import { describeSubject, runConfig } from "../../../../src/termverify/adapter/defaults.ts";
import { replay } from "../../../../src/termverify/adapter/replay.ts";
import { runScript, ScriptError } from "../../../../src/termverify/adapter/script.ts";
import {
  parseTranscript,
  serializeTranscript,
} from "../../../../src/termverify/transcript/codec.ts";
import { redactTranscript } from "../../../../src/termverify/transcript/redact.ts";
import { cooperative, marker, memoryRun } from "../../../support/memory_adapter.ts";

const INPUTS = [{ text: "one" }, { key: "F5" }, { text: "q" }, { stop: true }];

/** Echoes until it gets `quit`. */
function quittingOn(quit) {
  return (app) => {
    cooperative()(app);
    const echo = app.onInput;
    app.onInput = (text) => text === quit ? app.exit(0) : echo(text);
  };
}

async function recorded(behave, inputs = INPUTS, options = {}, start = {}) {
  const { adapter } = memoryRun(behave, options);
  await runScript(adapter, start, inputs);
  return adapter.serialize();
}

/** The code with which a replay is refused, which must be before it starts anything. */
async function refusalOf(source) {
  const { adapter, binding } = memoryRun();
  const { code } = await assertRejects(() => replay(source, adapter), ScriptError);
  assertEquals(binding.apps, []);
  return code;
}

Deno.test("a script skips the inputs that follow the end of the run", async () => {
  const { outcome, dispatched } = await runScript(memoryRun(quittingOn("one")).adapter, {}, INPUTS);

  assertEquals([outcome.kind, dispatched], ["run.finished", 1]);
});

Deno.test("a script that leaves the app running is an error, and the app is ended", async () => {
  const run = memoryRun();

  const { code } = await assertRejects(() => runScript(run.adapter, {}, []), ScriptError);

  assertEquals([code, run.app.closed], ["script-not-terminated", true]);
});

Deno.test("the same app replays every kind of input to an equivalent transcript", async () => {
  const behave = (app) => {
    cooperative()(app);
    // The second marker is for the clock advance, of which an app hears nothing.
    app.resize = () => app.print(marker("resized") + marker("advanced"));
  };
  const inputs = [{ resize: { columns: 50, rows: 9 } }, { advanceMs: 5 }, ...INPUTS];
  const config = runConfig(undefined, { seed: "9" });
  const source = await recorded(behave, inputs, {}, { config });

  const result = await replay(source, memoryRun(behave).adapter);

  assertEquals(result.verdict.divergences, []);
  assertEquals([result.sameSubject, result.sourceInputs, result.dispatchedInputs], [true, 6, 6]);
  assertEquals(result.transcript[0].run_id, "replay");
});

Deno.test("an early exit and a refused start are compared like any other result", async () => {
  const source = await recorded();

  const early = await replay(source, memoryRun(quittingOn("one")).adapter);
  const refused = await replay(source, memoryRun(undefined, { constraints: {} }).adapter);

  assertEquals([early.verdict.equivalent, early.dispatchedInputs], [false, 1]);
  assertEquals([refused.verdict.equivalent, refused.dispatchedInputs], [false, 0]);
});

Deno.test("another subject is reported, and extensions of the config are not passed on", async () => {
  const config = runConfig(undefined, { network: { "mode": "deny", "x-note": 1 } });
  const subject = describeSubject({ fixture: { id: "other", version: "2" } });
  const source = await recorded(undefined, INPUTS, {}, { config });

  const result = await replay(source, memoryRun().adapter, { subject, frames: true });

  assertEquals(result.transcript[0].payload.config, runConfig());
  assertFalse(result.sameSubject);
  assert(result.verdict.equivalent);
});

Deno.test("a source whose app was never ready is not run", async () => {
  const sources = [
    await recorded(undefined, [], { constraints: {} }),
    await recorded(() => JSON.parse("{"), []),
  ];

  for (const source of sources) assertFalse((await replay(source, memoryRun().adapter)).ran);
});

Deno.test("a source that cannot be repeated is refused, with a code for why", async () => {
  const records = parseTranscript(await recorded());
  const clipboard = records.with(9, { ...records[9], kind: "input.clipboard_set" });
  const unmodified = await recorded(undefined, INPUTS, { mode: "unmodified" });

  assertEquals(await refusalOf(new TextEncoder().encode("{}\n")), "invalid-source");
  assertEquals(await refusalOf(serializeTranscript(clipboard)), "replay-unsupported-input");
  assertEquals(await refusalOf(serializeTranscript(redactTranscript(records))), "replay-redacted");
  assertEquals(await refusalOf(unmodified), "replay-needs-markers");
});

Deno.test("no stop is invented for an app that outlives the recorded inputs", async () => {
  const source = await recorded(quittingOn("q"));

  const { code } = await assertRejects(() => replay(source, memoryRun().adapter), ScriptError);

  assertEquals(code, "replay-not-terminated");
});
