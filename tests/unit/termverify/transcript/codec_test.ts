import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import {
  parseTranscript,
  serializeTranscript,
} from "../../../../src/termverify/transcript/codec.ts";
import { InvalidTranscriptError } from "../../../../src/termverify/transcript/limits.ts";
import { canonical } from "../../../../src/termverify/transcript/line.ts";
import { fullRun, numbered, observation, opening, refusedRun, run } from "./samples.ts";
import { diagnostic, entry, exit, failed, finished, input } from "./samples.ts";

const SEEDED = { seed: 8785, numRuns: 200 };
const encode = (text) => new TextEncoder().encode(text);
const textOf = (records) => records.map((record) => canonical(record) + "\n").join("");

function assertRefusal(work, line, rule) {
  const error = assertThrows(work, InvalidTranscriptError);
  assertStringIncludes(error.rule, rule);
  assertEquals(error.line, line, error.message);
}

/** The writer and the reader must agree on every rule. */
function assertBothRefuse(records, line, rule) {
  assertRefusal(() => serializeTranscript(records), line, rule);
  assertRefusal(() => parseTranscript(encode(textOf(records))), line, rule);
}

Deno.test("a transcript of any outcome reads back as it was written", () => {
  const failedEarly = numbered([...opening().slice(0, 3), failed]);
  const cutShort = numbered([...opening(), observation(), input("stop"), diagnostic, failed]);
  for (const records of [fullRun(), refusedRun(), run(), failedEarly, cutShort]) {
    assertEquals(parseTranscript(serializeTranscript(records)), records);
  }
});

Deno.test("keys are sorted by UTF-16 unit, even those that look like integers", () => {
  const state = { "10": 1e21, "9": 0.000001, "\uFFFF": -0, "😀": "\x1b\x7f", a: undefined };

  const text = new TextDecoder().decode(serializeTranscript(run(observation({ state }))));

  assertStringIncludes(text, '"state":{"10":1e+21,"9":0.000001,"😀":"\\u001b\x7f","\uFFFF":0}');
});

Deno.test("any JSON value survives writing, reading and writing again, byte for byte", async () => {
  const portable = (value) => !/\d{16}/.test(JSON.stringify(value).replace(/\.\d+/g, ""));
  const values = fc.jsonValue({ stringUnit: "binary", maxDepth: 4 }).filter(portable);
  await fc.assert(
    fc.property(values, (state) => {
      const records = run(observation());
      records[8].payload.state = state;
      const bytes = serializeTranscript(records);
      const read = parseTranscript(bytes);
      assertEquals(read[8].payload.state, JSON.parse(JSON.stringify(state)));
      assertEquals(serializeTranscript(read), bytes);
    }),
    SEEDED,
  );
});

Deno.test("damaged bytes are either refused by line or are exactly what the writer gives", async () => {
  const whole = serializeTranscript(fullRun());
  const damage = fc.tuple(fc.nat(whole.length - 1), fc.nat(2), fc.uint8Array({ maxLength: 2 }));
  await fc.assert(
    fc.property(damage, ([at, dropped, added]) => {
      const bytes = new Uint8Array([...whole.slice(0, at), ...added, ...whole.slice(at + dropped)]);
      let read;
      try {
        read = parseTranscript(bytes);
      } catch (error) {
        return assert(error instanceof InvalidTranscriptError && error.line >= 1, error);
      }
      assertEquals(serializeTranscript(read), bytes);
    }),
    SEEDED,
  );
});

Deno.test("the reader refuses every spelling but the canonical one", () => {
  const text = textOf(run(observation({ state: 1 })));
  const state = (json) => text.replace('"state":1', `"state":${json}`);
  for (
    const [changed, line, rule] of [
      ["", 1, "empty"],
      ["\uFEFF" + text, 1, "byte order mark"],
      [text.replaceAll("\n", "\r\n"), 1, "not CRLF"],
      [text.trimEnd(), 10, "end in a line feed"],
      [text + "\n", 11, "blank line"],
      [text.replace(":", ": "), 1, "at column 7"],
      ["[]\n", 1, "must be an object"],
      [state("nul"), 9, "one JSON object"],
      [state("1.0"), 9, "canonical"],
      [state('"\\u0041"'), 9, "canonical"],
      [state('{"b":1,"a":1}'), 9, "canonical"],
      [state('{"a":1,"a":1}'), 9, "canonical"],
      [state('"\\ud800"'), 9, "lone surrogate"],
      [state("9007199254740992"), 9, "below 2^53"],
      [state("1e999"), 9, "finite"],
    ]
  ) assertRefusal(() => parseTranscript(encode(changed)), line, rule);
  assertRefusal(() => parseTranscript(new Uint8Array([0x22, 0xff, 0x22, 0x0a])), 1, "UTF-8");
});

Deno.test("the writer refuses values that JSON would alter", () => {
  const circle = [];
  circle.push(circle);
  for (
    const [state, rule] of [
      [NaN, "finite"],
      [-(2 ** 53), "below 2^53"],
      [{ "\ud800": 1 }, "lone surrogate"],
      [new Date(0), "plain JSON"],
      [[undefined], "plain JSON"],
      [1n, "plain JSON"],
      [circle, "64 levels"],
    ]
  ) assertRefusal(() => serializeTranscript(run(observation({ state }))), 9, rule);
});

Deno.test("a malformed member is refused by its path", () => {
  for (
    const [line, path, value, rule] of [
      [1, "protocol", "termverify.transcript/v2", "protocol must be"],
      [2, "run_id", "other", "same as on line 1"],
      [2, "id", "record-0000", "id must be unique"],
      [2, "id", "A", "id must be made of"],
      [2, "seq", 2, "seq must be 1"],
      [2, "kind", "constructor", "kind must be"],
      [2, "extra", 1, 'a record must not have a member "extra"'],
      [1, "payload.config.seed", "07", "payload.config.seed must be"],
      [1, "payload.config.seed", "18446744073709551616", "payload.config.seed must be"],
      [1, "payload.config.locale", "en_US", "payload.config.locale must be"],
      [1, "payload.config.clock", undefined, "payload.config.clock is missing"],
      [1, "payload.config.terminal.capabilities", ["a", "a"], "sorted"],
      [1, "payload.config.terminal.capabilities", ["😀", "\uFFFF"], "sorted"],
      [1, "payload.config.network.allowed.0.port", 65536, "allowed[0].port must be"],
      [1, "payload.subject.fixture.id", "Demo", "payload.subject.fixture.id must be"],
      [2, "payload.constraint", "clock", 'constraint must be "seed"'],
      [2, "payload.tier", "os", "delivery must be present exactly"],
      [3, "payload.tier", "delivered", "delivery must be present exactly"],
      [5, "payload.effective", "Europe/Paris", 'effective must be "UTC"'],
      [6, "payload.effective.x-secret", 2, "must equal config.terminal"],
      [7, "payload.delivery.cwd", undefined, "cwd must be present exactly"],
      [7, "payload.delivery.env", { "A=": "1" }, "payload.delivery.env must be"],
      [7, "payload.delivery.env", {}, "payload.delivery.env must be"],
      [9, "payload.at_ms", 1, "at_ms must be 0"],
      [10, "payload.ui.focus", "nowhere", "payload.ui.focus must be"],
      [10, "payload.ui.regions.1.id", "secret-1", "an id of their own"],
      [10, "payload.frame.rows", 3, "one item for each row"],
      [10, "payload.frame.lines.1", 0, "payload.frame.lines[1] must be a string"],
      [15, "payload.keys", ["s"], "payload.keys must be a chord"],
      [17, "payload.rows", 1.5, "payload.rows must be an integer"],
      [19, "payload.delta", 1, 'must not have a member "delta"'],
      [21, "payload.delta", 0, "other than 0"],
      [23, "payload.delta_ms", 4, "at_ms must be 4"],
      [27, "payload.exit.value", "other", "the exit that the last observation saw"],
    ]
  ) {
    const records = fullRun();
    const keys = path.split(".");
    const last = keys.pop();
    keys.reduce((parent, key) => parent[key], records[line - 1])[last] = value;
    assertBothRefuse(records, line, rule);
  }
});

Deno.test("a record out of order is refused, naming what could come there", () => {
  const text = input("text", { text: "a" });
  const exited = observation({ process: { state: "exited", exit } });
  const [, refusal, unsupported] = refusedRun().map(({ kind, payload }) => entry(kind, payload));
  const [started] = opening();
  for (
    const [records, line, rule] of [
      [numbered([finished]), 1, "first record must be run.started"],
      [numbered([started, finished]), 2, "expected capability.result or run.failed"],
      [numbered([started, unsupported]), 2, "expected capability.result or run.failed"],
      [numbered([started, refusal, failed]), 3, "expected run.unsupported"],
      [numbered([...opening(), observation()]), 9, "last record must be"],
      [run(finished), 10, "expected the end"],
      [run(refusal), 9, "not capability.result"],
      [run(text), 9, "not input.text"],
      [run(observation(), observation()), 10, "expected an input"],
      [run(observation(), diagnostic), 10, "expected an input"],
      [run(observation(), text, text), 11, "not input.text"],
      [run(observation(), input("stop"), observation(), text), 12, "exited or been stopped"],
      [run(exited, text), 10, "exited or been stopped"],
    ]
  ) assertBothRefuse(records, line, rule);
});

Deno.test("a delivery with no channel is read as spawn-env, and never written", () => {
  const records = fullRun();
  delete records[6].payload.delivery.channel;

  assertEquals(parseTranscript(encode(textOf(records))), fullRun());
  assertRefusal(() => serializeTranscript(records), 7, "payload.delivery.channel must be");
});
