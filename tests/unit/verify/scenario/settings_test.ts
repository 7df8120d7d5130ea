import { assertEquals, assertRejects } from "@std/assert";
import { join, resolve } from "@std/path";
import { UsageError } from "../../../../src/support/errors.ts";
import { loadScenario } from "../../../../src/verify/scenario/load.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { machine, scenario } from "./harness.ts";

const STEPS = [{ snapshot: "s" }];

function load(own, others = {}, os = "linux") {
  const all = Object.entries({ "t/a.json": { steps: STEPS, ...own }, ...others });
  const texts = Object.fromEntries(all.map(([path, value]) => [path, JSON.stringify(value)]));
  return loadScenario(new MemoryFiles(texts), { path: "t/a.json", name: "a" }, os);
}

Deno.test("a base gives defaults, with its paths from its own folder", async () => {
  const base = {
    command: ["app", "${scenarioDir}"],
    cwd: ".",
    env: { A: "base", B: "base" },
    never: ["one"],
    windows: { settleMs: 7, env: { C: "windows" } },
  };
  const own = { extends: "../shared/base.json", env: { B: null }, never: ["two"] };

  const [loaded] = await load(own, { "shared/base.json": base }, "windows");

  assertEquals([loaded.command, loaded.directory], [["app", resolve("shared")], "shared"]);
  assertEquals([loaded.variables, loaded.settleMs], [{ A: "base", B: null, C: "windows" }, 7]);
  assertEquals(loaded.never, [{ text: "one" }, { text: "two" }]);
  assertEquals(loaded.bases, [join("shared", "base.json")]);
  assertEquals(await load({ ...base, steps: undefined }), []);
});

Deno.test("a list of sizes gives a scenario and snapshots for each, also when skipped", async () => {
  const own = { size: ["80x24", "40x10"], windows: { command: ["app"] }, linux: { skip: "Why" } };

  const loaded = await load(own);

  assertEquals(loaded.map(({ name, snapshots, skip }) => [name, ...snapshots, skip]), [
    ["a@80x24", "t/a.s.80x24.snap", "Why"],
    ["a@40x10", "t/a.s.40x10.snap", "Why"],
  ]);
  assertEquals((await load(own, {}, "windows"))[1].skip, undefined);
});

Deno.test("a skipped scenario starts no app, and gives its reason", async () => {
  const { verifyOne, apps } = machine({ "t/a.jsonc": scenario(STEPS, { skip: "Not yet" }) });

  assertEquals([(await verifyOne()).skipped, apps], ["Not yet", []]);
});

Deno.test("a scenario that could not fail, or cannot be meant, is refused", async () => {
  const others = { "t/loop.json": { extends: "a.json" }, "t/full.json": { steps: STEPS } };
  const step = (each) => ({ steps: [each, { exit: 0 }] });
  for (
    const [own, expected] of [
      [{ steps: [{ text: "a" }, { key: "Tab", untilIdle: 1 }] }, '"steps" check nothing'],
      [step({ expectRegex: "a*" }), "matches the empty string"],
      [step({ text: "a", untilRegex: "a|" }), "matches the empty string"],
      [{ never: [{ regex: "^" }] }, '"never[0]" is wrong'],
      [step({ expectNot: "C:\temp\new" }), 't/a.json:1: step 1: "expectNot" has a control'],
      [step({ text: "type C:\new.txt\n" }), "write each backslash twice"],
      [{ cwd: ".\tests\new" }, 't/a.json:1: "cwd" has a control character'],
      [step({ drag: "a" }), 'has "drag" but no "to"'],
      [step({ expect: "a", in: "title", style: { bold: true } }), "only a part of the screen"],
      [step({ expect: "a", style: { fg: "rose" } }), '"rose" is not a colour'],
      [step({ expect: "a", style: {} }), "needs something to check"],
      [{ ...step({ click: "a" }), ready: "marker" }, "no fixed bytes"],
      [{ size: ["9x9", "9x9"] }, "has a size twice"],
      [{ temp: { files: { "../out": "" } } }, "must be a path inside the folder"],
      [{ temp: { copy: ["nothing"] } }, "is not there"],
      [{ env: { HOME: "${tempDir}" } }, '"temp" is missing'],
      [{ extends: "loop.json" }, "leads back to"],
      [{ extends: "full.json" }, "which has steps"],
      [{ extends: "nothing.json" }, "is not there"],
    ]
  ) await assertRejects(() => load({ command: ["app"], ...own }, others), UsageError, expected);
});

Deno.test("lines that end in a dot or a colon can still be typed", async () => {
  const text = "git add .\ncd ..\nfor x in y:\n\tpass\n";

  const [{ steps }] = await load({ command: ["app"], steps: [{ text, until: "Done.\nNext" }] });

  assertEquals(steps[0].input, { text });
});
