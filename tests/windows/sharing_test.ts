// Several terminals and several sessions: who needs the user, sharing and switching.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { quoteCommand } from "../../src/support/quote.ts";
import { DURE, fixtureApp, Sandbox, SHELL, windowsTest } from "../support/dure.ts";

const WIDE = { size: { columns: 160, rows: 40 } };
const NARROW = { size: { columns: 60, rows: 12 } };
const shell = (name) => ["--name", name, "cmd", "/d", "/k", "prompt", `${name}$g`];

windowsTest("the terminal that typed last has the size, and the other shows it all", async () => {
  await using sandbox = new Sandbox();
  const wide = sandbox.dureOnTerminal(["run", ...SHELL], WIDE);
  await wide.waitFor(">");
  const narrow = sandbox.dureOnTerminal(["resume", "1", "--share"], NARROW);
  await narrow.waitFor(">");
  const session = await sandbox.open(1);
  assertEquals((await session.frame()).size, WIDE.size);

  for (const [typist, { size }, factor] of [[narrow, NARROW, 111], [wide, WIDE, 222]]) {
    typist.write(`set /a ${factor}*1001\r`);
    for (const terminal of [wide, narrow]) await terminal.waitFor(`${factor}${factor}`);
    assertEquals((await session.frame()).size, size);
  }
  wide.write("exit 5\r");
  assertEquals([await wide.exit(), await narrow.exit()], [5, 5]);
});

windowsTest("the command and the key move a terminal from session to session", async () => {
  await using sandbox = new Sandbox();
  sandbox.write("store/config.jsonc", '{ "switchKey": "ctrl+]" }');
  await sandbox.start(shell("two"));
  const terminal = sandbox.dureOnTerminal(["run", ...shell("one")], WIDE);
  await terminal.waitFor("one>");
  terminal.write(`${quoteCommand([...DURE, "switch", "two"])}\r`);
  await terminal.waitFor("two>");

  terminal.write("\x1d");
  await terminal.waitFor("Switch to:");
  terminal.write("one\r");
  await terminal.waitFor("one>");
  terminal.write("exit 6\r");
  assertEquals(await terminal.exit(), 6);
  assertEquals((await sandbox.records()).map(({ name }) => name), ["two"]);
});

windowsTest("an agent is followed from task to question to result", async () => {
  await using sandbox = new Sandbox();
  // The bundled host, since an old one answers DA1 itself, ahead of any other reply.
  const agent = ["--console-host", "bundled", "--", ...fixtureApp("agent.mjs")];
  await sandbox.dureOnTerminal(["run", ...agent]).waitFor("reporting");
  const until = ["--enter", "--until-activity", "blocked,done", "--json"];
  const send = async (text) => JSON.parse(await sandbox.output(["send", "1", text, ...until]));

  assertEquals((await send("delete it when done")).condition, { activity: "blocked" });
  const [{ activity, notice }] = JSON.parse(await sandbox.output(["list", "--json"]));
  assertEquals([activity, notice], ["blocked", "Permission needed"]);
  const { condition, screen } = await send("y");
  assertEquals(condition, { activity: "done" });
  assertStringIncludes(screen, "Finished.");
});

windowsTest("the foreground of a shell is the program that it runs", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);
  const command = quoteCommand(fixtureApp("agent.mjs"));
  await session.send(command, { keys: ["Enter"], until: { text: "reporting" } });
  const [{ foreground }] = JSON.parse(await sandbox.output(["list", "--json"]));
  assertEquals(foreground, "deno");
});
