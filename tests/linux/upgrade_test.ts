// Files that dure 0.1 saved, opened by today's.

import { assertArrayIncludes, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import * as library from "../../mod.ts";
import { projectPath } from "../support/dure.ts";
import { linuxTest, linuxTestWith } from "../support/linux.ts";
import { previousFixtures, savedFilesContract } from "../support/previous_release.ts";

savedFilesContract(linuxTest);

for (const app of ["less", "vim"]) {
  linuxTestWith(app, `0.1's scenario and snapshot for ${app} pass today`, async () => {
    using folder = previousFixtures();

    assertStringIncludes(await folder.today(`verify scenarios/linux/${app}.jsonc`), "1 passed");
  });
}

linuxTestWith(
  "less",
  "0.1's transcripts with waits, whole and redacted, lose nothing",
  async () => {
    using folder = previousFixtures();
    await folder.previous("verify scenarios/linux/less.jsonc --transcripts whole");
    await folder.previous("verify scenarios/linux/less.jsonc --transcripts redacted --redact");

    for (const kind of ["whole", "redacted"]) {
      const bytes = Deno.readFileSync(join(folder.path, kind, "less.jsonl"));
      assertEquals(library.serializeTranscript(library.parseTranscript(bytes)), bytes);
    }
  },
);

linuxTest("the library exports every name that 0.1's did", () => {
  const namesIn = (path) =>
    [...Deno.readTextFileSync(projectPath(path)).matchAll(/^export [^{]*\{([^}]+)\}/gm)]
      .flatMap(([, list]) => list.match(/\w+(?=\s*(,|$))/g));
  const [previous, today] = ["dist/0.1.0/mod.ts", "mod.ts"].map(namesIn);

  assertArrayIncludes(previous, ["start", "RunOptions", "VerifyOptions"]);
  assertEquals(previous.filter((name) => !today.includes(name)), []);
});
