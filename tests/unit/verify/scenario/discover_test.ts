import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { UsageError } from "../../../../src/support/errors.ts";
import { findScenarios, parseShard, takeShard } from "../../../../src/verify/scenario/discover.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";

const SCENARIO = '{ "command": [], "steps": [] }';

async function namesIn(texts, ...paths) {
  return (await findScenarios(new MemoryFiles(texts), paths)).map(({ name }) => name);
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

Deno.test("shards split the scenarios evenly, with none left out or run twice", () => {
  const shards = ["1/3", "2/3", "3/3"].map((text) => takeShard([1, 2, 3, 4], parseShard(text)));

  assertEquals(shards, [[1, 4], [2], [3]]);
  for (const text of ["0/3", "4/3", "1", "a/b"]) assertThrows(() => parseShard(text), UsageError);
});
