// Waits and input on a real console host, whose echo, repainting and input modes they are about.

import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import {
  assertFailure,
  DEADLINE_MS,
  DENO_RUN,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { track } from "../support/memory_sessions.ts";
import { inputFixture } from "../support/puppet.ts";

const timeoutMs = DEADLINE_MS;

/** Starts a Deno program that is given as text. */
function startProgram(sandbox, source, flags = []) {
  return sandbox.start([...flags, "--", ...DENO_RUN, sandbox.write("app.js", source)]);
}

const PRINT = "const print = (text) => Deno.stdout.writeSync(new TextEncoder().encode(text));";

windowsTest("a wait outlasts a wrapped echo, an earlier run and a resize", async () => {
  await using sandbox = new Sandbox();
  const size = { columns: 17, rows: 12 };
  const terminal = sandbox.dureOnTerminal(["run", "--", ...inputFixture("shell.ts")], { size });
  await terminal.waitFor("sh>");
  const session = await sandbox.open(1);

  for (const columns of [16, 30, 17, 17]) {
    await session.send("work; say DONE", { keys: ["Enter"], until: { text: "busy" }, timeoutMs });
    const work = session.wait({ text: "DONE" }, { new: true, timeoutMs });
    const done = track(work);
    await session.peek();
    terminal.resize({ ...size, columns });
    while ((await session.frame()).size.columns !== columns);
    await session.send("", { keys: ["g", "o"], until: { text: "go" }, timeoutMs });
    assertFalse(done.isDone, await session.peek());

    await session.send("", { keys: ["Enter"], until: { regex: "^sh> $" }, timeoutMs });
    await work;
  }
});

windowsTest("wrapped text is found although it scrolls past the history limit", async () => {
  await using sandbox = new Sandbox();
  const flags = ["--size", "20x6", "--scrollback", "10"];
  const session = await sandbox.start([...flags, "--", ...inputFixture("shell.ts")]);
  await session.wait({ text: "sh>" }, { timeoutMs });
  const text = "a line that is longer than two rows of this screen";

  const command = `work; flood; say ${text}; flood; work`;
  await session.send(command, { keys: ["Enter"], until: { text: "busy" }, timeoutMs });
  await session.send("", { keys: ["Enter"], until: { text }, timeoutMs });

  assertStringIncludes(
    (await session.wait({ text: "busy" }, { timeoutMs })).screen,
    "filler\nbusy",
  );
});

windowsTest("an app that only moves its cursor is idle", async () => {
  await using sandbox = new Sandbox();
  const blink = 'print("ready"); setInterval(() => print("\\x1b[?25l\\x1b[1;3H\\x1b[?25h"), 50);';
  const session = await startProgram(sandbox, PRINT + blink);
  await session.wait({ text: "ready" }, { timeoutMs });

  assertEquals((await session.wait({ idleMs: 500 }, { timeoutMs })).screen, "ready");
});

windowsTest("Ctrl+C interrupts in line mode, and is the protocol's key in raw mode", async () => {
  await using sandbox = new Sandbox();
  const cooked = await startProgram(
    sandbox,
    `${PRINT} print("\\x1b[>1uready"); setInterval(() => {}, 1e6);`,
  );
  await cooked.wait({ text: "ready" }, { timeoutMs });
  const { exitCode } = await cooked.send("", {
    keys: ["ctrl+c"],
    until: { exit: true },
    timeoutMs,
  });
  assertEquals(exitCode, 0xc000013a);

  const raw = await sandbox.start(["--", ...inputFixture("key_log.ts", "vt", "\\e[>1u")]);
  await raw.wait({ text: "ready" }, { timeoutMs });
  const { screen } = await raw.send("", { keys: ["ctrl+c", "."], until: { text: ";" }, timeoutMs });
  assertStringIncludes(screen, "[99;5u");
});

windowsTest("--json says how a wait ended, and the status stays the same", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(["--name", "idle", ...SHELL]);
  await sandbox.start(["--name", "work", ...SHELL]);
  const json = async (...args) => {
    const { code, stdout } = await sandbox.dure([...args, "--json"]);
    const { screen, ...fields } = JSON.parse(stdout);
    assertMatch(screen, />/);
    return [code, fields];
  };
  const fields = (outcome, condition = null, exitCode = null) => ({
    outcome,
    session: 2,
    condition,
    exitCode,
  });

  const sum = ["send", "work", "set /a 6*7", "--enter", "--until", "never", "--until", "42"];
  assertEquals(await json(...sum, "--settle", "50ms"), [0, fields("met", { text: "42" })]);
  assertEquals(await sandbox.output(["wait", "idle", "work", "--until", "42"]), "work\n");
  const stale = ["wait", "work", "--until", "42", "--new", "--timeout", "100ms"];
  assertEquals(await json(...stale), [4, fields("timeout")]);
  assertFailure(await sandbox.dure(stale), 4, 'waiting for the text "42"');

  const end = ["send", "work", "exit 7", "--enter", "--until", "never"];
  assertEquals(await json(...end), [1, fields("exited", null, 7)]);
  const collect = ["wait", "idle", "work", "--until", "never", "--until-exit"];
  assertEquals(await json(...collect), [7, fields("met", { exit: true }, 7)]);
  assert((await sandbox.records()).every(({ name }) => name === "idle"));
});
