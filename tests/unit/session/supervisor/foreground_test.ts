import { assertEquals } from "@std/assert";
import { programRunBy } from "../../../../src/session/supervisor/foreground.ts";

const SHELL = { pid: 1, createdAt: 10n };

/** Each process is its pid, its parent's, its time of creation and its name. */
function foregroundOf(...processes) {
  const table = processes.map(([pid, parentPid, time, name]) => ({
    ...{ pid, parentPid, name },
    createdAt: BigInt(time),
  }));
  return programRunBy(SHELL, table);
}

Deno.test("a shell's foreground is its newest child, through other shells", () => {
  const started = [[2, 1, 11, "server.exe"], [3, 1, 12, "CMD.EXE"]];
  assertEquals(foregroundOf(...started), "CMD");
  assertEquals(foregroundOf(...started, [4, 3, 13, "node.exe"], [5, 4, 14, "git.exe"]), "node");
});

Deno.test("neither a console host nor the child of an earlier holder of the pid counts", () => {
  assertEquals(foregroundOf([2, 1, 9, "old.exe"], [3, 1, 11, "conhost.exe"]), undefined);
});
