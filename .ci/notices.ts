// notices.ts DENO TERMINAL: prints the licence notices of all that dure.exe holds. The two folders
// hold the sources of denoland/deno and microsoft/terminal, at the versions in the exe. Needs cargo.

import { dirname, join } from "@std/path";
import { BUNDLED_HOST_VERSION } from "../ffi/win32/bundled_host_files.ts";

interface Component {
  readonly name: string;
  readonly folder: string;
  /** What its manifest says, for one that ships no licence file. */
  readonly terms?: string;
}

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const TARGETS = ["x86_64", "aarch64"].flatMap((processor) =>
  ["pc-windows-msvc", "unknown-linux-gnu", "apple-darwin"].map((system) => `${processor}-${system}`)
);

function outputOf(program: string, args: string[], cwd?: string): string {
  const { success, stdout } = new Deno.Command(program, { args, cwd, stderr: "inherit" })
    .outputSync();
  if (!success) throw new Error(`${program} ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout);
}

/** The npm packages that the command line imports, and theirs in turn. */
function npmPackages(flags: string[]): Component[] {
  const { modules, npmPackages } = JSON.parse(
    outputOf(Deno.execPath(), ["info", "--json", ...flags, "cli/main.ts"]),
  );
  const ids = new Set<string>(
    modules.flatMap((each: { npmPackage?: string }) => each.npmPackage ?? []),
  );
  for (const id of ids) for (const next of npmPackages[id].dependencies) ids.add(next);
  return [...ids].map((id) => {
    const folder = npmPackages[id].localPath;
    const { license, repository } = JSON.parse(Deno.readTextFileSync(join(folder, "package.json")));
    return { name: id, folder, terms: license && `${license}; ${repository?.url ?? repository}` };
  });
}

/** The crates that are linked into Deno's runtime, V8 among them. */
function crates(deno: string): Component[] {
  const cargo = (...args: string[]) => outputOf("cargo", [...args, "--locked"], deno);
  const tree = cargo(
    ...["tree", "--package=denort", "--edges=normal,no-proc-macro", "--prefix=none"],
    ...TARGETS.map((target) => `--target=${target}`),
  );
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(
    cargo("metadata", "--format-version=1", ...TARGETS.map((each) => `--filter-platform=${each}`)),
  );
  return packages.flatMap((crate: Record<string, string>) => {
    const name = `${crate.name} v${crate.version}`;
    // A crate with no source is Deno's own.
    if (!linked.has(name) || !crate.source) return [];
    const terms = crate.license && `${crate.license}; ${crate.repository ?? crate.authors}`;
    return { name, folder: dirname(crate.manifest_path), terms };
  });
}

/** Also those of the C libraries that a package vendors, down to `depth` folders. */
function* noticesIn(folder: string, depth: number): Generator<string> {
  for (const { name, isFile, isDirectory } of Deno.readDirSync(folder)) {
    const path = join(folder, name);
    if (isDirectory && depth > 0) yield* noticesIn(path, depth - 1);
    else if (isFile && NOTICE_FILE.test(name)) yield Deno.readTextFileSync(path).trim();
  }
}

const [deno, terminal, ...infoFlags] = Deno.args;
const holders = new Map<string, Set<string>>();

function add({ name, folder, terms }: Component, depth: number): void {
  const texts = [...noticesIn(folder, depth)];
  if (texts.length === 0 && !terms) throw new Error(`${name} names no licence`);
  for (const text of texts.length > 0 ? texts : [`Licence: ${terms}`]) {
    holders.set(text, (holders.get(text) ?? new Set()).add(name));
  }
}

add({ name: `Microsoft's ConPTY ${BUNDLED_HOST_VERSION}`, folder: terminal }, 0);
add({ name: `Deno ${Deno.version.deno} and its standard library`, folder: deno }, 0);
for (const component of [...npmPackages(infoFlags), ...crates(deno)]) add(component, 4);

console.log("dure.exe holds the software below, under the terms that follow each name.");
for (const [text, names] of holders) {
  console.log("%s", `\n${"=".repeat(100)}\n${[...names].join("\n")}\n${"-".repeat(100)}\n${text}`);
}
