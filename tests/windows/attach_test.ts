// Which session a terminal gets, and who loses it.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { dirname } from "@std/path";
import { quoteCommand } from "../../src/support/quote.ts";
import { assertAnswers, DURE, Sandbox, SHELL, windowsTest } from "../support/dure.ts";

const WIDE = { size: { columns: 160, rows: 40 } };

/** Types `dure ARGS…` into a session's shell, and waits for `text`. */
function dureInside(session, args, text) {
  return session.send(quoteCommand([...DURE, ...args]), { keys: ["Enter"], until: { text } });
}

windowsTest("resume takes a session from its terminal, and detach gives it up", async () => {
  await using sandbox = new Sandbox();
  const first = sandbox.dureOnTerminal(["run", ...SHELL]);
  await first.waitFor(">");

  const second = sandbox.dureOnTerminal(["resume", "--id", "1"], WIDE);
  assertEquals(await first.exit(), 1);
  assertStringIncludes(first.screen.text(), "taken over by another terminal");
  await second.waitFor(">");
  second.write("set /a 6*7\r");
  await second.waitFor("\n42");
  const session = await sandbox.open(1);
  assertEquals((await session.frame()).size, WIDE.size);

  await session.rename("renamed");
  await sandbox.output(["detach", "1"]);
  assertEquals(await second.exit(), 0);
  assertStringIncludes(second.screen.text(), "To go back: dure resume renamed");
  assertStringIncludes((await sandbox.dure(["detach"])).stderr, "was not attached");
  await assertAnswers(session);
});

windowsTest(
  "a session is never shown inside itself, and one started in it outlives it",
  async () => {
    await using sandbox = new Sandbox();
    const outer = await sandbox.start(["--size", "200x50", ...SHELL]);
    await outer.wait({ text: ">" });

    await dureInside(outer, ["resume", "1"], "this terminal is inside session 1");
    await dureInside(outer, ["run", "cmd", "/d", "/k", "prompt", "inner$g"], "inner>");
    const inner = await sandbox.open(2);
    await dureInside(inner, ["resume", "1"], "in a session that is shown inside session 1");
    await inner.send("echo [%DURE_SESSION%]", { keys: ["Enter"], until: { text: "[2]" } });

    await outer.kill();
    await assertAnswers(inner);
  },
);

windowsTest("resume takes this directory's session, and otherwise asks", async () => {
  await using sandbox = new Sandbox();
  const none = sandbox.dureOnTerminal(["resume"]);
  assertEquals(await none.exit(), 3);
  const cwd = dirname(sandbox.write("Project/file", ""));
  await sandbox.start(["--name", "one", "cmd", "/d", "/k", "prompt", "the-shell$g"], { cwd });

  const here = sandbox.dureOnTerminal(["resume"], { cwd: cwd.toUpperCase() });
  await here.waitFor("the-shell>");

  const answering = async (answer) => {
    const terminal = sandbox.dureOnTerminal(["resume"], WIDE);
    await terminal.waitFor("Enter chooses");
    assertStringIncludes(terminal.screen.text(), "Project");
    terminal.write(answer);
    return terminal;
  };
  assertEquals(await (await answering("\x03")).exit(), 1);
  await (await answering("ONE\r")).waitFor("the-shell>");
  const script = await sandbox.dure(["detach"]);
  assertEquals(script.code, 1);
  assertStringIncludes(script.stderr, "no terminal to ask on");
  assertStringIncludes(script.stderr, "as in: dure detach 1");
});
