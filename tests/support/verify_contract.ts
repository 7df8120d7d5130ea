/** `dure verify`, `replay` and `compare` as a user runs them. Each platform's tests call this. */
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { DELIMITER, dirname, join } from "@std/path";
import { DEADLINE_MS, DURE, projectPath } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";

/** The cooperative scenario names `deno`, which is to be the one that runs the tests. */
const PATH = dirname(Deno.execPath()) + DELIMITER + (Deno.env.get("PATH") ?? "");

const ECHO = ["deno", "run", "--quiet", "--no-config", "-ER", "../../subjects/echo.mjs"];
const GREETER = [
  "deno",
  "run",
  "--quiet",
  "--no-config",
  projectPath("fixtures/subjects/greeter.mjs"),
];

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

/** @param realApps For each scenario of fixtures/scenarios that this platform runs, its program. */
export function verifyContract({ ignore, realApps }) {
  for (const [scenario, program] of Object.entries(realApps)) {
    const missing = !ignore && !isOnPath(program);
    const name = `the scenario ${scenario} passes${
      missing ? ` (needs ${program} on the PATH)` : ""
    }`;
    Deno.test(name, { ignore: ignore || missing }, async () => {
      const run = dure(projectPath("fixtures/scenarios"), "verify", `${scenario}.jsonc`);

      await assertRun(run, 0, /^1 passed/m);
    });
  }

  Deno.test("verify fails without a snapshot, and passes after --update", { ignore }, async () => {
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
    assertMatch(read("o/a.cast"), /"x","0"\]\n$/);
  });

  Deno.test("verify exits with 2 for no scenario or an invalid one", { ignore }, async () => {
    using folder = temporaryFolder();

    await assertRun(dure(folder.path, "verify", "."), 2, /no scenario in/);
    Deno.writeTextFileSync(
      join(folder.path, "a.json"),
      '{"command":["x"],"steps":[{"key":"F99"}]}',
    );
    await assertRun(dure(folder.path, "verify", "."), 2, /a\.json:1: step 1: "key"/);
  });

  Deno.test("a cooperative scenario's transcript replays and compares", { ignore }, async () => {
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
    await assertRun(run("compare", "echo.jsonl", "cut.jsonl"), 2, /cut\.jsonl:\d+: the last line/);
  });
}
