// The manual and the JSDoc, read for the tests that keep them true. docs/development.md has the rules.

import { projectPath } from "./dure.ts";

/** The paths, from the project's root, of the files below `folder` that have the extension. */
export function* filesIn(folder, extension) {
  for (const { name, isDirectory } of Deno.readDirSync(projectPath(folder))) {
    if (isDirectory) yield* filesIn(`${folder}${name}/`, extension);
    else if (name.endsWith(extension)) yield folder + name;
  }
}

const read = (path) => Deno.readTextFileSync(projectPath(path));

export const FENCED = /^```(\w*)( ignore)?\n([^]*?)^```$/gm;
const FILE_COMMENT = /^(?:\/\/|#) ([\w/]+\.\w+)\n/;
const SESSION_IMPORT =
  /^import \{[^}]*\b(start|shell|open|openOrStart|list)\b[^}]*\} from "@dure\/dure"/m;

/** The text of each page, by its path. */
export const PAGES = new Map(
  ["README.md", "CHANGELOG.md", ...filesIn("docs/", ".md")].map((path) => [path, read(path)]),
);

/** Each code block of the pages and the JSDoc. `system` says where it runs, if it does. */
export const EXAMPLES = [
  ...PAGES,
  ...["cli/", "ffi/", "src/"].flatMap((folder) => [...filesIn(folder, ".ts")])
    .map((path) => [path, read(path).replace(/^ *\* ?/gm, "")]),
].flatMap(([path, text]) =>
  [...text.matchAll(FENCED)].map(([, language, ignored, code]) => ({
    path,
    language,
    code,
    isIgnored: ignored !== undefined,
    file: FILE_COMMENT.exec(code)?.[1],
    system: ignored ? undefined : systemOf(language, code),
  }))
);

function systemOf(language, code) {
  if (language === "ts") return SESSION_IMPORT.test(code) ? "windows" : "linux";
  return { powershell: "windows", sh: "linux" }[language];
}

/** The examples that run on `system`, with the files that they need, by the path of their page. */
export function examplesFor(system) {
  const pages = Map.groupBy(
    EXAMPLES.filter((example) => example.system === system || example.file),
    ({ path }) => path,
  );
  return [...pages].filter(([, examples]) => examples.some((each) => each.system === system));
}

/** The words of a line of PowerShell or sh, less their quotes and any comment. */
export function wordsOf(line) {
  const words = line.match(/"[^"]*"|'[^']*'|#.*|\S+/g) ?? [];
  return words.filter((word) => !word.startsWith("#"))
    .map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
}

/** The arguments of the dure command in a line, if it has one. */
export function dureArguments(line) {
  const words = wordsOf(line);
  if (!words.includes("dure")) return undefined;
  const args = words.slice(words.indexOf("dure") + 1);
  const end = args.findIndex((word) => ["|", ">", "}"].includes(word));
  return end < 0 ? args : args.slice(0, end);
}

/** The import map of a project that uses this checkout, and gets its packages as these tests do. */
export function userImportMap() {
  const { imports } = JSON.parse(read("tests/winrig/import_map.json"));
  imports["@dure/dure"] = import.meta.resolve("../../mod.ts");
  return JSON.stringify({ imports });
}

/** A `ts` example as a module. As in `deno test --doc`, JSDoc may use its own module's exports. */
export function moduleOf({ path, code }) {
  if (PAGES.has(path) || /^import /m.test(code)) return code;
  const names = read(path).match(/(?<=^export (class|(async )?function) )\w+/gm);
  return `import { ${names} } from "${import.meta.resolve(`../../${path}`)}";\n${code}`;
}
