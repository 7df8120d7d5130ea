// The examples of the manual and the JSDoc that need sessions. Each page runs from top to bottom.
// The rig has no PowerShell, so this file reads the little of it that examples may use, and their
// default shell becomes cmd.

import { assertEquals, assertMatch } from "@std/assert";
import { join } from "@std/path";
import { quoteCommand } from "../../src/support/quote.ts";
import { DENO_RUN, fixtureApp, projectPath, Sandbox, windowsTest } from "../support/dure.ts";
import { dureArguments, examplesFor, moduleOf, userImportMap } from "../support/manual.ts";

const STATEMENT = /^(?:\$(?<variable>\w+) = )?(?:Get-Content (?<input>\S+) -Raw \| )?dure /;

/** Fills the sandbox with what the examples take for granted, and gives their variables. */
function furnish(sandbox) {
  for (const [name, app] of [["my-tui", "../manual/my_tui.mjs"], ["my-agent", "agent.mjs"]]) {
    sandbox.write(`bin/${name}.cmd`, `@${quoteCommand(fixtureApp(app))} %*\r\n`);
  }
  sandbox.write("app/package.json", "{}");
  sandbox.write("task.md", "Grace");
  sandbox.write("setup.ps1", "echo set up");
  sandbox.write("imports.json", userImportMap());
  const folders = [join(sandbox.folder, "bin"), projectPath("fixtures/manual")];
  // `exec` needs the default host, whichever the other tests are given.
  return { PATH: [...folders, Deno.env.get("PATH")].join(";"), DURE_CONSOLE_HOST: "bundled" };
}

/** Runs one line. `results` has the JSON that earlier lines put in variables. */
async function runLine(sandbox, env, line, results) {
  assertMatch(line, STATEMENT, `Mark this example "ignore", or simplify it: ${line}`);
  const { variable, input } = STATEMENT.exec(line).groups;
  const args = dureArguments(line).map((word) =>
    word.replace(/^\$(\w+)\.(\w+)$/, (_, name, field) => results[name][field])
  );
  if (args[0] === "shell") args.push("cmd");
  const stdin = input && Deno.readTextFileSync(join(sandbox.folder, input));

  const { code, stdout, stderr } = await sandbox.dure(args, { env, stdin });

  assertEquals(code, Number(/# status (\d+)/.exec(line)?.[1] ?? 0), `${line}\n${stdout}${stderr}`);
  if (variable) results[variable] = JSON.parse(stdout);
}

/** Runs the modules in turn, in one program that has only the permission that the manual names. */
async function runModules(sandbox, env, examples) {
  const imports = examples.map((example, index) => {
    sandbox.write(`example_${index}.ts`, moduleOf(example).replace("shell([]", 'shell(["cmd"]'));
    return `await import("./example_${index}.ts");`;
  });
  const main = sandbox.write("main.ts", imports.join("\n"));

  const command = [...DENO_RUN, "--import-map=imports.json", "--allow-ffi", "--no-prompt", main];
  const { code, stderr } = await sandbox.run(command, { env });

  assertEquals(code, 0, stderr);
}

for (const [path, examples] of examplesFor("windows")) {
  windowsTest(`the examples in ${path} run`, async () => {
    await using sandbox = new Sandbox();
    const env = furnish(sandbox);
    const { powershell = [], ts } = Object.groupBy(examples, ({ language }) => language);
    const results = {};

    const script = powershell.map(({ code }) => code).join("").replaceAll(/\|\n */g, "| ");
    for (const line of script.match(/^[^#\n].*/gm) ?? []) {
      await runLine(sandbox, env, line, results);
    }
    if (ts) await runModules(sandbox, env, ts);
  });
}
