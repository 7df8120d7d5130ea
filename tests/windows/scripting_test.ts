import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { assertAnswers, assertFailure, Sandbox, SHELL, windowsTest } from "../support/dure.ts";
import { eventually } from "../support/processes.ts";

windowsTest("a script starts, drives, reads and collects a shell with no terminal", async () => {
  await using sandbox = new Sandbox();
  const options = ["--name", "Work", "--size", "40x5", "--log", "out.log"];
  assertEquals(await sandbox.output(["run", "--detach", ...options, ...SHELL]), "1\n");
  assertEquals(await sandbox.output(["wait", "work", "--until", ">"]), "");

  const sum = ["send", "1", "set /a 6*7", "--key", "Enter", "--until-regex", "^4\\d", "--print"];
  assertStringIncludes(await sandbox.output(sum), ">set /a 6*7\n42");
  const stdin = "for %i in (a b c d e f) do @echo é%i\n";
  await sandbox.output(["send", "--id", "1", "-", "--until", "éf"], { stdin });
  await sandbox.output(["wait", "1", "--until-gone", "42"]);
  await sandbox.output(["wait", "1", "--until-idle", "0.1"]);

  const peek = (...flags) => sandbox.output(["peek", "1", ...flags]);
  assertMatch(await peek(), /^(é.\n)+\n?>\n$/);
  assertMatch(await peek("--scrollback"), /\n42\n[^]*\néa\n/);
  assertStringIncludes(await peek("--format", "ansi"), "éf");
  assertMatch(await peek("--format", "svg"), /^<svg[^]*<\/svg>\n$/);
  assertEquals(JSON.parse(await peek("--format", "json")).size, { columns: 40, rows: 5 });

  const [{ pid, startedAt, idleSeconds, title: _, ...listed }] = await eventually(
    "a listing in time",
    async () => {
      const sessions = JSON.parse(await sandbox.output(["list", "--json"]));
      return sessions[0].terminals !== null && sessions;
    },
  );
  assertEquals(listed, {
    id: 1,
    name: "Work",
    state: "detached",
    exitCode: null,
    directory: sandbox.folder,
    command: SHELL,
    ...{ activity: "unknown", detail: null, notice: null, currentDirectory: null },
    ...{ foreground: "cmd", terminals: 0 },
  });
  assertEquals(new Date(startedAt).toISOString(), startedAt);
  assertEquals([pid, idleSeconds >= 0], [(await sandbox.records())[0].owner.pid, true]);
  assertMatch(await sandbox.output(["list"]), /\n1 +Work +detached +unknown /);

  const end = await sandbox.dure(["send", "1", "exit 9", "--key", "enter", "--until-exit"]);
  assertEquals([end.code, await sandbox.records()], [9, []]);
  assertStringIncludes(Deno.readTextFileSync(join(sandbox.folder, "out.log")), "éf");
});

windowsTest("an app that ends unseen keeps its status and output until asked", async () => {
  await using sandbox = new Sandbox();
  await sandbox.output(["run", "--detach", "cmd", "/d", "/c", "echo built& exit -2"]);
  // No text can come after the end, so this returns with it, and does not collect the session.
  assertFailure(await sandbox.dure(["wait", "1", "--until", "never"]), 1, "4294967294");

  assertStringIncludes(await sandbox.output(["list"]), "exited 4294967294");
  const { code, stdout } = await sandbox.dure(["wait", "1", "--until-exit", "--print"]);

  assertEquals([code, stdout, await sandbox.records()], [0xffff_fffe, "built\n", []]);
});

windowsTest("each kind of mistake has its own status, and harms no session", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(["--name", "build", ...SHELL]);
  await session.send(`rem ${"a".repeat(100)}!`, { keys: ["Enter"], until: { text: ">" } });
  const mistakes = [
    [["wait", "1", "--until", "never", "--timeout", "0.1"], 4, "The screen was:\n"],
    [["wait", "1", "--until-exit", "--timeout", "0"], 4, "aaa!"],
    [["wait", "1", "--until-regex", "(a+)+b", "--timeout", "0.1"], 4, "aaa!"],
    [["wait", "1", "--until-regex", "(a)\\1"], 2, "\\1"],
    [["send", "1", "exit", "--key", "Entr"], 2, "Enter"],
    [["peek", "2"], 3, "There is no session 2"],
    [["peek", "biuld"], 3, 'Did you mean "build"?'],
    [["kill", "0"], 2, "Ids run from 1"],
    [["kill", "4294967297"], 2, "Ids run from 1"],
    [["resume", "1"], 1, "dure peek"],
    [["run", "--detach", "--name", "BUILD", "cmd"], 1, "already exists"],
  ];

  for (const [args, code, text] of mistakes) assertFailure(await sandbox.dure(args), code, text);

  await assertAnswers(session);
});

windowsTest("a broken config stops new sessions, and locks nobody out of old ones", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(SHELL);
  sandbox.write("store/config.jsonc", '\ufeff// Mine\r\n{ "scrolback": 5 }\r\n');

  assertFailure(await sandbox.dure(["run", "--detach", "cmd"]), 2, "scrollback");
  assertStringIncludes(await sandbox.output(["list"]), "detached");
  const terminal = sandbox.dureOnTerminal(["resume", "1"]);
  await terminal.waitFor(({ screen }) => screen.text().endsWith(">"));
  assertStringIncludes(terminal.screen.text({ history: true }), "scrolback");
  await sandbox.output(["kill", "1"]);
});

windowsTest("doctor tries a whole session, and leaves none", async () => {
  await using sandbox = new Sandbox();

  const { stdout } = await sandbox.dure(["doctor"]);

  for (const topic of ["Windows", "store", "start", "ConPTY", "detach", "resume", "kill"]) {
    assertMatch(stdout, RegExp(`^ok +${topic} `, "m"));
  }
  // Whatever runs these tests may well keep them in a killing job, and then doctor must say so.
  assert(/^ok +job /m.test(stdout) || /^failed +job +This session/m.test(stdout), stdout);
  assertEquals(await sandbox.records(), []);
});
