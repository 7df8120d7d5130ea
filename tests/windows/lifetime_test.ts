// What a session outlives, and what it takes along.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { basename, dirname, join } from "@std/path";
import { kernel32 } from "../../ffi/win32/api.ts";
import { createProcess, exitCodeOf } from "../../ffi/win32/create_process.ts";
import { waitForExit } from "../../ffi/win32/exit_watch.ts";
import { GENERIC_WRITE, openHandle } from "../../ffi/win32/handle.ts";
import { planLaunch } from "../../ffi/win32/launch.ts";
import { inheritableAttributes } from "../../ffi/win32/security.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import {
  assertAnswers,
  assertFailure,
  DEADLINE_MS,
  DURE,
  fixtureApp,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import {
  BREAKAWAY,
  eventually,
  isRunning,
  Job,
  KILL_ON_CLOSE,
  processTable,
  SILENT_BREAKAWAY,
  terminate,
} from "../support/processes.ts";
import { Puppet } from "../support/puppet.ts";

const TIE_WARNING = "This session will die with the program that launched dure";

windowsTest("a session outlives a killing job that allows breakaway, as sshd's does", async () => {
  await using sandbox = new Sandbox();
  const shell = await sandbox.shell();
  // Stands between the session and whatever job these tests themselves run in.
  using harmless = new Job(0).add(shell.pid);
  using launcher = new Job(KILL_ON_CLOSE | BREAKAWAY).add(shell.pid);
  shell.dure("run", ...SHELL);
  await shell.waitFor(({ output }) => output.includes("session 1"));

  launcher[Symbol.dispose]();
  const isShell = ({ pid }) => pid === shell.pid;
  await eventually("the shell's end", () => !harmless.processes().some(isShell));

  await assertAnswers(await sandbox.open(1));
  assertEquals((await sandbox.records())[0].warnings, []);
});

windowsTest("a session outlives a job with only silent breakaway, as Scoop's is", async () => {
  await using sandbox = new Sandbox();
  using shim = new Job(KILL_ON_CLOSE | SILENT_BREAKAWAY);
  const command = [...DURE, "run", "--detach", ...SHELL];
  const plan = planLaunch({ command, variables: { DURE_HOME: sandbox.home } });
  const said = sandbox.write("said.txt", "");
  using stdio = openHandle(said, { access: GENERIC_WRITE, security: inheritableAttributes() });
  using client = createProcess({ ...plan, job: shim.handle, stdio }).process;
  await waitForExit(client, AbortSignal.timeout(DEADLINE_MS));
  assertEquals(exitCodeOf(client), 0, Deno.readTextFileSync(said));

  shim[Symbol.dispose]();

  await assertAnswers(await sandbox.open(1));
});

windowsTest(
  "a job that forbids breakaway but does not kill, as a CI step's, is no obstacle",
  async () => {
    await using sandbox = new Sandbox();
    const shell = await sandbox.shell();
    using step = new Job(0).add(shell.pid);

    shell.dure("run", ...SHELL);
    await shell.waitFor(({ output }) => output.includes("session 1"));

    const [{ owner, warnings }] = await sandbox.records();
    assertEquals([step.processes().some(({ pid }) => pid === owner.pid), warnings], [true, []]);
    step[Symbol.dispose]();
    await assertAnswers(await sandbox.open(1));
  },
);

windowsTest(
  "a killing job that forbids breakaway is refused, unless the session is --tied",
  async () => {
    await using sandbox = new Sandbox();
    const shell = await sandbox.shell({ size: { columns: 250, rows: 24 } });
    using launcher = new Job(KILL_ON_CLOSE).add(shell.pid);

    shell.dure("run", ...SHELL);
    await shell.waitFor("or add --tied");
    assertStringIncludes(shell.screen.text(), "a job that forbids breakaway");
    assertEquals(await sandbox.records(), []);

    shell.dure("run", "--tied", ...SHELL);
    await shell.waitFor(TIE_WARNING);
    await assertAnswers(await sandbox.open(1));
    const [{ owner }] = await sandbox.records();
    launcher[Symbol.dispose]();
    await eventually("the supervisor's end", () => !isRunning(owner));
  },
);

windowsTest("an outer killing job draws a warning that stays in view, and is true", async () => {
  await using sandbox = new Sandbox();
  await using app = new Puppet();
  const shell = await sandbox.shell();
  using outer = new Job(KILL_ON_CLOSE).add(shell.pid);
  using _inner = new Job(KILL_ON_CLOSE | BREAKAWAY).add(shell.pid);

  shell.dure("run", ...app.command);
  await app.call("print", "first line\r\nsecond");
  await shell.waitFor("second");

  assertStringIncludes(shell.screen.text(), TIE_WARNING);
  assertStringIncludes(shell.screen.text(), "from your shell\nfirst line\nsecond");
  const { column, row } = shell.screen.cursor;
  assertEquals((await app.call("screen")).cursor, { column, row });
  assertStringIncludes(await sandbox.output(["list"]), `warning: session 1: ${TIE_WARNING}`);

  const [{ owner }] = await sandbox.records();
  outer[Symbol.dispose]();
  await eventually("the supervisor's end", () => !isRunning(owner));
});

windowsTest("Ctrl+C reaches the app though its launcher ignores Ctrl+C", async () => {
  await using sandbox = new Sandbox();
  kernel32().SetConsoleCtrlHandler(null, 1);
  const starting = sandbox.start(fixtureApp("interruptible.ts"));
  const session = await starting.finally(() => kernel32().SetConsoleCtrlHandler(null, 0));
  await session.wait({ text: "ready" });

  const sent = await sandbox.dure(["send", "1", "--key", "ctrl+c", "--until-exit"]);

  assertEquals(sent.code, 30);
});

windowsTest("a supervisor's death ends its whole tree, and its client says so", async () => {
  await using sandbox = new Sandbox();
  const terminal = sandbox.dureOnTerminal(["run", "cmd", "/d", "/c", ...SHELL]);
  await terminal.waitFor(">");
  const [{ owner, app }] = await sandbox.records();
  const below = processTable().filter(({ parent, createdAt }) =>
    [owner.pid, app.pid].includes(parent) && createdAt >= owner.createdAt
  );
  assertEquals(below.filter(({ name }) => name === "cmd.exe").length, 2);

  await terminate(owner);

  assertEquals(await terminal.exit(), 1);
  assertStringIncludes(terminal.screen.text(), "Session 1 is gone");
  await eventually("the app, its child and its host to end", () => !below.some(isRunning));
  assertFailure(await sandbox.dure(["peek", "1"]), 3, "There is no session 1: it was interrupted");
});

windowsTest("kill takes an id, --id or a name, and ends that session alone", async () => {
  await using sandbox = new Sandbox();
  for (const name of "abc") await sandbox.start(["--name", name, ...SHELL]);
  const apps = (await sandbox.records()).map(({ app }) => app);

  await sandbox.output(["kill", "1"]);
  assertEquals(apps.map(isRunning), [false, true, true]);
  await sandbox.output(["kill", "--id", "3"]);
  assertEquals(apps.map(isRunning), [false, true, false]);
  await sandbox.output(["kill", "B"]);
  assertEquals([apps.some(isRunning), await sandbox.records()], [false, []]);
});

windowsTest("kill takes several, --exited or --all, also from inside a session", async () => {
  await using sandbox = new Sandbox();
  const names = async () =>
    JSON.parse(await sandbox.output(["list", "--all", "--json"])).map(({ name }) => name);
  const start = (name, command = SHELL) => sandbox.start(["--name", name, ...command]);
  const inside = await start("inside");
  await start("ended", ["cmd", "/d", "/c", "exit"]);
  for (const name of ["lost", "a", "b"]) await start(name);
  await terminate((await sandbox.records())[2].owner);
  await eventually("an exit", async () => (await sandbox.records())[1].exitCode === 0);

  assertFailure(await sandbox.dure(["kill", "typo", "a"]), 3, 'no session named "typo"');
  await sandbox.output(["kill", "--exited"]);
  assertEquals(await names(), ["inside", "lost", "b"]);

  await inside.send(`${quoteCommand([...DURE, "kill", "--all"])}\r`).catch(() => {});
  await eventually("their end", async () => (await sandbox.records()).length === 0);
  assertEquals(await names(), []);
});

/** A copy of the exe, or else of the bundle and its chunks, in a folder of its own. */
function installation(sandbox) {
  const [folder, original] = [join(sandbox.folder, "program"), DURE.at(-1)];
  const names = original.endsWith(".js")
    ? [...Deno.readDirSync(dirname(original))].map(({ name }) => name).filter((name) =>
      name.endsWith(".js")
    )
    : [basename(original)];
  Deno.mkdirSync(folder);
  return {
    folder,
    dure: [...DURE.slice(0, -1), join(folder, basename(original))],
    install() {
      for (const name of names) {
        Deno.copyFileSync(join(dirname(original), name), join(folder, name));
      }
    },
  };
}

windowsTest("a lone copy of dure runs, and can be replaced while its sessions do", async () => {
  await using sandbox = new Sandbox();
  const { folder, dure, install } = installation(sandbox);
  install();
  assertEquals(
    (await sandbox.run([...dure, "run", "--detach", ...SHELL], { cwd: folder })).stdout,
    "1\n",
  );

  for (const { name } of [...Deno.readDirSync(folder)]) {
    Deno.renameSync(join(folder, name), join(folder, `${name}.old`));
  }
  // Nothing is in its place yet, and the supervisor has still to load its regex engine.
  await (await sandbox.open(1)).wait({ regex: "^>" });
  install();

  const terminal = sandbox.terminal([...dure, "resume", "1"]);
  await terminal.waitFor(">");
  terminal.write("exit 8\r");
  assertEquals(await terminal.exit(), 8);
});
