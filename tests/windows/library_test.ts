import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { toFileUrl } from "@std/path";
import { DureError, list, NoSuchSessionError, start, TimeoutError } from "../../mod.ts";
import { assertAnswers, projectPath, Sandbox, SHELL, windowsTest } from "../support/dure.ts";

const MOD = toFileUrl(projectPath("mod.ts")).href;

/** Runs `source` as another project would: in its own folder, with its own config, and only FFI. */
function runProgram(sandbox, source) {
  const { imports } = JSON.parse(Deno.readTextFileSync(projectPath("deno.json")));
  // What these tests resolve @std to, which is not JSR where that is out of reach.
  for (const name of ["@std/assert", "@std/jsonc", "@std/path"]) {
    imports[name] = import.meta.resolve(name);
  }
  const config = { imports: { ...imports, "@dure/dure": MOD }, lock: false };
  sandbox.write("project/deno.json", JSON.stringify(config));
  const program = sandbox.write("project/main.ts", source);
  return sandbox.run([Deno.execPath(), "run", "--quiet", "--allow-ffi", "--no-prompt", program]);
}

windowsTest("a program ends by itself with an idle handle, and its session runs on", async () => {
  await using sandbox = new Sandbox();

  const { code, stderr } = await runProgram(
    sandbox,
    `import { start } from "@dure/dure";
    const session = await start(${JSON.stringify(SHELL)}, { name: "left" });
    await session.wait({ regex: "^>" });`,
  );

  assertEquals(code, 0, stderr);
  await assertAnswers(await sandbox.open("left"));
});

windowsTest(
  "a handle takes options, overlapping calls and an abort, with typed errors",
  async () => {
    await using sandbox = new Sandbox();
    const { home, folder: directory } = sandbox;
    await using session = await start(SHELL, {
      home,
      directory,
      env: { greeting: "hello" },
      size: { columns: 200, rows: 10 },
      executable: Deno.env.get("DURE_EXE"),
    });
    const stop = new AbortController();
    const aborted = session.wait({ text: "never" }, { signal: stop.signal });
    const greeted = session.wait({ text: `hello from ${directory}` });

    stop.abort(new RangeError("enough"));
    await assertRejects(() => aborted, RangeError, "enough");
    await session.send("echo %GREETING% from %CD%\r");
    await greeted;
    const late = () => session.wait({ gone: "hello" }, { timeoutMs: 0 });
    assertStringIncludes((await assertRejects(late, TimeoutError)).screen, "hello");
    assertEquals((await list({ home })).map(({ directory }) => directory), [directory]);

    await session.kill();
    await assertRejects(() => session.peek(), NoSuchSessionError);
  },
);

windowsTest("`executable` is what runs as the supervisor", async () => {
  await using sandbox = new Sandbox();
  const { home } = sandbox;
  const missing = `${sandbox.folder}\\dure.exe`;

  await assertRejects(() => start(SHELL, { home, executable: missing }), DureError, missing);
  // A program that is not dure, and ends on meeting these arguments.
  const other = { home, executable: Deno.execPath() };
  await assertRejects(() => start(SHELL, other), DureError, "supervisor exited with status");
  assertEquals(await sandbox.records(), []);
});
