// Rules about the project as a whole, which no one module could check.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { PERMISSION_FLAGS, RUNTIME_FLAGS } from "../../cli/roles/own_command.ts";
import { VERSION } from "../../cli/version.ts";

const ROOT = new URL("../../", import.meta.url);
const read = (path) => Deno.readTextFileSync(new URL(path, ROOT));
const config = JSON.parse(read("deno.json"));

function* sourcesIn(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(folder, ROOT))) {
    if (isDirectory) yield* sourcesIn(`${folder}${name}/`);
    else if (name.endsWith(".ts")) yield folder + name;
  }
}

const filesMatching = (folder, pattern) =>
  [...sourcesIn(folder)].filter((path) =>
    pattern.test(read(path).replace(/^ *(\/?\*|\/\/).*/gm, ""))
  );

Deno.test("imports point one way, and src/ never touches the runtime", () => {
  assertEquals(filesMatching("src/", /"(\.\.\/)+(ffi|cli)\/|\bDeno\.|\bconsole\.(log|error)/), []);
  assertEquals(filesMatching("ffi/", /"(\.\.\/)+cli\//), []);
});

Deno.test("dure's permissions are FFI, read and write, however it is started", () => {
  const flagsIn = (text) => text.match(/--(allow-[a-z]+|no-prompt|v8-flags)[^\s"]*/g);

  assertEquals(PERMISSION_FLAGS, ["--allow-ffi", "--allow-read", "--allow-write", "--no-prompt"]);
  assertEquals(RUNTIME_FLAGS.filter((flag) => !flag.startsWith("--v8-flags=")), PERMISSION_FLAGS);
  assertEquals(flagsIn(config.tasks.dure), RUNTIME_FLAGS);
  assertEquals(flagsIn(read("tests/winrig/dure")), RUNTIME_FLAGS);
  assertEquals(flagsIn(read("tests/winrig/launcher/dure.c")), RUNTIME_FLAGS);
  assertStringIncludes(read(".ci/compile.ts"), "...RUNTIME_FLAGS");
  assertEquals(flagsIn(read(".ci/compile.ts")), null);
});

Deno.test("the rig's import map names the packages and versions of deno.json", () => {
  const mapped = JSON.parse(read("tests/winrig/import_map.json")).imports;
  const packageOf = (name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0];

  assertEquals(new Set(Object.keys(mapped).map(packageOf)), new Set(Object.keys(config.imports)));
  for (const [name, target] of Object.entries(mapped)) {
    const wanted = name.startsWith("@std/")
      ? `npm:deno-std@1.4.0/${name.split("/")[1]}/`
      : config.imports[packageOf(name)];
    assertStringIncludes(target.replace("npm:/", "npm:"), wanted);
  }
});

Deno.test("every dependency is pinned to one version", () => {
  assertEquals(
    Object.values(config.imports).filter((target) => !/@\d+\.\d+\.\d+$/.test(target)),
    [],
  );
});

Deno.test("the version is the same in the program, the package and the changelog", () => {
  assertEquals(config.version, VERSION);
  assertEquals(/^## (.*)/m.exec(read("CHANGELOG.md"))[1], VERSION);
});
