import { assertEquals, assertFalse, assertStringIncludes, assertThrows } from "@std/assert";
import { clip } from "../../../../src/termverify/transcript/clip.ts";
import { serializeTranscript } from "../../../../src/termverify/transcript/codec.ts";
import {
  compareRecords,
  compareTranscripts,
  InvalidSideError,
} from "../../../../src/termverify/transcript/compare.ts";
import { formatVerdict } from "../../../../src/termverify/transcript/verdict_text.ts";
import { diagnostic, failed, finished, input, numbered } from "./samples.ts";
import { observation, opening, run, showing } from "./samples.ts";

const withState = (state) => run(observation({ state }));

Deno.test("runs that differ only in their run id are equivalent", () => {
  const [left, right] = ["a", "b"].map((id) => numbered([...opening(), finished], id));

  const verdict = compareTranscripts(serializeTranscript(left), serializeTranscript(right));

  assertEquals(formatVerdict(verdict), "Equivalent: 9 records on the left, 9 on the right\n");
});

Deno.test("an invalid side is an error that names it, not a verdict", () => {
  const [good, bad] = [serializeTranscript(run()), new Uint8Array([10])];

  assertEquals(assertThrows(() => compareTranscripts(bad, good), InvalidSideError).side, "left");
  assertEquals(assertThrows(() => compareTranscripts(good, bad), InvalidSideError).side, "right");
});

Deno.test("differences come in key order, and unequal types or lengths are one each", () => {
  const left = withState({ z: [1, 2], list: [1], type: {}, constructor: null });
  const right = withState({ z: [1, 3], list: [1, 1], type: [], "x-a": "" });

  assertEquals(compareRecords(left, right).divergences, [{
    seq: 8,
    leftKind: "observation",
    rightKind: "observation",
    differences: [
      { path: "payload.state.constructor", left: "null", right: null },
      { path: "payload.state.list", left: "[1]", right: "[1,1]" },
      { path: "payload.state.type", left: "{}", right: "[]" },
      { path: "payload.state.x-a", left: null, right: '""' },
      { path: "payload.state.z[1]", left: "2", right: "3" },
    ],
  }]);
});

Deno.test("a record that one side lacks has a null kind there", () => {
  assertEquals(compareRecords(run(), run(observation())).divergences.at(-1), {
    seq: 9,
    leftKind: null,
    rightKind: "run.finished",
    differences: [],
  });
});

Deno.test("comparing frames passes over raw output, padding, diagnostics and messages", () => {
  const output = (chunk) => ({ events: [{ type: "terminal.output", data: { chunk } }] });
  const reworded = { ...failed, payload: { error: { code: "broke", message: "Other words" } } };
  const left = numbered([...opening(), diagnostic, showing(["hi  "], output("hi")), failed]);
  const right = numbered([...opening(), showing(["hi"], output("\x1b[Hhi")), reworded]);

  assertFalse(compareRecords(left, right).equivalent);
  assertEquals(compareRecords(left, right, { frames: true }).divergences, []);
});

Deno.test("comparing frames sees a change of screen, cursor, input or exit", () => {
  const build = () => run(showing(["a"]), input("text", { text: "a" }), showing(["a"]));
  const right = build();
  right[8].payload.frame.lines[0] = "b";
  right[9].payload.text = "b";
  right[10].payload.ui.cursor.column = 1;
  right[11].payload.exit.value = 1;

  const { divergences } = compareRecords(build(), right, { frames: true });

  assertEquals(divergences.map(({ differences: [{ path }] }) => path), [
    "payload.frame.lines[0]",
    "payload.text",
    "payload.ui.cursor.column",
    "payload.exit.value",
  ]);
});

Deno.test("by frames, a stop is the same on every platform, but not the same as a crash", () => {
  const endedBy = (last, exit) =>
    numbered([
      ...opening(),
      observation(),
      last,
      observation({ process: { state: "exited", exit } }),
      { ...finished, payload: { exit } },
    ]);
  const same = (last, exit, frames = true) =>
    compareRecords(endedBy(last, { kind: "code", value: 15 }), endedBy(last, exit), { frames })
      .equivalent;
  const killed = { kind: "signal", value: "SIGKILL" };

  assertEquals(same(input("stop"), killed), true);
  assertFalse(same(input("stop"), killed, false));
  assertFalse(same(input("stop"), { kind: "signal", value: "SIGSEGV" }));
  assertFalse(same(input("text", { text: "q" }), killed));
});

Deno.test("the report shows the first differences and counts the rest", () => {
  const verdict = compareRecords(run(showing(["a", "b", "c"])), run(showing(["A", "B", "C"])));

  assertEquals(formatVerdict(verdict, { most: 1 }).split("\n"), [
    "1 record differs: 10 records on the left, 10 on the right",
    "",
    "seq 8: observation",
    "  payload.frame.lines[0]",
    '    left   "a"',
    '    right  "A"',
    "",
    "and 2 more",
    "",
  ]);
});

Deno.test("the report cuts long values, yet shows a difference that lies past the cut", () => {
  const [left, right] = ["left", "RIGHT"].map((word) => withState(".".repeat(200) + word));

  const text = formatVerdict(compareRecords(left, right));

  assertStringIncludes(text, `left   "${".".repeat(119)}... (+86 bytes)\n`);
  assertStringIncludes(text, `right  ${".".repeat(19)}RIGHT"\n`);
});

Deno.test("the report holds nothing that a terminal would obey", () => {
  const text = formatVerdict(compareRecords(withState({ "\x1b[2J": "\x9b" }), withState({})));

  assertStringIncludes(text, 'payload.state.\\u001b[2J\n    left   "\\u009b"');
});

Deno.test("clip() counts bytes and keeps characters whole", () => {
  assertEquals(clip("aé", 3), "aé");
  assertEquals(clip("a😀b", 4), "a... (+5 bytes)");
});
