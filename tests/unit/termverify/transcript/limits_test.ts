import { assertEquals, assertThrows } from "@std/assert";
import {
  parseTranscript,
  serializeTranscript,
} from "../../../../src/termverify/transcript/codec.ts";
import { LIMITS, TranscriptLimitError } from "../../../../src/termverify/transcript/limits.ts";
import { canonical, decodeLine, encodeLine } from "../../../../src/termverify/transcript/line.ts";
import { diagnostic, observation, run } from "./samples.ts";

const MIB = 1024 * 1024;
const encode = (text) => new TextEncoder().encode(text);
const limitOf = (work) => assertThrows(work, TranscriptLimitError).limit;

/** For each limit on a line, a value that is at it, or `over` past it. */
const AT_THE_LIMIT = {
  "depth": (over) => JSON.parse("[".repeat(64 + over) + "]".repeat(64 + over)),
  "items": (over) => Array(16_384 + over).fill(0),
  "values": (over) => [...Array(9).fill(Array(11_110).fill(0)), ...Array(over).fill(0)],
  "string-bytes": (over) => ["é".repeat(MIB / 2) + "a".repeat(over)],
  "record-string-bytes": (over) => ({ ["é".repeat(MIB / 2)]: ["a".repeat(MIB), "a".repeat(over)] }),
  "line-bytes": (over) => ["\x1b".repeat((4 * MIB - 4) / 6) + "a".repeat(over)],
};

for (const [limit, build] of Object.entries(AT_THE_LIMIT)) {
  Deno.test(`a line may reach the ${limit} limit but not pass it`, () => {
    assertEquals(canonical(decodeLine(encodeLine(build(0), 1), 1)), canonical(build(0)));
    assertEquals(limitOf(() => encodeLine(build(1), 1)), limit);
    assertEquals(limitOf(() => decodeLine(encode(canonical(build(1))), 1)), limit);
  });
}

Deno.test("a line of nothing but brackets is refused without exhausting the stack", () => {
  const line = encode("[".repeat(200_000) + "]".repeat(200_000));

  assertEquals(limitOf(() => decodeLine(line, 1)), "depth");
});

Deno.test("a transcript may have 10,000 records but no more", () => {
  const records = run(...Array(LIMITS.records - 9).fill(diagnostic));

  assertEquals(parseTranscript(serializeTranscript(records)).length, 10_000);
  assertEquals(limitOf(() => serializeTranscript([...records, records[0]])), "records");
  assertEquals(limitOf(() => parseTranscript(encode("x\n".repeat(10_001)))), "records");
});

Deno.test("a transcript may have 32 MiB but no more", () => {
  const note = (length) => ({
    kind: "diagnostic",
    payload: { ...diagnostic.payload, message: "a".repeat(length) },
  });
  const spare = LIMITS["file-bytes"] -
    serializeTranscript(run(...Array(32).fill(note(0)), observation())).length;
  const filled = (over) =>
    run(...Array(31).fill(note(MIB)), note(spare - 31 * MIB + over), observation());

  assertEquals(parseTranscript(serializeTranscript(filled(0))).length, 42);
  assertEquals(limitOf(() => serializeTranscript(filled(1))), "file-bytes");
  assertEquals(limitOf(() => parseTranscript(new Uint8Array(32 * MIB + 1))), "file-bytes");
});
