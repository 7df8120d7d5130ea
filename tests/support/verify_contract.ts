/** `dure verify`, `replay` and `compare` as a user runs them. Each platform's tests call this. */
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { DELIMITER, dirname, join } from "@std/path";
import { DEADLINE_MS, DENO_RUN, DURE, projectPath } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";

/**
 * The cooperative scenario names `deno`, which is to be the one that runs the tests. Where there is
 * no Node, Deno puts a copy of itself on the PATH as `node`, which would prove nothing about Node.
 */
const PATH = [dirname(Deno.execPath()), ...(Deno.env.get("PATH") ?? "").split(DELIMITER)]
  .filter((folder) => !folder.endsWith("node_compat_bin")).join(DELIMITER);

const ECHO = ["deno", "run", "--quiet", "--no-config", "-ER", "../../subjects/echo.mjs"];
const GREETER = [...DENO_RUN, projectPath("fixtures/subjects/greeter.mjs")];

async function dure(cwd, ...args) {
  const { code, stdout, stderr } = await new Deno.Command(DURE[0], {
    args: [...DURE.slice(1), ...args],
    cwd,
    env: { PATH },
    signal: AbortSignal.timeout(2 * DEADLINE_MS),
  }).output();
  const decoder = new TextDecoder();
  return { code, text: decoder.decode(stdout) + decoder.decode(stderr) };
}

async function assertRun(run, code, pattern) {
  const result = await run;
  assertMatch(result.text, pattern);
  assertEquals(result.code, code, result.text);
}

function isOnPath(program) {
  return PATH.split(DELIMITER).some((folder) =>
    [program, `${program}.exe`].some((name) => {
      try {
        return Deno.statSync(join(folder, name)).isFile;
      } catch {
        return false;
      }
    })
  );
}

/**
 * @param platform.test Declares a test that runs on that platform only.
 * @param platform.realApps For each scenario of fixtures/scenarios that it runs, the program.
 */
export function verifyContract({ test, realApps }) {
  for (const [scenario, program] of Object.entries(realApps)) {
    const skip = (name, fn) => Deno.test.ignore(`${name} (needs ${program} on the PATH)`, fn);
    (isOnPath(program) ? test : skip)(`the scenario ${scenario} passes`, async () => {
      const run = dure(projectPath("fixtures/scenarios"), "verify", `${scenario}.jsonc`);

      await assertRun(run, 0, /^1 passed/m);
    });
  }

  test("verify fails without a snapshot, and passes after --update", async () => {
    using folder = temporaryFolder();
    const steps = [{ text: "Zoë\n" }, { exit: 0 }, { snapshot: "end" }];
    const scenario = {
      command: GREETER,
      ready: { until: "Name:" },
      deadlineMs: DEADLINE_MS,
      steps,
    };
    Deno.writeTextFileSync(join(folder.path, "a.jsonc"), JSON.stringify(scenario));
    const read = (name) => Deno.readTextFileSync(join(folder.path, name));
    const verify = (...args) => dure(folder.path, "verify", ".", ...args);

    await assertRun(verify("--junit", "o/j.xml"), 1, /no snapshot a.end.snap.*1 \| Hello, Zoë/s);
    await assertRun(verify("--update"), 0, /1 snapshot written/);
    await assertRun(verify("--report", "o/r.html", "--cast", "o"), 0, /^1 passed/m);

    assertEquals(read("a.end.snap"), "Name: Zoë\nHello, Zoë\n");
    assertStringIncludes(read("o/j.xml"), 'failures="1"');
    assertStringIncludes(read("o/r.html"), "Hello,");
    assertMatch(read("o/a.cast"), /"m","exit 0"\]\n$/);
  });

  test("verify exits with 2 for no scenario or an invalid one", async () => {
    using folder = temporaryFolder();

    await assertRun(dure(folder.path, "verify", "."), 2, /no scenario in/);
    Deno.writeTextFileSync(
      join(folder.path, "a.json"),
      '{"command":["x"],"steps":[{"key":"F99"}]}',
    );
    await assertRun(dure(folder.path, "verify", "."), 2, /a\.json:1: step 1: "key"/);
  });

  test("a cooperative scenario's transcript replays and compares", async () => {
    using folder = temporaryFolder();
    const run = (...args) => dure(folder.path, ...args);
    const scenarios = projectPath("fixtures/scenarios/cooperative");
    await assertRun(run("verify", scenarios, "--transcripts", "."), 0, /^1 passed/m);
    const text = Deno.readTextFileSync(join(folder.path, "echo.jsonl"));
    Deno.writeTextFileSync(
      join(folder.path, "bob.jsonl"),
      text.replace('"text":"Ada"', '"text":"Bob"'),
    );
    Deno.writeTextFileSync(join(folder.path, "cut.jsonl"), text.slice(0, -1));

    await assertRun(run("replay", "echo.jsonl", "--frames", "--", ...ECHO), 0, /^Same inputs/m);
    await assertRun(
      run("replay", "bob.jsonl", "--frames", "--", ...ECHO),
      1,
      /Ada.*\n.*right.*Bob/,
    );
    await assertRun(run("compare", "echo.jsonl", "echo.jsonl"), 0, /^Equivalent/);
    await assertRun(run("compare", "echo.jsonl", "bob.jsonl"), 1, /payload\.text\n.*Ada.*\n.*Bob/);
    await assertRun(run("compare", "echo.jsonl", "."), 2, /Cannot read \./);
    await assertRun(run("compare", "echo.jsonl", "cut.jsonl"), 2, /cut\.jsonl:\d+: the last line/);
  });
}
