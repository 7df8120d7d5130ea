// Sessions that lose their supervisor, as in a reboot, and the commands that find or start one.

import { assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { assertAnswers, assertFailure, Sandbox, SHELL, windowsTest } from "../support/dure.ts";
import { terminate } from "../support/processes.ts";

const WIDE = { size: { columns: 200, rows: 24 } };

async function reboot(sandbox) {
  for (const { owner } of await sandbox.records()) await terminate(owner);
}

windowsTest(
  "restart brings a session back where it was, without its variables' values",
  async () => {
    await using sandbox = new Sandbox();
    const last = join(sandbox.write("first/last/file", ""), "..");
    const report = `\x1b]9;9;${last}\x07`;
    const first = await sandbox.start([
      ...["--name", "web", "--cwd", "first", "--env", "TOKEN=hunter2", "--env", `REPORT=${report}`],
      ...[
        "--console-host",
        "bundled",
        "--restart-with",
        'cmd /d /k "echo %TOKEN% in %CD%"',
        ...SHELL,
      ],
    ]);
    await first.send("echo %TOKEN%%REPORT%\r", { until: { text: "hunter2" } });
    // A rename is answered once the restart record is up to date.
    await assertAnswers(first);
    await sandbox.output(["rename", "web", "api"]);
    await reboot(sandbox);

    assertMatch(await sandbox.output(["list"]), /TITLE\n1 session was interrupted/);
    assertMatch(await sandbox.output(["list", "--all"]), /\n1 +api +interrupted .*last +cmd /);
    for (const { name } of Deno.readDirSync(sandbox.home)) {
      assertFalse(/hunter2|1234321/.test(Deno.readTextFileSync(join(sandbox.home, name))), name);
    }
    const unasked = await sandbox.dure(["restart", "api"], { stdin: "y\n" });
    assertFailure(unasked, 1, "add --yes");
    assertStringIncludes(unasked.stderr, `%CD%"\n  directory:  ${last}\n`);

    const restarted = await sandbox.dure(["restart", "--all", "--yes"], {
      env: { TOKEN: "today" },
    });
    assertEquals([restarted.code, restarted.stdout], [0, "2\n"], restarted.stderr);
    assertStringIncludes(restarted.stderr, "its own TOKEN, REPORT");
    await (await sandbox.open("api")).wait({ text: `today in ${last}` });
    assertFailure(await sandbox.dure(["restart", "api", "--yes"]), 1, "was not interrupted");
  },
);

windowsTest("attach asks before a restart, and replaces the session only on a no", async () => {
  await using sandbox = new Sandbox();
  const answer = async (text) => {
    const terminal = sandbox.dureOnTerminal(
      ["attach", "main", "cmd", "/d", "/k", "echo new"],
      WIDE,
    );
    await terminal.waitFor("Restart it?");
    assertStringIncludes(terminal.screen.text(), "command:    cmd /d /k prompt $g");
    terminal.write(`${text}\r`);
    return terminal;
  };
  await sandbox.start(["--name", "main", "--detach-key", "ctrl+]", ...SHELL]);
  await reboot(sandbox);

  assertEquals([await (await answer("")).exit(), await sandbox.records()], [1, []]);

  const restarted = await answer("y");
  await restarted.waitFor(({ screen }) => /^>/m.test(screen.text()));
  restarted.send("", "ctrl+]");
  assertEquals(await restarted.exit(), 0);

  await reboot(sandbox);
  await (await answer("n")).waitFor(({ screen }) => /^new$/m.test(screen.text()));
  const listed = JSON.parse(await sandbox.output(["list", "--all", "--json"]));
  assertEquals(listed.map(({ command }) => command.at(-1)), ["echo new"]);
});

windowsTest("logins at once land in one session, which the last of them has", async () => {
  await using sandbox = new Sandbox();
  const logins = [1, 2, 3].map(() => sandbox.dureOnTerminal(["attach", "main", ...SHELL], WIDE));

  await Promise.all(
    logins.map((each) => each.waitFor(({ output }) => output.includes("session 1"))),
  );

  assertEquals((await sandbox.records()).map(({ name }) => name), ["main"]);
  await (await sandbox.open("main")).send("exit 7\r");
  assertEquals((await Promise.all(logins.map((each) => each.exit()))).sort(), [1, 1, 7]);
});
