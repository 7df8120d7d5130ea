import { dirname, join, SEPARATOR } from "@std/path";
import type { Files } from "../../ports/files.ts";

/**
 * The files at any depth of `root`, and the links that lead to no file or folder. Names that start
 * with a dot and `node_modules` are left out. A folder that has several paths is searched once, by
 * the one with the fewest links.
 */
export async function* filesUnder(
  files: Files,
  root: string,
): AsyncGenerator<{ path: string; isFile: boolean }> {
  const searched = new Set<string>();
  const linked = [root];
  const top = withSeparator(await files.realPath(root));

  async function* search(folder: string): AsyncGenerator<{ path: string; isFile: boolean }> {
    const real = withSeparator(await files.realPath(folder));
    // A link to a folder above the root would bring in all of the root's neighbours.
    if (searched.has(real) || (real !== top && top.startsWith(real))) return;
    searched.add(real);
    const entries = (await files.list(folder)).sort((a, b) => a.name < b.name ? -1 : 1);
    for (const { name, kind, isLink } of entries) {
      if (name.startsWith(".") || name === "node_modules") continue;
      const path = join(folder, name);
      if (kind === "directory" && isLink) linked.push(path);
      else if (kind === "directory") yield* search(path);
      else if (kind === "file" || isLink) yield { path, isFile: kind === "file" };
    }
  }

  for (const folder of linked) yield* search(folder);
}

/** The files in the folder of the file at `path`. */
export async function filesBeside(files: Files, path: string): Promise<string[]> {
  const folder = dirname(path);
  const entries = await files.list(folder);
  return entries.flatMap(({ name, kind }) => kind === "file" ? [join(folder, name)] : []);
}

function withSeparator(folder: string): string {
  return folder.endsWith(SEPARATOR) ? folder : folder + SEPARATOR;
}
