// The examples of the manual and the JSDoc that need no session. Each page runs from top to bottom.

import { assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { DEADLINE_MS, DURE, fixtureApp, projectPath } from "../support/dure.ts";
import { linuxTest } from "../support/linux.ts";
import { EXAMPLES, examplesFor, moduleOf, userImportMap } from "../support/manual.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";

const TYPE_CHECK_MS = 5 * DEADLINE_MS;
const IMPORTS = "--import-map=imports.json";

/** A reader's project, with `dure` and `my-tui` on the PATH. */
function project() {
  const folder = temporaryFolder();
  const write = (path, text, options) => {
    Deno.mkdirSync(dirname(join(folder.path, path)), { recursive: true });
    Deno.writeTextFileSync(join(folder.path, path), text, options);
  };
  const run = async ([program, ...args], what, deadlineMs = DEADLINE_MS) => {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd: folder.path,
      env: { PATH: `${folder.path}/bin:${Deno.env.get("PATH")}` },
      signal: AbortSignal.timeout(deadlineMs),
    }).output();
    assertEquals(code, 0, `${what}\n${await new Blob([stdout, stderr]).text()}`);
  };

  const programs = { "dure": DURE, "my-tui": fixtureApp("../manual/my_tui.mjs") };
  for (const [name, command] of Object.entries(programs)) {
    write(`bin/${name}`, `#!/bin/sh\nexec '${command.join("' '")}' "$@"\n`, { mode: 0o755 });
  }
  write("imports.json", userImportMap());
  write("README.md", "A line for less to show\n".repeat(100));
  write(
    "tests/cooperative.mjs",
    Deno.readTextFileSync(projectPath("fixtures/subjects/cooperative.mjs")),
  );
  return { ...folder, write, run };
}

for (const [path, examples] of examplesFor("linux")) {
  linuxTest(`the examples in ${path} run`, async () => {
    using folder = project();

    for (const example of examples) {
      const { language, code, file } = example;
      if (file) folder.write(file, code);
      else if (language === "sh") await folder.run(["bash", "-ec", code], code);
      else {
        folder.write("example.ts", moduleOf(example));
        const test = [Deno.execPath(), "test", IMPORTS, "--allow-all", "--no-check", "example.ts"];
        if (code.includes("expectSnapshot")) await folder.run([...test, "--", "--update"], code);
        await folder.run(test, code);
      }
    }
  });
}

linuxTest("the examples in TypeScript have the right types, also those for Windows", async () => {
  using folder = project();
  const examples = EXAMPLES.filter(({ language, isIgnored }) => language === "ts" && !isIgnored);
  const files = examples.map(({ path }, index) => `${path.replaceAll("/", "_")}_${index}.ts`);
  examples.forEach((example, index) => folder.write(files[index], moduleOf(example)));

  await folder.run([Deno.execPath(), "check", IMPORTS, ...files], "deno check", TYPE_CHECK_MS);
});
