// dure 0.1.0, as .ci/bundle_previous.ts leaves it. Each platform's upgrade tests use this.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { cpSync } from "node:fs";
import { RUNTIME_FLAGS } from "../../cli/roles/own_command.ts";
import { DEADLINE_MS, DENO_RUN, DURE, projectPath } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";

const FOLDER = projectPath("dist/0.1.0");

/** The command that runs it. A missing bundle fails the test, which must never pass without it. */
export function previousDure() {
  const bundle = join(FOLDER, "dure.js");
  try {
    Deno.statSync(bundle);
  } catch (cause) {
    throw new Error(`${bundle} is missing\nBuild it with .ci/bundle_previous.ts`, { cause });
  }
  return [...DENO_RUN, ...RUNTIME_FLAGS, bundle];
}

/** A copy of its fixtures, in which `previous(line)` and `today(line)` run a command that must pass. */
export function previousFixtures() {
  const dures = { previous: previousDure(), today: DURE };
  const folder = temporaryFolder();
  cpSync(join(FOLDER, "fixtures"), folder.path, { recursive: true });
  const runner = ([program, ...start]) => async (line, ...more) => {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args: [...start, ...line.split(" "), ...more],
      cwd: folder.path,
      signal: AbortSignal.timeout(DEADLINE_MS),
    }).output();
    const output = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
    assertEquals(code, 0, `dure ${line}: ${output}`);
    return output;
  };
  return { ...folder, previous: runner(dures.previous), today: runner(dures.today) };
}

/** @param test Declares a test that runs on one platform only. */
export function savedFilesContract(test) {
  test("a scenario, snapshot and transcript that 0.1 saved pass and replay today", async () => {
    using folder = previousFixtures();
    const scenarios = join(folder.path, "scenarios/cooperative");
    const scenario = join(scenarios, "echo.jsonc");
    const text = Deno.readTextFileSync(scenario);
    Deno.writeTextFileSync(scenario, text.replace('"deno"', JSON.stringify(Deno.execPath())));
    Deno.removeSync(join(scenarios, "echo.resized.snap"));
    await folder.previous("verify scenarios/cooperative --update --transcripts old");

    const output = await folder.today("verify scenarios/cooperative --transcripts new");

    assertStringIncludes(output, "1 passed");
    await folder.today("compare old/echo.jsonl new/echo.jsonl --frames");
    const app = [...DENO_RUN, "-ER", "../../subjects/echo.mjs"];
    await folder.today("replay old/echo.jsonl --frames --timeout 60 --", ...app);
  });
}
