// The part of the command table that starts, enters and ends sessions.

import { CONSOLE_HOSTS } from "../src/ports/pseudoconsole.ts";
import type { Command, Flag, Flags } from "./command.ts";

const DETACH_KEY: Flag = {
  value: "KEY",
  help: 'A key that detaches, such as ctrl+\\, or "none" (default: none)',
};

const START: Flags = {
  "name": { value: "NAME", help: "A name to use in place of the id" },
  "detach": { short: "d", help: "Do not attach: print the id and return" },
  "size": { value: "COLSxROWS", help: "Its size until a terminal attaches (default 120x30)" },
  "log": { value: "FILE", help: "Append all of its output to FILE" },
  "scrollback": { value: "N", help: "Lines of history to keep (default 10000)" },
  "linger-hours": {
    value: "N",
    help: "How long to keep it after it ends unseen (default 168)",
  },
  "console-host": {
    value: "HOST",
    choices: CONSOLE_HOSTS,
    help: "bundled (the default), or system for Windows' own",
  },
  "tied": { help: "Start it even if it will die with dure's launcher" },
  "detach-key": DETACH_KEY,
};

const WHICH_SESSION =
  `Without SESSION, this means the one session that was started in this directory.
If there is not exactly one, dure lists them and asks.`;

export const KEEP_COMMANDS: readonly Command[] = [
  {
    name: "run",
    aliases: ["new"],
    group: "Keep",
    summary: "Start an app in a session that outlives this terminal",
    details: `No shell is involved: COMMAND is looked up on PATH, and gets its arguments as they
are. To leave, close the terminal. dure exits with the app's status.`,
    takesProgram: true,
    flags: START,
    examples: [
      ["A shell that survives a dropped link", "dure run pwsh"],
      ["A build in the background", "dure run --detach --name build --log build.log npm run build"],
    ],
    load: () => import("./commands/run.ts"),
  },
  {
    name: "shell",
    group: "Keep",
    summary: "Start a shell that reports its prompts, for dure exec",
    details: `SHELL is pwsh, powershell, cmd or bash, by name or path. The default is the newest
PowerShell. Your profile, prompt and history are kept. Otherwise this is "dure run".`,
    takesProgram: true,
    takesShell: true,
    flags: START,
    examples: [
      ["For a script", "dure shell --detach --name work"],
      ["Git Bash, in this terminal", "dure shell bash --login"],
    ],
    load: () => import("./commands/shell.ts"),
  },
  {
    name: "resume",
    group: "Keep",
    summary: "Take a session over, with its history and screen",
    details: `${WHICH_SESSION} A terminal that
is attached already is sent back to its shell.`,
    session: "optional",
    flags: {
      "history": { value: "LINES", help: "Restore no more history than this (default: all)" },
      "no-restore": { help: "Start from a blank screen" },
      "detach-key": DETACH_KEY,
    },
    examples: [
      ["This directory's session", "dure resume"],
      ["By name or id", "dure resume build"],
      ["Quickly, over a slow link", "dure resume build --history 200"],
    ],
    load: () => import("./commands/resume.ts"),
  },
  {
    name: "list",
    aliases: ["ls"],
    group: "Keep",
    summary: "List your sessions",
    flags: { json: { help: "Print an array of objects" } },
    examples: [
      ["As a table", "dure list"],
      ["As PowerShell objects", "dure list --json | ConvertFrom-Json"],
    ],
    load: () => import("./commands/list.ts"),
  },
  {
    name: "kill",
    group: "Keep",
    summary: "End a session and everything running in it",
    session: "required",
    examples: [["End session 2", "dure kill 2"]],
    load: () => import("./commands/kill.ts"),
  },
  {
    name: "detach",
    group: "Keep",
    summary: "Send a session's terminal back to its shell",
    details: `Inside a session, SESSION defaults to that one.\n${WHICH_SESSION}`,
    session: "optional",
    examples: [
      ["Leave the session that you are in", "dure detach"],
      ["Free a terminal that you left elsewhere", "dure detach build"],
    ],
    load: () => import("./commands/detach.ts"),
  },
  {
    name: "watch",
    group: "Keep",
    summary: "Look at a session without touching it",
    details: `It takes nothing over and never slows the app. Ctrl+C leaves.\n${WHICH_SESSION}`,
    session: "optional",
    examples: [["Follow an agent that a script is driving", "dure watch agent"]],
    load: () => import("./commands/watch.ts"),
  },
];
