import { assertEquals, assertStringIncludes } from "@std/assert";
import { dirname, join, toFileUrl } from "@std/path";
import { systemDirectory } from "../../ffi/win32/paths.ts";
import { Pipe, randomPipeName } from "../../ffi/win32/pipe.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import {
  assertFailure,
  DEADLINE_MS,
  DURE,
  fixtureApp,
  inTime,
  projectPath,
  Sandbox,
  windowsTest,
} from "../support/dure.ts";
import { range, Stage } from "../support/puppet.ts";

const REPORT = fixtureApp("report.ts");
const AWKWARD = ["C:\\x y\\", "", 'q"r', "a&b", "%OS%", "é 日本 😀"];

function reportIn(folder) {
  return JSON.parse(Deno.readTextFileSync(join(folder, "report.json")));
}

windowsTest("an npm shim runs by its .cmd, and never a namesake in the directory", async () => {
  await using sandbox = new Sandbox();
  sandbox.write("tool.cmd", "@exit /b 1\r\n");
  sandbox.write("a bin/tool", "#!/bin/sh\nexit 2\n");
  sandbox.write("a bin/tool.ps1", "exit 3\r\n");
  const bin = dirname(sandbox.write("a bin/tool.cmd", "@exit /b 7\r\n"));
  const PATH = `.;${bin};${Deno.env.get("PATH")}`;

  assertEquals(await sandbox.statusOf(["tool"], { env: { PATH } }), 7);
  assertEquals(await sandbox.statusOf([".\\tool"], { env: { PATH } }), 1);
  assertFailure(await sandbox.dure(["run", "--detach", "tool"]), 1, "write .\\tool");
});

windowsTest("programs and directories may have spaces, and names in any script", async () => {
  await using sandbox = new Sandbox();
  const cwd = dirname(sandbox.write("папка 日本 😀/脚本.cmd", "@exit /b 5\r\n"));
  Deno.copyFileSync(join(systemDirectory(), "cmd.exe"), join(cwd, "أداة é.exe"));

  assertEquals(await sandbox.statusOf(["./أداة é", "/d", "/c", "exit", "6"], { cwd }), 6);
  assertEquals(await sandbox.statusOf([join(cwd, "脚本")]), 5);
});

windowsTest("a program gets its arguments, directory and environment unchanged", async () => {
  await using sandbox = new Sandbox();
  const args = [...AWKWARD, "1\n2", "--help", "--verbose", "\t", "\\\\"];
  // Deno acts on the last of these. The supervisor must not, and the app must still get it.
  const env = { GREETING: "héllo=日本", DURE_SESSION: "99", DENO_TOKIO_EVENT_INTERVAL: "7" };

  assertEquals(await sandbox.statusOf([...REPORT, ...args], { env }), 0);

  const report = reportIn(sandbox.folder);
  assertEquals([report.args, report.directory], [args, sandbox.folder]);
  assertEquals(Object.keys(env).map((name) => report.env[name]), ["héllo=日本", "1", "7"]);
});

windowsTest(
  "Deno's own variables reach the app but not its supervisor, and Deno adds none",
  async () => {
    await using sandbox = new Sandbox();
    // The starter obeys this too, so the script lets that one pass.
    const trap = sandbox.write("trap.cjs", 'if (Deno.args.includes("__supervisor")) Deno.exit(9);');
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(trap)}`, PATH: systemDirectory() };
    const printEnvironment = ["cmd", "/d", "/c", "set", ">env.txt"];

    assertEquals(
      await sandbox.statusOf(printEnvironment, { env: { ...env, DENO_NODE_SHIM_ACTIVE: "" } }),
      0,
    );

    const lines = Deno.readTextFileSync(join(sandbox.folder, "env.txt")).split("\r\n");
    assertEquals(
      lines.filter((line) => /^(NODE_OPTIONS|PATH|DENO_(NODE_SHIM_ACTIVE|DISABLE.*))=./i.test(line))
        .map((line) => line.replace(/^\w+/, (name) => name.toUpperCase())).sort(),
      Object.entries(env).map((entry) => entry.join("=")),
    );
  },
);

windowsTest("a session starts with the code pages of the console that started it", async () => {
  await using stage = new Stage();
  const { app: shell } = stage.bare();
  const app = stage.puppet();
  await shell.call("setCodePages", 850, 65001);

  assertEquals(await shell.call("run", [...DURE, "run", "--detach", ...app.command]), 0);

  assertEquals((await app.call("settings")).slice(0, 2), [850, 65001]);
});

windowsTest("a log that stalls holds up nothing, and gets everything in the end", async () => {
  await using stage = new Stage();
  // A pipe that nobody reads takes 64 KiB, and then blocks its writer as a hung share does.
  const name = randomPipeName("dure-log");
  const pipe = Pipe.create(name, { first: true });
  await using _closing = { [Symbol.asyncDispose]: () => pipe.close() };
  const { app, session } = await stage.detached(["--log", name]);

  await app.call("printLines", 1, 3000, ` ${"x".repeat(70)}`);
  await session.wait({ text: "L3000" }, { timeoutMs: DEADLINE_MS });
  app.start("exit", 0);

  const chunks = [];
  for (let chunk; (chunk = await inTime("the log", pipe.read()));) chunks.push(chunk);
  const numbers = (await new Blob(chunks).text()).match(/(?<=L)\d+/g).map(Number);
  assertEquals([...new Set(numbers)], range(1, 3000));
});

windowsTest("a .cmd passes on all that cmd.exe would act on", async () => {
  await using sandbox = new Sandbox();
  const args = [
    ...AWKWARD,
    "100%",
    "!OS!",
    "^",
    "(a|b)",
    ">out",
    '"&echo x>made&"',
    'a\\"b',
    "k=v",
  ];
  const shim = sandbox.write("a & b (x86) %OS%/args.cmd", `@${quoteCommand(REPORT)} %*\r\n`);

  assertEquals(await sandbox.statusOf([shim, ...args]), 0);

  assertEquals(reportIn(sandbox.folder).args, args);
  const names = [...Deno.readDirSync(sandbox.folder)].map(({ name }) => name);
  assertEquals(names.filter((name) => name === "out" || name === "made"), []);
});

windowsTest("what cannot be launched is refused with its cause, and leaves nothing", async () => {
  await using sandbox = new Sandbox();
  const batch = sandbox.write("x.cmd", "@exit /b 0\r\n");
  const refusals = [
    [["no-such-program"], "it is not on PATH"],
    [[batch, "1\n2"], "argument 1 holds a line break"],
    // Windows drops the dot, and would run the file through cmd.exe with no quoting for it.
    [[`${batch}.`, "1\n2"], "argument 1 holds a line break"],
    [[batch, "x".repeat(9000)], "cmd.exe takes 8191"],
    [[sandbox.write("x.ps1", "exit 0\r\n")], "pwsh -File"],
    [["--log", join(sandbox.folder, "missing", "log"), "cmd"], "opening its log"],
  ];

  for (const [command, cause] of refusals) {
    assertFailure(await sandbox.dure(["run", "--detach", ...command]), 1, cause);
  }
  assertFailure(await sandbox.dure(["run", "cmd"]), 1, "add --detach");
  assertEquals([...Deno.readDirSync(sandbox.home)], []);
});

windowsTest(
  "an app that exits at once shows its output, and all 32 bits of its status",
  async () => {
    await using sandbox = new Sandbox();
    // 259 is also what Windows reports of a process that is still running.
    for (const status of [259, 0xc000_013a]) {
      const command = `echo last words& exit ${status | 0}`;
      const terminal = sandbox.dureOnTerminal(["run", "cmd", "/d", "/c", command]);

      assertEquals(await terminal.exit(), status);
      assertStringIncludes(terminal.screen.text(), "last words");
    }
    assertEquals(await sandbox.records(), []);
  },
);

windowsTest("--verbose says where the store and the program were found", async () => {
  await using sandbox = new Sandbox();

  const { stdout, stderr } = await sandbox.dure(["--verbose", "run", "--detach", "cmd"]);
  const listing = await sandbox.dure(["list", "--verbose"]);

  assertEquals(stdout, "1\n");
  for (const text of [`store: ${sandbox.home}`, "cmd.exe (by PATH)", "__supervisor", "job: "]) {
    assertStringIncludes(stderr, text);
  }
  assertStringIncludes(listing.stderr, "is running");
});

windowsTest(
  "deno task dure runs here, adds no variable, and fails if the app crashes",
  async () => {
    await using sandbox = new Sandbox();
    const [{ tasks }, { imports }] = ["deno.json", "tests/winrig/import_map.json"]
      .map((path) => JSON.parse(Deno.readTextFileSync(projectPath(path))));
    // The project's own task, in a project whose packages are wherever these tests find them.
    const names = Object.keys(imports).filter((name) => !name.endsWith("/"));
    const config = sandbox.write(
      "project/deno.json",
      JSON.stringify({
        tasks: { dure: tasks.dure, conpty: "true" },
        imports: Object.fromEntries(names.map((name) => [name, import.meta.resolve(name)])),
        lock: false,
      }),
    );
    sandbox.write("project/.ci/dure.ts", `import "${toFileUrl(projectPath(".ci/dure.ts"))}";`);
    // These tests may themselves run under `deno task`, which sets INIT_CWD only where it is absent.
    const env = { INIT_CWD: sandbox.folder };
    const dure = (...args) =>
      sandbox.run([Deno.execPath(), "task", "--quiet", "--config", config, "dure", ...args], {
        env,
      });

    const started = await dure(
      "run",
      "--detach",
      "cmd",
      "/d",
      "/c",
      "set >env.txt & exit -1073741819",
    );
    assertEquals(started.stdout, "1\n", started.stderr);
    assertEquals((await dure("wait", "1", "--until-exit")).code, 1);

    const variables = Deno.readTextFileSync(join(sandbox.folder, "env.txt"));
    assertEquals(variables.match(/^(INIT_CWD|PWD|DURE_SOURCE|npm_config_user_agent|\?)=/gim), null);
  },
);
