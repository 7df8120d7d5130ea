// dure shell and dure exec, as users type them. DURE_PWSH names PowerShell 7 for its own tests.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { assertFailure, DEADLINE_MS, Sandbox, SHELL, windowsTest } from "../support/dure.ts";

const PWSH = Deno.env.get("DURE_PWSH");
const BUNDLED = ["--console-host", "bundled"];
const timeoutMs = DEADLINE_MS;

function pwshTest(name, fn) {
  if (PWSH) windowsTest(name, fn);
  else Deno.test({ name: `${name} (needs DURE_PWSH)`, ignore: true, fn });
}

async function startShell(sandbox, ...command) {
  await sandbox.output(["shell", "--detach", "--name", "sh", ...BUNDLED, ...command]);
  return await sandbox.open("sh");
}

windowsTest("exec prints a command's output and exits with its status", async () => {
  await using sandbox = new Sandbox();
  sandbox.write("sub é/file", "");
  await startShell(sandbox, "cmd", "/d", "/k", "set GIVEN=kept");
  assertEquals(
    await sandbox.dure(["exec", "sh", "-"], { stdin: "\ufeffecho %GIVEN%\r\ncmd /c exit 3\r\n" }),
    { code: 3, stdout: "kept\n", stderr: "" },
  );
  const { cursor: _, ...result } = JSON.parse(
    await sandbox.output(["exec", "sh", 'echo a& cls& cd "sub é"& echo b', "--json"]),
  );
  const directory = `${sandbox.folder}\\sub é`;
  assertEquals(result, { outcome: "finished", exitCode: 0, output: "a\nb\n", directory });
  assertEquals((await sandbox.dure(["exec", "sh", "exit 5"])).code, 5);
});

windowsTest("after a timeout, a question is answered and the status is waited for", async () => {
  await using sandbox = new Sandbox();
  sandbox.write("ask.bat", "@echo off\r\nset /p n=Number? \r\nexit /b %n%\r\n");
  const session = await startShell(sandbox, "cmd", "/d");
  await session.wait({ prompt: true }, { timeoutMs });
  const first = await sandbox.dure(["exec", "sh", "ask.bat", "--timeout", "1", "--json"]);
  assertEquals([first.code, JSON.parse(first.stdout).outcome], [4, "timeout"]);
  await session.wait({ text: "Number?" }, { timeoutMs });
  assertFailure(
    await sandbox.dure(["exec", "sh", "echo 0"]),
    1,
    'running "ask.bat", and shows: "Number?"',
  );
  await session.send("6\n");
  assertEquals((await sandbox.dure(["wait", "sh", "--until-prompt", "--timeout", "60"])).code, 6);
});

windowsTest("exec refuses a session of dure run, and one on the system host", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(["--name", "plain", "--", ...SHELL]);
  assertFailure(await sandbox.dure(["exec", "plain", "ver"]), 1, '"dure shell"');
  const start = await sandbox.dure([
    "shell",
    "-d",
    "--name",
    "old",
    "--console-host",
    "system",
    "cmd",
  ]);
  assertStringIncludes(start.stderr, "Windows' own console host");
  assertFailure(await sandbox.dure(["exec", "old", "ver"]), 1, "Windows' own console host");
});

pwshTest("exec outlasts what a command does to PowerShell's prompt and settings", async () => {
  await using sandbox = new Sandbox();
  const session = await startShell(sandbox, PWSH, "-NoProfile");
  for (
    const command of [
      `function prompt { Write-Host -NoNewline "(last $?) "; cmd /c exit 0; '> ' }`,
      "Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'",
      "Set-PSReadLineOption -EditMode Vi",
      "Clear-History; $Error.Clear()",
      "$PSStyle.OutputRendering = 'PlainText'",
    ]
  ) {
    const results = [];
    for (const each of [command, "'a'; cmd /c exit 3"]) {
      const { output, exitCode } = await session.exec(each, { timeoutMs });
      results.push([output, exitCode]);
    }
    assertEquals(results, [["", 0], ["a\n", 3]], command);
    assertStringIncludes(
      (await session.wait({ prompt: true }, { timeoutMs })).screen,
      "(last False) >",
    );
  }
});

pwshTest("a statement that leaves $? alone does not inherit a failure", async () => {
  await using sandbox = new Sandbox();
  const session = await startShell(sandbox, PWSH, "-NoProfile");
  for (const command of ["function f {}", "return", "foreach ($x in @()) {}", "$y = 1"]) {
    assertEquals((await session.exec("cmd /c exit 3", { timeoutMs })).exitCode, 3);
    assertEquals((await session.exec(command, { timeoutMs })).exitCode, 0, command);
  }
});

pwshTest("PowerShell refuses what is incomplete or half typed, and stays usable", async () => {
  await using sandbox = new Sandbox();
  const session = await startShell(sandbox, PWSH, "-NoProfile");
  assertFailure(await sandbox.dure(["exec", "sh", "if ($true) {"]), 2, "incomplete");
  await session.send("Remove-Item ");
  assertFailure(await sandbox.dure(["exec", "sh", "'*'"]), 1, "line is not empty");
  await session.send([{ key: "Control+c" }], { until: { prompt: true }, timeoutMs });
  await session.send("6 * 7; Start-Sleep 600\n", { until: { text: "42" }, timeoutMs });
  const stopped = await session.send([{ key: "Control+c" }], {
    until: { prompt: true },
    timeoutMs,
  });
  assertEquals(stopped.exitCode, 130);
  assertEquals(await sandbox.output(["exec", "sh", "'fine'"]), "fine\n");
});
