// Rules about the project as a whole, which no one module could check.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { PERMISSION_FLAGS, RUNTIME_FLAGS } from "../../cli/roles/own_command.ts";
import { VERSION } from "../../cli/version.ts";
import { filesIn } from "../support/manual.ts";

const ROOT = new URL("../../", import.meta.url);
const read = (path) => Deno.readTextFileSync(new URL(path, ROOT));
const config = JSON.parse(read("deno.json"));

const sourcesIn = (folder) => filesIn(folder, ".ts");

const filesMatching = (folder, pattern) =>
  [...sourcesIn(folder)].filter((path) =>
    pattern.test(read(path).replace(/^ *(\/?\*|\/\/).*/gm, ""))
  );

/** From the top down. A folder imports from its own row or those below. */
const LAYERS = [
  ["cli", "mod.ts"],
  ["ffi"],
  ["src/session", "src/verify"],
  ["src/termverify"],
  ["src/terminal", "src/console"],
  ["src/screen", "src/keys"],
  ["src/ports", "src/support"],
];
const SOURCES = ["mod.ts", ...["cli/", "ffi/", "src/"].flatMap((folder) => [...sourcesIn(folder)])];
const layerOf = (path) =>
  LAYERS.findIndex((row) => row.some((top) => `${path}/`.startsWith(`${top}/`)));

/** Each import between two sources, as `[from, to, isTypeOnly]`. */
const IMPORTS = SOURCES.flatMap((path) =>
  [
    ...read(path).matchAll(
      /^(?:import|export)( type)?[^;"]* from "(\.[^"]+)"|\bimport\("(\.[^"]+)"/gm,
    ),
  ]
    .map(([, type, statically, dynamically]) => [
      path,
      new URL(statically ?? dynamically, new URL(path, ROOT)).href.slice(ROOT.href.length),
      Boolean(type),
    ])
);

/** The nodes that are left when those which lead into no cycle have been taken away. */
function inCycles(edges) {
  const sources = new Set(edges.map(([from]) => from));
  const targets = new Set(edges.map(([, to]) => to));
  const rest = edges.filter(([from, to]) => from !== to && sources.has(to) && targets.has(from));
  return rest.length === edges.length ? [...sources] : inCycles(rest);
}

Deno.test("every source is in a layer, and imports point down", () => {
  assertEquals(SOURCES.filter((path) => layerOf(path) < 0), []);
  assertEquals([...sourcesIn("ffi/")].filter((path) => !/^ffi\/(win32|linux)\//.test(path)), []);
  assertEquals(IMPORTS.filter(([from, to]) => layerOf(to) < layerOf(from)), []);
});

Deno.test("neither modules nor neighbouring folders import each other in a cycle", () => {
  assertEquals(inCycles([["a", "b"], ["b", "a"], ["b", "c"]]), ["a", "b"]);
  assertEquals(inCycles(IMPORTS.filter(([, , isTypeOnly]) => !isTypeOnly)), []);
  for (const depth of [2, 3]) {
    const folderOf = (path) => path.split("/").slice(0, -1).slice(0, depth).join("/");
    const folders = IMPORTS.map(([from, to]) => [from, to].map(folderOf))
      .filter((pair) =>
        pair.every((folder) => /^src\//.test(folder) && folder.split("/").length === depth)
      );
    assertEquals(inCycles(folders), []);
  }
});

Deno.test("src/ never touches the runtime", () => {
  assertEquals(filesMatching("src/", /\bDeno\.|\bconsole\.(log|error)/), []);
});

Deno.test("only dure mcp loads the MCP SDK", () => {
  const users = ["cli/", "ffi/", "src/"].flatMap((top) => filesMatching(top, /@modelcontext/));
  assertEquals(users, ["cli/mcp/mcp_sdk.ts"]);
  const entries = IMPORTS.filter(([from, to]) => /^cli\/mcp/.test(to) && !/^cli\/mcp/.test(from));
  assertEquals(new Set(entries.map(([from]) => from)), new Set(["cli/commands/mcp.ts"]));
});

Deno.test("no two sources export the same name", () => {
  const exported = /^export (?:async )?(?:function\*?|class|interface|type|const) (\w+)/gm;
  const names = SOURCES.flatMap((
    path,
  ) => [...new Set(read(path).matchAll(exported).map(([, name]) => name))]);
  assertEquals(names.filter((name, index) => names.indexOf(name) !== index), []);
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
  assertEquals(/^## (\d.*)/m.exec(read("CHANGELOG.md"))[1], VERSION);
});
