// A restart record outlives the dure that wrote it, and often the upgrade that caused the reboot.

import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { infoOfInterrupted } from "../../../../src/session/client/session_info.ts";
import {
  formatRestartRecord,
  isDrivePath,
  parseRestartRecord,
} from "../../../../src/session/store/restart_record.ts";

const RECORD = {
  id: 3,
  name: "agent",
  address: "pipe",
  startedAt: 1_700_000_000_000,
  command: ["claude", "a b"],
  restartWith: ["claude", "-c"],
  shell: false,
  directory: "C:\\é",
  lastDirectory: "C:\\src",
  variables: ["TOKEN"],
  size: { columns: 80, rows: 24 },
  log: "C:\\a.log",
  scrollback: 5,
  lingerHours: 0.5,
  consoleHost: "system",
  detachKey: "f12",
  viaMcp: true,
  replaces: "1-2",
};
const TEXT = '{"version":1,"id":3,"name":"agent","pipe_name":"pipe",' +
  '"started_at_unix_ms":1700000000000,"command":["claude","a b"],"restart_with":["claude","-c"],' +
  String.raw`"shell":false,"launch_directory":"C:\\é","last_directory":"C:\\src",` +
  String.raw`"variable_names":["TOKEN"],"size":{"columns":80,"rows":24},"log":"C:\\a.log",` +
  '"scrollback":5,"linger_hours":0.5,"console_host":"system","detach_key":"f12","via_mcp":true,' +
  '"replaces":"1-2"}\n';

Deno.test("a restart record is written and read as these very bytes", () => {
  assertEquals(formatRestartRecord(RECORD), TEXT);
  assertEquals(parseRestartRecord(TEXT), RECORD);
});

Deno.test("new fields are ignored, and a new version is not read at all", () => {
  assertEquals(parseRestartRecord(TEXT.replace("{", '{"environment":{"PATH":"."},')), RECORD);
  assertEquals(parseRestartRecord('{"version":2}'), "newer");
  assertEquals(parseRestartRecord(TEXT.replace('"version":1,', "")), "damaged");
});

function assertUsable(text) {
  const record = parseRestartRecord(text);
  if (typeof record === "string") return;
  assertEquals(parseRestartRecord(formatRestartRecord(record)), record);
  assert(record.id >= 1 && record.command[0] && (record.restartWith ?? record.command)[0]);
  infoOfInterrupted({ ...record, interruptedAt: 0 }).startedAt.toISOString();
}

Deno.test("damaged text is either refused, or a record that can be listed and written back", async () => {
  const damage = fc.oneof(fc.string(), fc.json(), fc.constantFrom("e999", ".5", "-", "9999", ""));
  await fc.assert(
    fc.property(
      fc.nat(TEXT.length),
      fc.nat(20),
      damage,
      (at, length, insert) => assertUsable(TEXT.slice(0, at) + insert + TEXT.slice(at + length)),
    ),
    { seed: 1, numRuns: 5000 },
  );
});

Deno.test("so is a record with any value in any field", async () => {
  const stored = JSON.parse(TEXT);
  await fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(stored), "__proto__"),
      fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
      (field, value) => assertUsable(JSON.stringify({ ...stored, [field]: value })),
    ),
    { seed: 1, numRuns: 5000, examples: [["command", []], ["restart_with", [""]], ["id", 0]] },
  );
});

Deno.test("only a path on a drive is a directory that an app can name", () => {
  const local = ["C:\\", "c:/src/é 漢 😀", `D:\\${"a".repeat(255)}`];
  const others = [
    ...["\\\\host\\share", "//host/share", "\\\\?\\UNC\\h\\s", "\\??\\UNC\\h\\s", "\\\\.\\pipe\\x"],
    ...["/home", "C:", "C:src", "..", "C:\\a:b", "C:\\a\nb", `D:\\${"a".repeat(256)}`],
  ];
  assertEquals([...local, ...others].filter(isDrivePath), local);
});
