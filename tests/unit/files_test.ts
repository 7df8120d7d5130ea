import { assertEquals, assertRejects } from "@std/assert";
import { join } from "@std/path";
import { denoFiles } from "../../cli/api/files.ts";
import { DureError } from "../../src/support/errors.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";

Deno.test("replace() makes the folder, swaps the content and leaves nothing else", async () => {
  using folder = temporaryFolder();
  const path = join(folder.path, "new", "a.txt");

  await denoFiles.replace(path, "one");
  await denoFiles.replace(path, "twö");

  assertEquals(Deno.readTextFileSync(path), "twö");
  assertEquals((await denoFiles.list(join(folder.path, "new"))).map(({ name }) => name), ["a.txt"]);
});

Deno.test("replace() refuses to take the place of a folder, naming it", async () => {
  using folder = temporaryFolder();

  await assertRejects(() => denoFiles.replace(folder.path, ""), DureError, folder.path);

  assertEquals(await denoFiles.kindOf(folder.path), "directory");
});

Deno.test("read() stops one byte past the limit, and gives nothing for a missing file", async () => {
  using folder = temporaryFolder();
  const path = join(folder.path, "a.bin");

  assertEquals(await denoFiles.read(path, 2), undefined);
  Deno.writeFileSync(path, new Uint8Array([1, 2, 3, 4, 5]));
  assertEquals(await denoFiles.read(path, 2), new Uint8Array([1, 2, 3]));
  assertEquals(await denoFiles.read(path, 5), new Uint8Array([1, 2, 3, 4, 5]));
});

Deno.test("replace() keeps a link a link, and a private file private", {
  // Windows lets only some accounts make links, and has no mode bits.
  ignore: Deno.build.os === "windows",
}, async () => {
  using folder = temporaryFolder();
  const [file, link] = ["file", "link"].map((name) => join(folder.path, name));
  Deno.writeTextFileSync(file, "old", { mode: 0o600 });
  Deno.symlinkSync(file, link);

  await denoFiles.replace(link, "new");

  assertEquals([Deno.readTextFileSync(file), Deno.statSync(file).mode & 0o777], ["new", 0o600]);
});
