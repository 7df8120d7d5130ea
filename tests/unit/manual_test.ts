// What can be checked in the manual without running it. The examples_test.ts files run it.

import { assert, assertEquals, assertExists } from "@std/assert";
import { dirname, join, normalize } from "node:path/posix";
import { existsSync } from "node:fs";
import { flagsOf } from "../../cli/command.ts";
import { commandNamed, COMMANDS } from "../../cli/commands.ts";
import { Invocation } from "../../cli/invocation.ts";
import { HOST_COMMAND, hostOptionsOf } from "../../cli/remote/host_options.ts";
import { parseConfig } from "../../src/session/store/config.ts";
import { parseJsonc } from "../../src/support/jsonc.ts";
import { scenarioSchema } from "../../src/verify/scenario/schema.ts";
import { projectPath } from "../support/dure.ts";
import { dureArguments, EXAMPLES, FENCED, PAGES } from "../support/manual.ts";

const proseOf = (text) => text.replace(FENCED, "");
const examplesIn = (...languages) =>
  EXAMPLES.filter(({ language }) => languages.includes(language));

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(text) {
  return proseOf(text).match(/(?<=^#+ ).*/gm)
    .map((heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

/** Each link within the project, as `{ from, to, anchor }`. */
const LINKS = [...PAGES].flatMap(([from, text]) =>
  [...proseOf(text).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => (
    { from, to: path ? normalize(join(dirname(from), path)) : from, anchor }
  ))
);

Deno.test("every link in the manual leads to a file and a heading", () => {
  const broken = LINKS.filter(({ to, anchor }) =>
    !existsSync(projectPath(to)) || (anchor && !anchorsOf(PAGES.get(to)).includes(anchor))
  );

  assertEquals(broken, []);
});

Deno.test("the README links to every page", () => {
  const linked = LINKS.filter(({ from }) => from === "README.md").map(({ to }) => to);
  const pages = [...PAGES.keys()].filter((path) => !/README|SKILL/.test(path));

  assertEquals(pages.filter((path) => !linked.includes(path)), []);
});

Deno.test("the manual names every command and option", () => {
  const manual = [...PAGES.values()].join("\n");
  const names = [...COMMANDS, HOST_COMMAND].flatMap(({ name, flags = {} }) => [
    `dure ${name}`,
    ...Object.keys(flags).map((flag) => `--${flag}`),
  ]);

  assertEquals(names.filter((name) => !manual.includes(name)), []);
});

Deno.test("the manual's prose and usage lines name only commands and options that exist", () => {
  const mentions = [
    ...[...PAGES.values()].flatMap((text) => proseOf(text).match(/(?<=`)dure [a-z][^`]*/g) ?? []),
    ...examplesIn("text").flatMap(({ code }) => code.match(/^dure [a-z].*/gm) ?? []),
  ];

  assert(mentions.length > COMMANDS.length);
  for (const mention of mentions) {
    const command = commandNamed(mention.split(/\s/)[1]);
    assertExists(command, mention);
    const flags = mention.match(/(?<=--)[a-z][a-z-]*/g) ?? [];
    assertEquals(flags.filter((flag) => !(flag in flagsOf(command))), [], mention);
  }
});

Deno.test("dure accepts every command line in the manual's examples", () => {
  const commandLines = examplesIn("console", "powershell", "sh", "yaml")
    .flatMap(({ code }) => code.replaceAll(/\$\{\{.*?\}\}/g, "1").split("\n"))
    .map(dureArguments).filter((args) => args?.length > 0)
    .map((args) => args[0] === "--host" ? hostOptionsOf(args).args : args);

  assert(commandLines.length > COMMANDS.length);
  for (const [name, ...args] of commandLines) {
    assertExists(commandNamed(name), name);
    new Invocation(commandNamed(name), args);
  }
});

Deno.test("the manual's configs, scenarios and steps are valid", () => {
  const tables = PAGES.get("docs/reference/scenarios.md").match(/^\| Step .*\n(\|.*\n)+/gm);
  const steps = tables.flatMap((table) => table.match(/(?<=^\| `)\{[^`]*/gm));
  const files = examplesIn("json", "jsonc").filter(({ isIgnored }) => !isIgnored);

  assert(steps.length > 0 && files.length > 0);
  for (const code of [...steps, ...files.map(({ code }) => code)]) {
    if (code.includes("config.jsonc")) parseConfig(code, code);
    else parseJsonc(/"steps"/.test(code) ? code : `{ "steps": [${code}] }`, scenarioSchema, code);
  }
});
