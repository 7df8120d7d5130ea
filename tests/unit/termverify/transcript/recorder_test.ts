import { assert, assertEquals, assertThrows } from "@std/assert";
import {
  parseTranscript,
  serializeTranscript,
} from "../../../../src/termverify/transcript/codec.ts";
import { InvalidTranscriptError } from "../../../../src/termverify/transcript/limits.ts";
import { Recorder } from "../../../../src/termverify/transcript/recorder.ts";
import { config, diagnostic, exit, failed, finished, input, subject } from "./samples.ts";
import { observation, opening, run } from "./samples.ts";

function negotiated() {
  const recorder = new Recorder("run", { config, subject });
  recorder.append(...opening().slice(1));
  return recorder;
}

Deno.test("a recorder numbers its records and writes what the writer would", () => {
  const recorder = negotiated();
  recorder.append(observation());
  recorder.appendClosing(finished);

  assertEquals(recorder.records, run(observation()));
  assertEquals(recorder.serialize(), serializeTranscript(run(observation())));
});

Deno.test("a recorder refuses a bad run id at once, and an open run at the end", () => {
  assertThrows(() => new Recorder("Run 1", { config, subject }), InvalidTranscriptError, "run_id");
  assertThrows(() => negotiated().serialize(), InvalidTranscriptError, "last record");
});

Deno.test("a step with a malformed record adds none of its records", () => {
  const recorder = negotiated();

  assertThrows(
    () => recorder.append(observation(), input("text", { text: "\ud800" })),
    InvalidTranscriptError,
  );

  recorder.appendClosing(observation(), finished);
  assertEquals(parseTranscript(recorder.serialize()), run(observation()));
});

Deno.test("a step whose escapes would overfill a line adds nothing and names the limit", () => {
  const recorder = negotiated();

  const overflow = recorder.append(diagnostic, observation({ state: "\x1b".repeat(700_000) }));

  assertEquals([overflow.limit, overflow.maximum], ["line-bytes", 4_194_304]);
  assertEquals(recorder.records.length, 8);
});

Deno.test("a run that has used up its records can still be stopped", () => {
  const recorder = negotiated();
  recorder.append(observation());
  let overflow;
  while (!overflow) overflow = recorder.append(input("text", { text: "a" }), observation());
  const exited = observation({ process: { state: "exited", exit } });

  assertEquals(overflow.limit, "records");
  assertEquals(recorder.appendClosing(input("stop"), diagnostic, exited, finished), undefined);
  assertEquals(parseTranscript(recorder.serialize()).length, 9_999);
});

Deno.test("a run that has used up its bytes can still record its failure", () => {
  const recorder = negotiated();
  const note = (length) => ({
    kind: "diagnostic",
    payload: { ...diagnostic.payload, message: "a".repeat(length) },
  });
  let overflow;
  for (const length of [1_000_000, 10_000, 0]) {
    do overflow = recorder.append(note(length)); while (!overflow);
  }

  assertEquals(overflow.limit, "file-bytes");
  assertEquals(recorder.appendClosing(observation(), failed), undefined);
  assert(recorder.serialize().length <= overflow.maximum);
});
