// The part of the command table that starts, enters and ends sessions.

import { CONSOLE_HOSTS } from "../src/ports/pseudoconsole.ts";
import type { Command, Flag, Flags } from "./command.ts";

const DETACH_KEY: Flag = {
  value: "KEY",
  help: 'A key that detaches, such as ctrl+\\, or "none" (default: none)',
};

const CWD: Flag = { value: "DIR", short: "c", help: "Start it in DIR" };
const ENV: Flag = { value: "NAME=VALUE", short: "e", repeats: true, help: "Set a variable for it" };
const TIED: Flag = { help: "Start it even if it will die with dure's launcher" };
const YES: Flag = { short: "y", help: "Restart an interrupted session without asking" };

/** For every command that can start a new session. */
const NEW_SESSION: Flags = {
  "cwd": CWD,
  "env": ENV,
  "restart-with": { value: "COMMAND", help: "What to run in its place after a reboot or a logoff" },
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
  "tied": TIED,
  "detach-key": DETACH_KEY,
};

const START: Flags = {
  name: { value: "NAME", short: "s", help: "A name to use in place of the id" },
  detach: { short: "d", help: "Do not attach: print the id and return" },
  size: { value: "COLSxROWS", help: "Its size until a terminal attaches (default 120x30)" },
  ...NEW_SESSION,
};

/** For every command that can enter a running session. */
const ENTER: Flags = {
  "share": { help: "Join the terminals that are attached, and displace none" },
  "history": { value: "LINES", help: "Restore no more history than this (default: all)" },
  "no-restore": { help: "Start from a blank screen" },
};

const WHICH_SESSION =
  `Without SESSION, this means the one session that was started in this directory.
If there is not exactly one, dure lists them to choose from.`;

export const KEEP_COMMANDS: readonly Command[] = [
  {
    name: "run",
    aliases: ["new", "new-session"],
    group: "Keep",
    summary: "Start an app in a session that outlives this terminal",
    details: `No shell is involved: COMMAND is looked up on PATH, and gets its arguments as they
are. To leave, close the terminal. dure exits with the app's status.`,
    takesProgram: true,
    flags: START,
    advice: {
      "COMMAND": 'For a shell, use "dure shell" with the same options',
      "-A": 'To resume a session or else start it, use "dure attach NAME"',
    },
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
    name: "attach",
    aliases: ["a", "attach-session"],
    group: "Keep",
    summary: "Resume the session of a name, or start it if there is none",
    details:
      `Without COMMAND, it starts what "dure shell" does. COMMAND and the options of "dure run"
count only for a new session. For an interrupted one, dure offers a restart.`,
    session: "required",
    reaches: "both",
    takesProgram: true,
    mayStart: true,
    flags: { ...ENTER, yes: YES, ...NEW_SESSION },
    advice: {
      "NAME": 'To choose among the sessions that there are, use "dure resume"',
      "-d": "Leave it out: attach takes the session over unless you give --share",
      "-r": 'To look without touching, use "dure watch"',
    },
    examples: [
      ["The same shell at every login", "dure attach main"],
      ["An agent, with one copy at most", "dure attach agent claude"],
    ],
    load: () => import("./commands/attach.ts"),
  },
  {
    name: "resume",
    group: "Keep",
    summary: "Take a session over, with its history and screen",
    details: `${WHICH_SESSION} A terminal that
is attached already is sent back to its shell, unless you give --share. Then whoever
typed last has the size, and the others see a picture.`,
    session: "optional",
    flags: { ...ENTER, "detach-key": DETACH_KEY },
    examples: [
      ["This directory's session", "dure resume"],
      ["By name or id", "dure resume build"],
      ["Quickly, over a slow link", "dure resume build --history 200"],
    ],
    load: () => import("./commands/resume.ts"),
  },
  {
    name: "list",
    aliases: ["ls", "list-sessions"],
    group: "Keep",
    summary: "List your sessions, and see which need you",
    details: `A "!" marks a session that waits for you, or has a notification that nobody has seen.
The table is cut to fit the terminal; --json has everything in full.`,
    flags: {
      all: { short: "a", help: "Also those that a reboot or a logoff has interrupted" },
      json: { help: "Print an array of objects" },
    },
    examples: [
      ["As a table", "dure list"],
      ["As PowerShell objects", "dure list --json | ConvertFrom-Json"],
    ],
    load: () => import("./commands/list.ts"),
  },
  {
    name: "rename",
    aliases: ["rename-session"],
    group: "Keep",
    summary: "Give a session a name, or another one",
    session: "required",
    operands: ["NAME"],
    examples: [["Name session 2", "dure rename 2 api"]],
    load: () => import("./commands/rename.ts"),
  },
  {
    name: "restart",
    group: "Keep",
    summary: "Start a session again that a reboot or a logoff has interrupted",
    details: `It gets its name, its last directory and this terminal's environment, and a new id,
which is printed. Its screen and history are gone. dure shows the command and asks first.`,
    session: "required",
    reaches: "interrupted",
    flags: {
      all: { choosesSessions: true, help: "Every interrupted session" },
      ...{ yes: YES, cwd: CWD, env: ENV, tied: TIED },
    },
    examples: [
      ["Go through them after a reboot", "dure restart --all"],
      ["From a script", "dure restart web --yes --env PORT=8080"],
    ],
    load: () => import("./commands/restart.ts"),
  },
  {
    name: "kill",
    aliases: ["kill-session"],
    group: "Keep",
    summary: "End sessions and everything running in them",
    details: "An interrupted session is forgotten. One that cannot be killed stops no other.",
    session: "several",
    reaches: "both",
    flags: {
      exited: { choosesSessions: true, help: "Every session whose app has ended" },
      all: { choosesSessions: true, help: "Every session, interrupted ones too" },
    },
    advice: { "-a": 'Name the sessions to end. "dure kill --all" spares none' },
    examples: [
      ["End two sessions", "dure kill 2 build"],
      ["Clear away those that have ended", "dure kill --exited"],
    ],
    load: () => import("./commands/kill.ts"),
  },
  {
    name: "detach",
    aliases: ["detach-client"],
    group: "Keep",
    summary: "Send a session's terminal back to its shell",
    details:
      `Inside a session and without SESSION, this frees the terminal that it is typed at.\n${WHICH_SESSION}`,
    session: "optional",
    examples: [
      ["Leave the session that you are in", "dure detach"],
      ["Free a terminal that you left elsewhere", "dure detach build"],
    ],
    load: () => import("./commands/detach.ts"),
  },
  {
    name: "switch",
    group: "Keep",
    summary: "Move this terminal from its session to another",
    details: `Run it inside a session, which goes on running. Without SESSION, dure lists the
sessions to choose from. The setting switchKey names a key that does that from any app.`,
    session: "optional",
    examples: [["Choose from a list", "dure switch"], ["By name or id", "dure switch build"]],
    load: () => import("./commands/switch.ts"),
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
