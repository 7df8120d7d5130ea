import { assertEquals, assertStringIncludes } from "@std/assert";
import { Sandbox, windowsTest } from "../support/dure.ts";

windowsTest("a shell outlives its terminal, and carries on in another", async () => {
  await using sandbox = new Sandbox();
  const first = sandbox.dureOnTerminal(["run", "cmd"]);
  await first.waitFor(">");
  first.write("set /a kept=6*7\r");
  await first.waitFor("\n42");
  await first.close();

  const second = sandbox.dureOnTerminal(["resume"]);
  await second.waitFor("\n42");
  second.write("exit %kept%\r");

  assertEquals(await second.exit(), 42);
  assertStringIncludes(second.screen.text({ history: true }), "session 1");
  assertEquals((await sandbox.dure(["list", "--json"])).stdout, "[]\n");
});
