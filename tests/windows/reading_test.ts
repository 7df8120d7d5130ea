import { assertEquals, assertStringIncludes, fail } from "@std/assert";
import { events } from "../../mod.ts";
import {
  assertFailure,
  DEADLINE_MS,
  fixtureApp,
  inTime,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";

windowsTest("read, follow and events see a shell's whole life, across a resize", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(["--name", "work", "--size", "40x5", ...SHELL]);
  await session.wait({ text: ">" });
  const stream = session.events();
  await stream.next();
  const read = async (...flags) =>
    JSON.parse(await sandbox.output(["read", "work", "--json", ...flags]));
  const { cursor } = await read();
  const followed = sandbox.output(["read", "work", "-f", "--since", String(cursor)]);

  const run = (command, until) => session.send(command, { keys: ["Enter"], until });
  await run("for /l %i in (1,1,30) do @echo é%i", /é30\s+>/);
  await sandbox.output(["resize", "work", "60x8"]);
  assertEquals((await session.frame()).size, { columns: 60, rows: 8 });
  await run("title hello& echo é31", /^é31\s+>/);
  assertFailure(await sandbox.dure(["read", "work", "--since", "999"]), 2, "not reached");
  const { text, dropped } = await read("--since", String(cursor));
  await session.send("exit 5", { keys: ["Enter"] });

  const expected = Array.from({ length: 31 }, (_, i) => `é${i + 1}`);
  assertEquals([text.match(/^é.*/gm), dropped], [expected, 0]);
  assertEquals((await followed).match(/^é.*/gm), expected);
  await session.wait({ exit: true });
  const heard = await inTime("the last event", Array.fromAsync(stream));
  assertStringIncludes(heard.map(({ title }) => title).join(), "hello");
  const ending = heard.filter(({ type }) => type !== "title");
  assertEquals(ending.map(({ exitCode, abrupt }) => exitCode ?? abrupt), [5, false]);
});

windowsTest(
  "send clicks on a text and on a cell, and refuses a text that shows twice",
  async () => {
    await using sandbox = new Sandbox();
    await sandbox.start(["--name", "app", "--size", "80x24", ...fixtureApp("editor.mjs")]);
    const send = (...flags) => ["send", "app", ...flags, "--timeout", "60"];

    await sandbox.output(send("--click", "[Save]", "--until", "click 0 2,1"));
    await sandbox.output(send("--click", "40,5", "--until", "click 0 40,5"));
    await sandbox.output(send("--scroll", "-3", "--until", "wheel -3"));
    assertFailure(await sandbox.dure(send("--click", "Copy")), 1, "1: column 16, row 1");
    assertFailure(await sandbox.dure(send("--scroll", "up")), 2, "a negative number for up");
  },
);

windowsTest("the events of all sessions take in one that starts later", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(SHELL);
  const stream = events({ home: sandbox.home, signal: AbortSignal.timeout(DEADLINE_MS) });
  for await (const { type, name } of stream) {
    if (type === "found") await sandbox.start(["--name", "later", ...SHELL]);
    if (name === "later") return assertEquals(type, "started");
  }
  fail("The stream ended");
});
