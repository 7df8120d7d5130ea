import { type Command, type Flags, flagsOf, GLOBAL_FLAGS, usageOf } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import type { Output } from "./output.ts";

type Row = readonly [term: string, meaning: string];

const INTRODUCTION =
  `dure keeps a console app running when its terminal or SSH link dies, and gives it
back as it was. It also lets scripts drive that app, and tests terminal apps.`;

const EXIT_STATUSES = `Exit status: the app's own for run, resume and --until-exit. Otherwise 0, or
1 for a failure, 2 for bad usage, 3 for no such session and 4 for a timeout.`;

export function overview(output: Output): string {
  const groups = Map.groupBy(COMMANDS, (command) => command.group);
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  const own: Flags = {
    host: { help: 'Run it on a Windows machine, over ssh. See "dure --host --help"' },
    version: { help: "Show the version" },
  };
  return [
    INTRODUCTION,
    `${output.style("bold", "Usage:")} dure [--host DESTINATION] COMMAND [ARG…]`,
    ...groups.entries().map(([group, commands]) =>
      section(output, group, table(commands.map(({ name, summary }) => [name, summary]), width))
    ),
    section(output, "Options", table(flagRows({ ...GLOBAL_FLAGS, ...own }), width)),
    section(
      output,
      "Examples",
      examples(output, [
        ["Start a shell that outlives this terminal", "dure run pwsh"],
        ["Get it back", "dure resume"],
        ["Learn more about a command", "dure send --help"],
      ]),
    ),
    `SESSION is an id or a name.\n${EXIT_STATUSES}`,
  ].join("\n\n");
}

export function commandHelp(output: Output, command: Command): string {
  return [
    command.summary,
    `${output.style("bold", "Usage:")} ${usageOf(command)}`,
    ...command.details ? [command.details] : [],
    section(output, "Options", table(flagRows(flagsOf(command)))),
    section(output, "Examples", examples(output, command.examples)),
  ].join("\n\n");
}

function section(output: Output, title: string, lines: string[]): string {
  return [output.style("bold", `${title}:`), ...lines.map((line) => `  ${line}`)].join("\n");
}

function table(rows: Row[], width = Math.max(...rows.map(([term]) => term.length))): string[] {
  return rows.map(([term, meaning]) => `${term.padEnd(width)}  ${meaning}`);
}

function flagRows(flags: Flags): Row[] {
  return Object.entries(flags).map(([name, { value, short, repeats, help }]) => [
    [short && `-${short},`, `--${name}`, value].filter(Boolean).join(" "),
    repeats ? `${help}. Repeatable` : help,
  ]);
}

function examples(output: Output, rows: readonly Row[]): string[] {
  return rows.flatMap(([what, line]) => [output.style("dim", `# ${what}`), line]);
}
