// The manual's pages, for the tests that keep it true.

export const ROOT = new URL("../../", import.meta.url);

function* filesIn(folder, extension) {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(folder, ROOT))) {
    if (isDirectory) yield* filesIn(`${folder}${name}/`, extension);
    else if (name.endsWith(extension)) yield folder + name;
  }
}

/** The text of each page, by its path from the project's root. */
export const PAGES = new Map(
  ["README.md", "CHANGELOG.md", ...filesIn("docs/", ".md")]
    .map((path) => [path, Deno.readTextFileSync(new URL(path, ROOT))]),
);
