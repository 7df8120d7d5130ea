/** Which files are the scenarios of a run, and what each is called. */
import { common, dirname, extname, join, resolve, SEPARATOR_PATTERN } from "@std/path";
import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";

export const MAX_SCENARIO_MIB = 8;

export interface ScenarioSource {
  readonly path: string;
  readonly name: string;
}

/** One of `count` equal parts of the scenarios. `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/**
 * The scenarios at `paths`, each once, in an order that is the same on every machine.
 *
 * @throws {UsageError} If a path has none, or two would have one name.
 */
export async function findScenarios(
  files: Files,
  paths: readonly string[],
): Promise<ScenarioSource[]> {
  const found = new Map<string, string>();
  const folders: string[] = [];
  for (const path of paths) {
    const kind = await files.kindOf(path);
    const here = kind === "directory" ? await Array.fromAsync(walk(files, path)) : [path];
    if (kind === undefined || here.length === 0) throw noScenario(path, kind !== undefined);
    folders.push(resolve(kind === "directory" ? path : dirname(path)));
    for (const each of here) found.set(resolve(each), each);
  }
  if (found.size === 0) throw new UsageError("No scenario was named\nGive a file or a folder");

  const base = common(folders);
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

/** Reads `2/5`: the second of five shards. */
export function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  return checkShard({ index, count }, text);
}

/** Deals the items out in turn, so that a folder of slow scenarios is spread over all shards. */
export function takeShard<T>(items: readonly T[], shard: Shard): T[] {
  const { index, count } = checkShard(shard, `${shard.index}/${shard.count}`);
  return items.filter((_, place) => place % count === index - 1);
}

function checkShard(shard: Shard, written: string): Shard {
  const { index, count } = shard;
  if ([index, count].every(Number.isSafeInteger) && index >= 1 && index <= count) return shard;
  throw new UsageError(
    `${JSON.stringify(written)} is not a shard\nGive its number from 1, then how many, as in 1/4`,
  );
}

async function* walk(files: Files, folder: string): AsyncGenerator<string> {
  for (const { name, isDirectory } of await files.list(folder)) {
    if (name.startsWith(".") || name === "node_modules") continue;
    const path = join(folder, name);
    if (isDirectory) yield* walk(files, path);
    else if (/\.jsonc?$/i.test(name) && await mayBeScenario(files, path)) yield path;
  }
}

/**
 * The folder is also where the app runs, so it may hold other JSON. The text is not parsed, and
 * what cannot be read as text counts: a broken scenario must be reported, never passed over.
 */
async function mayBeScenario(files: Files, path: string): Promise<boolean> {
  const text = new TextDecoder().decode(await files.read(path, MAX_SCENARIO_MIB * 1024 * 1024));
  return /\b(command|steps)\b\W?\s*:|\0|^\s*$/i.test(text);
}

function noScenario(path: string, isFolder: boolean): UsageError {
  return new UsageError(
    `${isFolder ? "There is no scenario in" : "There is no file or folder"} ${path}\n` +
      'A scenario is a .jsonc or .json file with "command" and "steps"',
  );
}
