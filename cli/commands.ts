import type { Command } from "./command.ts";
import { KEEP_COMMANDS } from "./keep_commands.ts";
import { SCRIPT_COMMANDS } from "./script_commands.ts";
import { VERIFY_COMMANDS } from "./verify_commands.ts";

/** Every command, in the order that help shows them. */
export const COMMANDS: readonly Command[] = [
  ...KEEP_COMMANDS,
  ...SCRIPT_COMMANDS,
  ...VERIFY_COMMANDS,
  {
    name: "doctor",
    group: "Set up",
    summary: "Check that sessions will survive on this host",
    details: `It starts a real session, closes its terminal, resumes it and kills it. Run it from
the kind of terminal that you will use, such as over SSH. Exits with 1 if a check fails.`,
    examples: [["Check an SSH login", "ssh host dure doctor"]],
    load: () => import("./commands/doctor.ts"),
  },
  {
    name: "mcp",
    group: "Set up",
    summary: "Serve sessions to an agent over the Model Context Protocol",
    details: `An MCP client starts it, and talks to it on standard input and output. It reaches only
the sessions that were started through MCP, and each SESSION that you name.`,
    session: "any",
    flags: { all: { help: "Reach all of your sessions" } },
    examples: [
      ["Add it to Claude Code", "claude mcp add dure -- dure mcp"],
      ["Add it to Codex, with a session of yours", "codex mcp add dure -- dure mcp web"],
    ],
    load: () => import("./commands/mcp.ts"),
  },
  {
    name: "completions",
    group: "Set up",
    summary: "Print a tab-completion script for PowerShell or bash",
    operands: ["SHELL"],
    choices: ["powershell", "bash"],
    examples: [
      [
        "In your PowerShell profile",
        "dure completions powershell | Out-String | Invoke-Expression",
      ],
      ["In .bashrc", 'eval "$(dure completions bash)"'],
    ],
    load: () => import("./commands/completions.ts"),
  },
];

export function commandNamed(name: string): Command | undefined {
  return COMMANDS.find((command) => command.name === name || command.aliases?.includes(name));
}

/** What may follow `dure`: an option, or else a command's name. */
export function firstWords(isFlag: boolean): string[] {
  return isFlag ? ["--help", "--host", "--version", "--verbose"] : COMMANDS.map(({ name }) => name);
}
