// Records outlive the dure that wrote them. A change to the text here breaks running sessions.

import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { formatRecord, parseRecord } from "../../../../src/session/store/record.ts";

const owner = { pid: 4120, createdAt: 133_800_000_000_000_001n };
const RECORD = {
  kind: "published",
  id: 3,
  name: "build",
  owner,
  app: { pid: 4124, createdAt: 133_800_000_000_000_003n },
  address: "\\\\.\\pipe\\dure-0f",
  directory: "\\\\?\\C:\\é",
  command: ["cmd", "a b"],
  startedAt: 1_700_000_000_000,
  attached: true,
  exitCode: 3_221_225_786,
  elevated: false,
  warnings: ["w"],
  protocolVersion: 100,
};
const SHARED_TEXT = String.raw`{"kind":"published","id":3,"supervisor_pid":4120,` +
  String.raw`"supervisor_creation_time":133800000000000001,"pipe_name":"\\\\.\\pipe\\dure-0f",` +
  String.raw`"launch_directory":"\\\\?\\C:\\é","command":["cmd","a b"],` +
  '"started_at_unix_ms":1700000000000,"attached":true';
const TEXT = `${SHARED_TEXT},"protocol_version":100,"name":"build",` +
  '"app":{"pid":4124,"creation_time":133800000000000003},"exit_code":3221225786,' +
  '"elevated":false,"warnings":["w"]}\n';

Deno.test("a record and a claim are written and read as these very bytes", () => {
  const claim = '{"kind":"reserved","owner":{"pid":4120,"creation_time":133800000000000001}}\n';
  for (const [value, text] of [[RECORD, TEXT], [{ kind: "reserved", owner }, claim]]) {
    assertEquals(formatRecord(value), text);
    assertEquals(parseRecord(text), value);
  }
});

Deno.test("a record of the Rust dure is read, with or without a protocol", () => {
  const absent = { name: undefined, app: undefined, exitCode: undefined, warnings: [] };
  for (const [rest, protocolVersion] of [[',"protocol_version":1}', 1], ["}", undefined]]) {
    assertEquals(parseRecord(SHARED_TEXT + rest), { ...RECORD, ...absent, protocolVersion });
  }
});

Deno.test("fields that a later dure adds are ignored, whatever they hold", () => {
  assertEquals(parseRecord(TEXT.replace("{", '{"new":[{}],"log_creation_time":1.5,')), RECORD);
});

Deno.test("a damaged record is either no record, or one that can be written back", async () => {
  const damage = fc.oneof(
    fc.string(),
    fc.json({ maxDepth: 1 }),
    fc.constantFrom("e999", ".5", "-"),
  );
  await fc.assert(
    fc.property(fc.nat(TEXT.length), fc.nat(20), damage, (at, length, insert) => {
      const record = parseRecord(TEXT.slice(0, at) + insert + TEXT.slice(at + length));
      if (!record) return;
      assertEquals(parseRecord(formatRecord(record)), record);
      assert(record.kind === "reserved" || new Date(record.startedAt).getTime() >= 0);
    }),
    { seed: 1, numRuns: 5000, examples: [[TEXT.indexOf("1700"), 0, "9999"]] },
  );
});
