import { assertEquals } from "@std/assert";
import { closest } from "../../../src/support/suggest.ts";

const COMMANDS = ["run", "resume", "list", "kill", "watch", "wait", "completions"];

Deno.test("closest() finds the word behind a slip, a swap or a beginning", () => {
  const cases = { lsit: "list", resme: "resume", KILL: "kill", wach: "watch", comp: "completions" };
  for (const [word, meant] of Object.entries(cases)) assertEquals(closest(word, COMMANDS), meant);
});

Deno.test("closest() prefers the nearer candidate, then the earlier", () => {
  assertEquals(closest("timeuot", ["timeouts", "timeout"]), "timeout");
  assertEquals(closest("wat", ["wait", "what"]), "wait");
});

Deno.test("closest() offers nothing for an unrelated word", () => {
  for (const word of ["", "x", "attach", "z".repeat(1_000_000)]) {
    assertEquals(closest(word, [...COMMANDS, "y"]), undefined);
  }
});
