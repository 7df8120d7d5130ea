// Sessions that dure 0.1 runs, and files that it saved, met by today's dure.

import { assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { assertAnswers, assertFailure, Sandbox, SHELL, windowsTest } from "../support/dure.ts";
import { previousDure, savedFilesContract } from "../support/previous_release.ts";
import { isRunning } from "../support/processes.ts";

/** Starts cmd.exe under a supervisor of 0.1, as the session "old", and waits for its prompt. */
async function startOld(sandbox) {
  const run = [...previousDure(), "run", "--detach", "--name", "old", ...SHELL];
  const { code, stderr } = await sandbox.run(run);
  assertEquals(code, 0, stderr);
  const session = await sandbox.open("old");
  await session.wait({ text: ">" });
  return session;
}

windowsTest("a session of 0.1 is listed, driven, resumed and killed", async () => {
  await using sandbox = new Sandbox();
  // Both versions read this config: 0.1 as it starts the session, and today's as it resumes it.
  sandbox.write(
    "store/config.jsonc",
    '{ "detachKey": "ctrl+]", "scrollback": 100, "lingerHours": 168 } // 0.1 has these keys',
  );
  const session = await startOld(sandbox);
  const [record] = await sandbox.records();
  assertEquals(record.protocolVersion, 100);

  const [listed] = JSON.parse(await sandbox.output(["list", "--json"]));
  assertEquals(
    [listed.id, listed.name, listed.state, listed.pid, listed.directory, listed.command],
    [1, "old", "detached", record.owner.pid, sandbox.folder, SHELL],
  );

  const count = ["for /l %n in (1001,1,1060) do @echo n%n", "--enter", "--until", "n1060"];
  assertStringIncludes(await sandbox.output(["send", "old", ...count, "--print"]), "n1059\nn1060");
  assertStringIncludes(await sandbox.output(["peek", "old", "--scrollback"]), "n1001\nn1002");
  assertFailure(await sandbox.dure(["read", "old"]), 1, "dure 0.1");

  const terminal = sandbox.dureOnTerminal(["resume", "old"]);
  await terminal.waitFor("n1060");
  assertStringIncludes(terminal.output, "n1001");
  terminal.write("set /a 6*7\r");
  await terminal.waitFor("\n42");
  terminal.send("", "ctrl+]");
  assertEquals(await terminal.exit(), 0);
  await assertAnswers(session);

  await sandbox.output(["kill", "old"]);
  assertFalse(isRunning(record.owner));
  assertEquals(await sandbox.output(["list", "--json"]), "[]\n");
});

windowsTest("the status of an app that ended under 0.1 is collected", async () => {
  await using sandbox = new Sandbox();
  const session = await startOld(sandbox);
  await session.send("echo last^ words& exit 7", { keys: ["Enter"] });

  const { code, stdout } = await sandbox.dure(["wait", "old", "--until-exit", "--print"]);

  assertEquals(code, 7);
  assertStringIncludes(stdout, "last words");
});

savedFilesContract(windowsTest);
