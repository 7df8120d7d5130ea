// deno task bundle [FLAG…]: writes dist/dure.js, and beside it the files that it loads.
//
// Each command and each hidden process is one file, with a copy of all that it needs. Help, `--host`
// and a command line that does not begin with a command's name load shared chunks instead.

import { runDeno } from "./run_deno.ts";

/** A process that runs from an earlier bundle may still load one of its chunks. */
const KEEP_CHUNKS_MS = 7 * 24 * 3_600_000;

/** Each is imported as its key, and holds no state or class that the rest of dure shares. */
const LIBRARIES = {
  "re2js": 'export { RE2JS } from "re2js";',
  "string-width": 'export { default } from "string-width";',
  "./mcp_sdk.ts": exportAll("cli/mcp/mcp_sdk.ts"),
};
const ROLES = {
  "./roles/supervisor.ts": exportAll("cli/roles/supervisor.ts"),
  "./roles/probe.ts": exportAll("cli/roles/probe.ts"),
  "./complete.ts": exportAll("cli/complete.ts"),
};
const COMMANDS = [...Deno.readDirSync("cli/commands")].map(({ name }) => name.replace(".ts", ""));
// When `dispatch` loads the command, it gets the very file that it is in.
const ACTIONS = Object.fromEntries(COMMANDS.map((name) => [
  `./commands/${name}.ts`,
  `${exportAll("cli/dispatch.ts")} export { default } from "../../cli/commands/${name}.ts";`,
]));

function exportAll(path: string): string {
  return `export * from "../../${path}";`;
}

/** The file in dist that stands for an import, without its extension. */
function stemOf(specifier: string): string {
  return specifier.replace(/^\.\/|\.ts$/g, "").replaceAll("/", "-");
}

/** Bundles the `entries`. What they import of `externals` stays an import, of that one's file. */
async function bundle(entries: string[], externals: object, ...flags: string[]): Promise<void> {
  const specifiers = Object.keys(externals);
  const output = Deno.makeTempDirSync({ dir: staging });
  await runDeno(
    ...["bundle", "--quiet", "--minify", `--outdir=${output}`, ...flags, ...Deno.args],
    ...specifiers.map((specifier) => `--external=${specifier}`),
    ...entries,
  );
  for (const { name } of Deno.readDirSync(output)) {
    const code = Deno.readTextFileSync(`${output}/${name}`).replace(
      /(import\(|from)"([^"]+)"/g,
      (whole, word, path) => specifiers.includes(path) ? `${word}"./${stemOf(path)}.js"` : whole,
    );
    // The entry and the command table import what only one kind of process needs.
    const choices = name === "main.js"
      ? /(import)\(("[^"]+")\)/g
      : /(load:\(\)=>import)\(("[^"]+")\)/g;
    files.set(name, code.replace(choices, (_, call, path) => `${call}(${unseen(path)})`));
  }
}

/**
 * Hides an import's specifier from `deno run`, which at start-up reads every file that it can see an
 * import of. That would double a command's time. Such an import needs the read permission.
 */
function unseen(specifier: string): string {
  return `String(${specifier})`;
}

function writeEntries(sources: Record<string, string>): string[] {
  return Object.entries(sources).map(([specifier, source]) => {
    const path = `${staging}/${stemOf(specifier)}.ts`;
    Deno.writeTextFileSync(path, source);
    return path;
  });
}

/** Code that runs a command from its own file, if the command line begins with one. */
function shortcut(): string {
  const load = `import(${unseen('"./commands-"+Deno.args[0]+".js"')})`;
  return `if(${JSON.stringify(COMMANDS)}.includes(Deno.args[0]))` +
    `Deno.exit(await(await ${load}).dispatch(Deno.args,import.meta.url)|0);`;
}

Deno.mkdirSync("dist", { recursive: true });
const staging = Deno.makeTempDirSync({ dir: "dist" });
addEventListener("unload", () => Deno.removeSync(staging, { recursive: true }));
const files = new Map<string, string>();
// The first runs alone: it may have to download esbuild, and two downloads at once break each other.
await bundle(writeEntries(LIBRARIES), {});
await Promise.all([
  bundle(writeEntries({ ...ROLES, ...ACTIONS }), { ...LIBRARIES, ...ACTIONS }),
  bundle(["cli/main.ts"], { ...LIBRARIES, ...ROLES }, "--code-splitting"),
]);
// For `deno compile`, which embeds only what it can see an import of.
const imports = files.keys().filter((name) => name !== "main.js").map((name) =>
  `import("./${name}");`
);
files.set("modules.js", [...imports].join("\n"));
files.set("dure.js", shortcut() + files.get("main.js"));
files.delete("main.js");

// Written aside and renamed, the entry last, so that a dure that starts meanwhile finds all it needs.
for (const [name, code] of files) {
  Deno.writeTextFileSync(`${staging}/${name}`, code);
  Deno.renameSync(`${staging}/${name}`, `dist/${name}`);
}
for (const { name } of [...Deno.readDirSync("dist")]) {
  if (!name.endsWith(".js")) continue;
  const age = Date.now() - Deno.statSync(`dist/${name}`).mtime!.getTime();
  if (age > KEEP_CHUNKS_MS) Deno.removeSync(`dist/${name}`);
}
