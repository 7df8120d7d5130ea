/** Which files are the scenarios of a run, and what each is called. */
import { parse } from "@std/jsonc";
import { common, dirname, extname, resolve, SEPARATOR_PATTERN } from "@std/path";
import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";
import { valuesIn } from "../../support/jsonc_outline.ts";
import { closest } from "../../support/suggest.ts";
import { filesBeside, filesUnder } from "./folder_search.ts";

export const MAX_SCENARIO_MIB = 8;

export interface ScenarioSource {
  readonly path: string;
  readonly name: string;
}

export interface Discovery {
  readonly sources: readonly ScenarioSource[];
  /** The JSON files that are no scenarios, and the links that lead nowhere. */
  readonly passedOver: readonly string[];
  /** The snapshot files in the folders, and those named after the files that were given. */
  readonly snapshots: readonly string[];
}

const JSON_FILE = /\.jsonc?$/i;
/** `SCENARIO.NAME.snap`. Test frameworks name their own after a source file, as in `a.ts.snap`. */
const SNAPSHOT_FILE = /\.(?![cm]?[jt]sx?\.)[^./\\]+\.snap$/i;
const REQUIRED_KEYS = ["command", "steps"];

/**
 * The scenarios at `paths`, each once, in an order that is the same on every machine.
 *
 * @throws {UsageError} If a path has none, or two would have one name.
 */
export async function findScenarios(files: Files, paths: readonly string[]): Promise<Discovery> {
  if (paths.length === 0) throw new UsageError("No scenario was named\nGive a file or a folder");
  const folders: string[] = [];
  const [scenarios, passedOver, snapshots] = [0, 1, 2].map(() => new Map<string, string>());
  const keep = (kept: Map<string, string>, path: string) => kept.set(resolve(path), path);
  for (const path of paths) {
    const kind = await files.kindOf(path);
    if (kind === undefined) throw noScenario(`There is no file or folder ${path}`);
    folders.push(resolve(kind === "directory" ? path : dirname(path)));
    if (kind === "file") {
      keep(scenarios, path);
      for (const each of await snapshotsBeside(files, path)) keep(snapshots, each);
      continue;
    }
    let hasScenario = false;
    for await (const { path: each, isFile } of filesUnder(files, path)) {
      if (isFile && SNAPSHOT_FILE.test(each)) keep(snapshots, each);
      else if (isFile && !JSON_FILE.test(each)) continue;
      else if (isFile && await mayBeScenario(files, each)) {
        keep(scenarios, each);
        hasScenario = true;
      } else keep(passedOver, each);
    }
    if (!hasScenario) throw noScenario(`There is no scenario in ${path}`);
  }
  for (const absolute of scenarios.keys()) passedOver.delete(absolute);
  return {
    sources: nameScenarios(scenarios, common(folders)),
    passedOver: [...passedOver.values()].sort(),
    snapshots: [...snapshots.values()].sort(),
  };
}

/** @param found Each scenario's path as it was given, by its absolute path. */
function nameScenarios(found: ReadonlyMap<string, string>, base: string): ScenarioSource[] {
  const named = new Map<string, ScenarioSource>();
  for (const [absolute, path] of found) {
    const stem = absolute.slice(base.length, absolute.length - extname(path).length);
    // Paths on two drives have no folder in common, so a drive's letter may be part of a name.
    const name = stem.replace(":", "").split(SEPARATOR_PATTERN).filter(Boolean).join("/");
    const twin = named.get(name.toLowerCase());
    if (twin) {
      throw new UsageError(
        `${twin.path} and ${path} would share their snapshots and transcripts\nRename one of them`,
      );
    }
    named.set(name.toLowerCase(), { path, name });
  }
  return [...named.values()].sort((a, b) => a.name < b.name ? -1 : 1);
}

/** Those of `a.jsonc` start with `a.`, except for those of a neighbour such as `a.b.jsonc`. */
async function snapshotsBeside(files: Files, scenario: string): Promise<string[]> {
  const prefixOf = (path: string) => `${resolve(path).replace(JSON_FILE, "")}.`.toLowerCase();
  const own = prefixOf(scenario);
  const related = (await filesBeside(files, scenario)).filter((path) =>
    prefixOf(path).startsWith(own)
  );
  const others = related.filter((path) => JSON_FILE.test(path)).map(prefixOf)
    .filter((prefix) => prefix !== own);
  return related.filter((path) =>
    SNAPSHOT_FILE.test(path) && !others.some((prefix) => prefixOf(path).startsWith(prefix))
  );
}

/**
 * The folder is also where the app runs, so it may hold other JSON. A scenario that is misspelt,
 * malformed, empty or in UTF-16 has to count, so that loading it reports the fault.
 */
async function mayBeScenario(files: Files, path: string): Promise<boolean> {
  const text = new TextDecoder().decode(await files.read(path, MAX_SCENARIO_MIB * 1024 * 1024));
  if (text.includes("\0") || text.trim() === "") return true;
  const keys = valuesIn(text).filter(({ path }) => path.length === 1)
    .flatMap(({ path: [key] }) => typeof key === "string" ? [key.toLowerCase()] : []).toArray();
  if (REQUIRED_KEYS.some((key) => keys.includes(key))) return true;
  if (keys.includes("$schema") && /"\$schema"\s*:\s*"[^"]*(\bdure|scenario)/i.test(text)) {
    return true;
  }
  // A bracket or a quote that is missing or extra hides which keys are at the top.
  const isMalformed = () => !parses(text) && /\bsteps\b\W?\s*:/i.test(text);
  const misspelt = new Set(keys.map((key) => closest(key, REQUIRED_KEYS)).filter(Boolean)).size;
  return misspelt + Number(keys.includes("extends")) >= 2 || isMalformed();
}

function parses(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

function noScenario(cause: string): UsageError {
  return new UsageError(
    `${cause}\nA scenario is a .jsonc or .json file with "command" and "steps"`,
  );
}
