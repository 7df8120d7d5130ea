import { assertEquals, assertRejects } from "@std/assert";
import { join } from "@std/path";
import { denoFiles } from "../../../../cli/api/files.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { findScenarios } from "../../../../src/verify/scenario/discover.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { temporaryFolder } from "../../../support/temporary_folder.ts";

const SCENARIO = '{ "command": [], "steps": [] }';

async function namesIn(texts, ...paths) {
  return (await findScenarios(new MemoryFiles(texts), paths)).sources.map(({ name }) => name);
}

Deno.test("a folder is searched in depth, passing over what is no scenario", async () => {
  const texts = {
    "t/z.JSONC": SCENARIO,
    "t/sub/a.json": SCENARIO,
    "t/broken.jsonc": "{ steps: [",
    "t/empty.jsonc": "",
    "t/package.json": '{ "name": "app" }',
    "t/notes.txt": SCENARIO,
    "t/.vscode/tasks.json": SCENARIO,
    "t/node_modules/x.json": SCENARIO,
  };

  assertEquals(await namesIn(texts, "t"), ["broken", "empty", "sub/a", "z"]);
});

Deno.test("a scenario named twice runs once, and like names keep their folders", async () => {
  const texts = { "t/one/a.jsonc": SCENARIO, "t/two/a.jsonc": SCENARIO };

  assertEquals(await namesIn(texts, "t/two", "t/one/a.jsonc", "./t/one"), ["one/a", "two/a"]);
  assertEquals(await namesIn(texts, "t/one/a.jsonc"), ["a"]);
});

Deno.test("a path without scenarios is an error, even beside one that has some", async () => {
  const texts = { "t/a.jsonc": SCENARIO, "u/readme.md": "" };

  await assertRejects(() => namesIn(texts, "t", "u"), UsageError, "no scenario in u");
  await assertRejects(() => namesIn(texts, "t", "v"), UsageError, "no file or folder v");
});

Deno.test("two scenarios that would write the same files are refused", async () => {
  const texts = { "t/a.jsonc": SCENARIO, "t/A.json": SCENARIO };

  await assertRejects(() => namesIn(texts, "t"), UsageError, "Rename one");
});

Deno.test("a misspelt or malformed scenario counts, and other JSON is passed over", async () => {
  const scenarios = {
    "t/1.json": '{ "$schema": "../scenario.schema.json", "program": [], "actions": [] }',
    "t/2.json": '{ "comand": [], "stpes": [] }',
    "t/3.json": '{ "extends": "base.json", "step": [] }',
    "t/4.json": '{ "env": { "A": "1", "command": [], "steps": [] }',
    "t/5.json": "\uFEFF// Hi\r\n{ 'Command': [] }",
  };
  const others = {
    "t/a.json": '{ "tasks": [{ "command": "make", "steps": [] }] }',
    "t/b.json": '{ "$schema": "https://example.com/tsconfig", "extends": "./base.json" }',
    "t/c.json": '{ "commands": ["command"], "note": "steps: none" } // "steps": []',
    "t/d.json": `[${'{ "command": "ls" },'.repeat(500_000)}]`,
  };

  const { sources, passedOver } = await findScenarios(
    new MemoryFiles({ ...scenarios, ...others }),
    ["t"],
  );

  assertEquals(sources.map(({ name }) => name), ["1", "2", "3", "4", "5"]);
  assertEquals(passedOver.map((path) => path.replace("\\", "/")), Object.keys(others));
});

Deno.test("linked folders are searched once each, and never in a circle", async () => {
  using folder = temporaryFolder();
  const at = (path) => join(folder.path, path);
  for (const path of ["t/real/a.jsonc", "shared/b.jsonc", "outside.jsonc"]) {
    await denoFiles.replace(at(path), SCENARIO);
  }
  const links = { "t/linked": "shared", "t/alias": "t/real", "shared/back": "t", "t/up": "." };
  for (const [link, target] of Object.entries({ ...links, "t/gone": "none", "t/loop": "t/loop" })) {
    await Deno.symlink(at(target), at(link), { type: "junction" });
  }

  const { sources, passedOver } = await findScenarios(denoFiles, [at("t")]);

  assertEquals(sources.map(({ name }) => name), ["linked/b", "real/a"]);
  assertEquals(passedOver, [at("t/gone"), at("t/loop")]);
});
