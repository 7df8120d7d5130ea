import { assert, assertEquals, assertFalse, assertNotMatch, assertRejects } from "@std/assert";
import { UsageError } from "../../../../src/support/errors.ts";
import { InvalidTranscriptError } from "../../../../src/termverify/transcript/limits.ts";
import { isRedacted, redactTranscript } from "../../../../src/termverify/transcript/redact.ts";
import {
  loadTranscript,
  saveRedacted,
} from "../../../../src/termverify/transcript/transcript_file.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { failed, fullRun, input, numbered, observation, opening } from "./samples.ts";
import { refusedRun, run } from "./samples.ts";

Deno.test("a saved transcript is valid and holds none of the user's data", async () => {
  const error = { code: "secret", message: "secret", details: { secret: 1 } };
  const broken = numbered([...opening(), { ...failed, payload: { error } }]);
  for (const records of [fullRun(), refusedRun(), broken]) {
    const files = new MemoryFiles();

    await saveRedacted(files, "run.jsonl", records);

    assertNotMatch(files.text("run.jsonl"), /secret/i);
    assert(isRedacted(await loadTranscript(files, "run.jsonl")));
    assertFalse(isRedacted(records));
  }
});

Deno.test("redaction uses the format's markers and keeps positions and sizes", () => {
  const source = fullRun();
  const records = redactTranscript(source);

  assertEquals(source, fullRun());
  assertEquals(records[6].payload.delivery, {
    channel: "spawn-env",
    cwd: "<redacted:path>",
    env: {
      "<redacted:delivery-env-0000>": "<redacted:delivery>",
      "<redacted:delivery-env-0001>": "<redacted:delivery>",
    },
  });
  const { ui, frame } = records[9].payload;
  assertEquals(ui.focus, "<redacted:region-0001>");
  assertEquals(ui.cursor, { column: 3, row: 1, visible: false });
  assertEquals(frame, { columns: 8, rows: 2, lines: ["<redacted:frame>", "<redacted:frame>"] });
  assertEquals(records[14].payload.keys, ["Escape"]);
  assertEquals(records[16]["x-redacted-0001"], "<redacted:extension>");
  assertEquals(records[16].payload, source[16].payload);
});

Deno.test("markers widen so that a very long list stays sorted", () => {
  const capabilities = Array.from({ length: 10_001 }, (_, index) => `c${100_000 + index}`);
  const [started] = opening({ terminal: { columns: 1, rows: 1, capabilities } });

  const [{ payload }] = redactTranscript(numbered([started, failed]));

  assertEquals(payload.config.terminal.capabilities[0], "<redacted:terminal-capability-00000>");
});

Deno.test("a fault that a marker would hide is refused, and the old file stays", async () => {
  const files = new MemoryFiles({ "run.jsonl": "old" });
  const records = run(observation(), input("key", { keys: ["nonsense"] }));

  await assertRejects(() => saveRedacted(files, "run.jsonl", records), InvalidTranscriptError);

  assertEquals(files.text("run.jsonl"), "old");
});

Deno.test("loading names the file that is missing or invalid", async () => {
  const files = new MemoryFiles({ "bad.jsonl": "{}\n" });

  await assertRejects(
    () => loadTranscript(files, "no.jsonl"),
    UsageError,
    "no transcript no.jsonl",
  );
  await assertRejects(
    () => loadTranscript(files, "bad.jsonl"),
    UsageError,
    "bad.jsonl:1: protocol",
  );
});
