// exec and waits for a prompt, with the test as the shell.

import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { ExecTimeoutError } from "../../../../src/session/client/exec.ts";
import { startSession } from "../../../../src/session/client/start.ts";
import { cmdCommands } from "../../../../src/session/shell/cmd_lines.ts";
import { MAX_WAITING_OUTPUT } from "../../../../src/session/shell/command_output.ts";
import { PATIENCE_MS } from "../../../../src/session/shell/patience.ts";
import { TimeoutError, UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

const PROMPT = { prompt: true };

async function startShell(program = "bash", { prompts = true } = {}) {
  const world = new World();
  const options = { shell: true, attach: false, scrollback: 0 };
  const { record, channel } = await world.finish(
    startSession(world.client().context, [program], options),
  );
  await channel.close();
  const app = world.apps.at(-1);
  const [, secret] = /dure=(\w+)/.exec(JSON.stringify(app.launch.variables));
  let count = 1;
  const mark = (text) => `\x1b]133;${text};dure=${secret};n=${count}\x07`;
  const prompt = () => `${mark("A")}$ ${mark("B")}`;
  const print = (text, ms) => world.print(app, text, ms);
  if (prompts) await print(prompt());
  const begin = (output = "") => `echo\r\n${mark("C")}${output}`;
  const end = (status = 0) => (count++, mark(`D;${status}`) + prompt());
  return { world, app, handle: world.open(record), record, mark, prompt, print, begin, end };
}

Deno.test("exec waits for a shell that is starting, and gives only the command's output", async () => {
  const { world, app, handle, print, prompt, begin, end } = await startShell("bash", {
    prompts: false,
  });
  const call = await world.attempt(handle.exec("make"), 5000);
  assertEquals(app.typed, "");
  await print(`welcome\r\n${prompt()}`);
  assertEquals(app.typed, "make\r");
  await print(begin("one\r\ntwo\r\n") + "\x1b]9;9;C:\\work\x07" + end(3));
  assertEquals(call.value, {
    outcome: "finished",
    exitCode: 3,
    output: "one\ntwo\n",
    cursor: 4,
    directory: "C:\\work",
  });
});

Deno.test("exec says so if a shell shows no prompt, and runs nothing after a timeout", async () => {
  const { world, app, handle, print, prompt } = await startShell("bash", { prompts: false });
  await print("Passphrase:");
  const late = await world.attempt(handle.exec("make", { timeoutMs: 100 }), 100);
  assertFailed(late, "before the shell could take the command", TimeoutError);
  assertFailed(await world.attempt(handle.exec("make"), PATIENCE_MS.prompt), '"Passphrase:"');
  await print(prompt());
  assertEquals(app.typed, "");
});

Deno.test("printed marks end no command, not even a replay of the session's own", async () => {
  const { world, handle, print, begin, end } = await startShell();
  const first = await world.attempt(handle.exec("true"));
  const log = begin() + end(0);
  await print(log);
  assertEquals(first.value.exitCode, 0);
  const [call, wait] = [
    await world.attempt(handle.exec("cat")),
    await world.attempt(handle.wait(PROMPT)),
  ];
  await print(begin("a\r\n") + log + "\x1b]133;D;0\x07\x1b]133;A\x07\x1b]133;B\x07\r\n", 5000);
  assertFalse(call.isDone || wait.isDone);
  await print(end(1));
  assertEquals([call.value.output, call.value.exitCode, wait.value.exitCode], [
    "a\necho\n$ \n",
    1,
    1,
  ]);
});

Deno.test("after a timeout the command runs on, and the cursor is the first line not given", async () => {
  const { world, app, handle, print, begin, end } = await startShell();
  const call = await world.attempt(handle.exec("ask", { timeoutMs: 500 }));
  await print(begin("one\r\nSure? "), 500);
  assertFailed(call, "runs on", ExecTimeoutError);
  assertEquals(call.error.output, "one\n");
  assertStringIncludes(call.error.screen, "Sure?");
  assertFailed(
    await world.attempt(handle.exec("next"), 5000),
    'still running "ask", and shows: "Sure?"',
  );
  assertEquals(app.typed, "ask\r");

  const answer = await world.attempt(handle.send("y\n", { until: PROMPT }), 2000);
  await print(`y\r\ntwo\r\n${end(7)}`, 100);
  assertEquals(answer.value.exitCode, 7);
  assertEquals((await world.finish(handle.wait(PROMPT))).exitCode, 7);
  const { text } = await world.finish(handle.read({ since: call.error.cursor }));
  assertEquals(text, "Sure? y\ntwo\n");
});

Deno.test("calls queue behind a caller that is waiting, and not behind one that has left", async () => {
  const { world, app, handle, print, begin, end } = await startShell();
  const leaving = new AbortController();
  const calls = [];
  for (const command of ["a", "b", "c"]) {
    const signal = command === "b" ? leaving.signal : undefined;
    calls.push(await world.attempt(handle.exec(command, { signal })));
  }
  await print(begin("A\r\n"), 600_000);
  assertEquals(app.typed, "a\r");
  await print(end());
  await print(begin());
  leaving.abort();
  await world.clock.advance(5000);
  assertEquals([calls[0].value.output, app.typed], ["A\n", "a\rb\r"]);
  assertFailed(calls[2], 'still running "b"');
});

Deno.test("exec types into no line that is half typed, or that has been entered", async () => {
  const { world, app, handle, print } = await startShell();
  await world.finish(handle.send("rm "));
  await print("rm ");
  assertFailed(await world.attempt(handle.exec("x"), 100), 'line is not empty: "$ rm"');
  await world.finish(handle.send("", { keys: ["Enter"] }), 1000);
  // The shell has not marked the command's start yet.
  const wait = await world.attempt(handle.wait(PROMPT));
  assertFailed(await world.attempt(handle.exec("x"), 5000), "is running a command");
  assertEquals([wait.isDone, app.typed], [false, "rm \r"]);
});

Deno.test("a prompt that is redrawn over a half-typed line does not make it empty", async () => {
  const { world, app, handle, print, prompt } = await startShell();
  await world.finish(handle.send("rm"));
  await print(`rm\r${prompt()}rm`);
  assertFailed(await world.attempt(handle.exec("x"), 100), "line is not empty");
  assertEquals(app.typed, "rm");
});

Deno.test("a prompt does not count while type-ahead waits to be read", async () => {
  const { world, app, handle, print, begin, end } = await startShell();
  let unread = 5;
  app.inputState = () => Promise.resolve({ isLineMode: false, unread });
  const sent = await world.attempt(handle.send("a\nslow\n", { until: PROMPT }));
  await print(begin() + end(0), 2000);
  unread = 0;
  await print(begin(), 2000);
  assertFalse(sent.isDone);
  await print(end(2), 100);
  assertEquals(sent.value.exitCode, 2);
});

Deno.test("a slow reader holds the command, and loses nothing", async () => {
  const { world, app, handle, print, begin, end } = await startShell();
  const stream = handle.execStream("flood");
  await world.clock.advance(0);
  const lines = Array.from(
    { length: 4 * MAX_WAITING_OUTPUT / 100 },
    (_, i) => `${i}`.padEnd(99, "."),
  );
  const flood = track((async () => {
    await app.print(begin());
    for (let at = 0; at < lines.length; at += 500) {
      await app.print(lines.slice(at, at + 500).map((line) => `${line}\r\n`).join(""));
    }
  })());
  await world.clock.advance(2000);
  assertFalse(flood.isDone);
  const read = await world.attempt(Array.fromAsync(stream), 2000);
  await print(end(5), 1000);
  assert(read.value.join("") === `${lines.join("\n")}\n`);
  assertEquals((await stream.result).exitCode, 5);
});

Deno.test("a stream gives lines while the command runs, and leaving it frees the queue", async () => {
  const { world, handle, print, begin } = await startShell();
  const chunks = handle.execStream("serve")[Symbol.asyncIterator]();
  const first = await world.attempt(chunks.next());
  await print(begin("listening\r\n"), 1000);
  assertEquals(first.value.value, "listening\n");
  await world.finish(chunks.return());
  assertFailed(await world.attempt(handle.exec("x"), 5000), 'still running "serve"');
});

Deno.test("a command that ends the shell gives its last output and the shell's status", async () => {
  const { world, app, handle, print, begin } = await startShell();
  const call = await world.attempt(handle.exec("exit 4"));
  await print(begin("bye\r\n"));
  app.exit(4);
  await world.clock.advance(100);
  assertEquals([call.value.outcome, call.value.exitCode, call.value.output], [
    "exited",
    4,
    "bye\n",
  ]);
  assertFailed(await world.attempt(handle.exec("x")), "has exited with status 4");
});

Deno.test("a shell that cannot report says why, to exec and to a wait", async () => {
  const { world, handle, print, mark } = await startShell("pwsh", { prompts: false });
  await print(mark("A;lacks=PSReadLine"));
  assertFailed(await world.attempt(handle.exec("x")), "lacks PSReadLine");
  assertFailed(await world.attempt(handle.wait(PROMPT)), "lacks PSReadLine");
});

Deno.test("in any other session, marks serve waits and exec names dure shell", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const wait = await world.attempt(handle.wait(PROMPT), 1000);
  assertFalse(wait.isDone);
  await world.print(app, "\x1b]633;C\x07\x1b]633;D;9\x07\x1b]633;A\x07> ", 100);
  assertEquals(wait.value.exitCode, 9);
  assertFailed(await world.attempt(handle.exec("x")), '"dure shell"');
});

Deno.test("a command that cannot be given is refused with nothing typed", async () => {
  const { world, app, handle } = await startShell("cmd");
  for (
    const [command, reason] of [
      [" \n", "blank"],
      ["echo \x1b[A", "control character"],
      ["x".repeat(70_000), "limit"],
      ["x".repeat(9000), "batch file"],
      ["if exist a (\necho b", "incomplete"],
      ["for %i in (a b", "incomplete"],
      ["if a==b (echo) else (", "incomplete"],
      ["echo a ^", "incomplete"],
      ["@echo off\ndir", "could not tell"],
      ["prompt $g", "could not tell"],
      ['set "PROMPT=$g"', "could not tell"],
    ]
  ) assertFailed(await world.attempt(handle.exec(command)), reason, UsageError);
  assertEquals(app.typed, "");
});

Deno.test("cmd's lines are cut where its own blocks end", () => {
  const lengths = (text) => cmdCommands(text).map((lines) => lines.length);
  assertEquals(lengths('if /i not "%a%"=="(" (\na\n) else if exist b (\nc\n)\nd'), [5, 1]);
  assertEquals(lengths("for /f %i in (\na\n) do @(\nrem )\n)"), [5]);
  assertEquals(lengths("echo (\nif a==b echo (\nprompt-tool\nprompt x%PROMPT%"), [1, 1, 1, 1]);
  assertEquals(lengths(`${"if a==b==c==d ".repeat(200)}echo (`), [1]);
});

Deno.test("cmd is asked for no status at a prompt that a batch file has echoed", async () => {
  const { world, app, handle, print, mark, prompt } = await startShell("cmd");
  const call = await world.attempt(handle.exec("x.bat"), 100);
  app.isBusy = () => Promise.resolve(true);
  await print(`x.bat\r\n${mark("C")}\r\n\r\n${prompt()}`, 500);
  await print("pause\r\nPress a key", 5000);
  assertEquals(app.typed, "%DURE_EXEC%&x.bat\r");
  await print(`\r\n\r\n${prompt()}`, 1100);
  await print(`echo dure: status %errorlevel%\r\ndure: status -1\r\n\r\n${prompt()}`);
  assertEquals([call.value.output, call.value.exitCode], ["\n$ pause\nPress a key\n", 0xffffffff]);
});

Deno.test("the prompt after cmd's status needs no wait, however busy the shell seems", async () => {
  const { world, app, handle, print, mark, prompt } = await startShell("cmd");
  await world.attempt(handle.exec("first"), 100);
  await print(`first\r\n${mark("C")}\r\n\r\n${prompt()}`, 100);
  app.isBusy = () => Promise.resolve(true);
  await print(`echo dure: status %errorlevel%\r\ndure: status 0\r\n\r\n${prompt()}`);

  await world.attempt(handle.exec("second"), 1);

  assertStringIncludes(app.typed, "&second\r");
});

Deno.test("cmd gives no status when somebody else's command may have set it", async () => {
  const { world, app, handle, print, mark, prompt } = await startShell("cmd");
  const call = await world.attempt(handle.exec("build"), 100);
  await world.finish(handle.send("ver\n"));
  await print(`build\r\n${mark("C")}\r\n\r\n${prompt()}ver\r\n10\r\n\r\n${prompt()}`, 100);
  assertEquals([call.value.exitCode, app.typed], [null, "%DURE_EXEC%&build\rver\r"]);
});

Deno.test("a program that is no known shell, or that would show no prompt, is refused", async () => {
  const world = new World();
  for (
    const command of [["python"], ["cmd", "/c", "x"], ["pwsh", "-c", "x"], ["pwsh", "a.ps1"], [
      "bash",
      "x.sh",
    ]]
  ) {
    const start = startSession(world.client().context, command, { shell: true, attach: false });
    assertFailed(await world.attempt(start), '"dure run"', UsageError);
  }
  assertEquals(world.apps, []);
});
