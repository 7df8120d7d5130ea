import { assertEquals, assertFalse, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { commandNamed } from "../../../cli/commands.ts";
import { Invocation } from "../../../cli/invocation.ts";
import { splitCommand, startOptionsOf } from "../../../cli/start_flags.ts";
import { UsageError } from "../../../src/support/errors.ts";
import { quoteCommand } from "../../../src/support/quote.ts";

const optionsOf = (...args) =>
  startOptionsOf(new Invocation(commandNamed("run"), [...args, "app"]));

Deno.test("--env splits at the first =, and an error does not repeat its text", () => {
  assertEquals(optionsOf("--env", "A=b=c", "-e", "B=", "--env=A=d=e").env, { A: "d=e", B: "" });
  for (const text of ["hunter2", "=hunter2"]) {
    const { message } = assertThrows(() => optionsOf("--env", text), UsageError, "NAME=VALUE");
    assertFalse(message.includes("hunter2"));
  }
});

Deno.test("--restart-with is split as Windows programs split their command lines", () => {
  const split = (line) => optionsOf("--restart-with", line).restartWith;
  assertEquals(split(String.raw` "C:\a b\x.exe"  --in=C:\d\ ""`), [
    "C:\\a b\\x.exe",
    "--in=C:\\d\\",
    "",
  ]);
  assertEquals(split(String.raw`x "a""b" c\"d "e\\"`), ["x", 'a"b', 'c"d', "e\\"]);
  assertThrows(() => split('x "a'), UsageError, "not closed");
  assertThrows(() => split(" "), UsageError, "names no program");
});

Deno.test("splitting undoes quoting", async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a \t\n"\\') });
  await fc.assert(
    fc.property(fc.array(word), (words) => assertEquals(splitCommand(quoteCommand(words)), words)),
    { seed: 1, numRuns: 2000 },
  );
});
