// The part of the command table that keeps and scripts sessions.

import { CONSOLE_HOSTS } from "../src/ports/pseudoconsole.ts";
import { CONDITIONS } from "../src/terminal/condition.ts";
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

const UNTIL: Flags = {
  ...Object.fromEntries(
    Object.values(CONDITIONS).map(({ flag, value, help }) => [
      flag,
      { value, help: `Wait until ${help}`, repeats: value !== undefined },
    ]),
  ),
  settle: {
    value: "SECONDS",
    help: "It must still hold after the screen has been still that long",
  },
  timeout: { value: "SECONDS", help: "Give up and exit 4 (default 30; none with --until-exit)" },
  print: { help: "Print the screen as it then was; after an exit, the history too" },
  json: { help: "Print how the wait ended, with the screen, as an object" },
};

const ABOUT_WAITS =
  `Of several conditions, the first to hold ends the wait. If that is the exit, dure
exits with the app's status, and if it is the prompt, with the last command's.
A time may have a unit: 500ms, 2s, 5m or 1h.`;

const WHICH_SESSION =
  `Without SESSION, this means the one session that was started in this directory.
If there is not exactly one, dure lists them and asks.`;

export const SESSION_COMMANDS: readonly Command[] = [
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
  {
    name: "exec",
    group: "Script",
    summary: "Run a command in a shell, print its output and exit with its status",
    details:
      `SESSION has to come from "dure shell". With - as COMMAND, it is read from standard input.
dure refuses while a program is running there, or a line is half typed. After a timeout
the command runs on: answer it with "dure send", or use "dure wait --until-prompt".`,
    session: "required",
    operands: ["COMMAND"],
    flags: {
      timeout: { value: "SECONDS", help: "Stop waiting and exit 4 (default: no limit)" },
      json: { help: "Print the outcome, status, output, cursor and directory as an object" },
    },
    examples: [
      ["Run the tests", 'dure exec work "npm test"'],
      ["Several lines", "Get-Content setup.ps1 -Raw | dure exec work -"],
    ],
    load: () => import("./commands/exec.ts"),
  },
  {
    name: "send",
    group: "Script",
    summary: "Type into a session, and wait for its answer",
    details: `Texts and keys go in the order given. With - as TEXT, it is read from standard input.
Only what the app shows after the last Enter ends the wait, and never the echo.
${ABOUT_WAITS}`,
    session: "required",
    operands: ["[TEXT]…"],
    flags: {
      key: { value: "KEY", repeats: true, help: "Press a key, such as Enter, ctrl+c or up" },
      enter: { repeats: true, help: "Press Enter" },
      click: { value: "PLACE", repeats: true, help: "Click on a text, or on COLUMN,ROW from 0,0" },
      scroll: {
        value: "N",
        repeats: true,
        help: "Turn the wheel N notches down, or up if negative",
      },
      paste: { help: "Send TEXT as a paste" },
      ...UNTIL,
    },
    examples: [
      [
        "Run a command to its end",
        'dure send 1 "make; echo DONE" --enter --until DONE --print',
      ],
      ["Interrupt it", "dure send 1 --key ctrl+c"],
      ["Paste a file", "Get-Content task.md -Raw | dure send agent - --paste --enter"],
      ["Press a button", "dure send editor --click Save --until Saved"],
      ["Leave vim", "dure send editor --key esc :wq --enter --until-exit"],
    ],
    load: () => import("./commands/send.ts"),
  },
  {
    name: "wait",
    group: "Script",
    summary: "Wait for a session to show something, go quiet or end",
    details: `What is on the screen already counts, except the echo of the last line that was sent.
A timeout shows the last screen on stderr. With several sessions, dure waits for the
first to get there, and prints which that was.
${ABOUT_WAITS}`,
    session: "several",
    flags: { ...UNTIL, new: { help: "Ignore what is on the screen already" } },
    examples: [
      ["Wait for a server", 'dure wait web --until "Listening on" --timeout 120'],
      ["Collect a build", "dure wait build --until-exit --print"],
      ["The first of two to fail or end", "dure wait api web --until ERROR --until-exit --json"],
    ],
    load: () => import("./commands/wait.ts"),
  },
  {
    name: "peek",
    group: "Script",
    summary: "Print a session's screen",
    session: "required",
    flags: {
      scrollback: { help: "Put the history above it" },
      join: { help: "Print whole lines, with their tabs, in place of rows" },
      format: {
        value: "FORMAT",
        choices: ["text", "ansi", "json", "svg"],
        help: "text (default), ansi, json or svg",
      },
    },
    examples: [
      ["Search a build's output", "dure peek build --scrollback | Select-String error"],
      ["Take a picture", "dure peek agent --format svg > screen.svg"],
    ],
    load: () => import("./commands/peek.ts"),
  },
  {
    name: "read",
    group: "Script",
    summary: "Print a session's lines since a cursor, or follow them",
    details: `It gives finished lines as plain text: those above the cursor, on the screen or in the
history. For a prompt or a full-screen app, use "dure peek".`,
    session: "required",
    flags: {
      since: { value: "CURSOR", help: "Go on from the cursor of an earlier read or exec" },
      tail: { value: "N", help: "Start with no more than the last N lines" },
      follow: { short: "f", help: "Print new lines too, until the app ends" },
      json: { help: "Print text, cursor and dropped; with --follow, an object a line" },
    },
    examples: [
      ["Follow a build", "dure read build --tail 10 --follow"],
      ["What is new since the last call", "dure read web --since 120 --json"],
    ],
    load: () => import("./commands/read.ts"),
  },
  {
    name: "events",
    group: "Script",
    summary: "Stream what happens in sessions, as a line of JSON each",
    details: `With SESSION, it ends when those have ended. Without, it follows all sessions, new
ones too, until it is interrupted.`,
    session: "any",
    examples: [["React in PowerShell", "dure events | ForEach-Object { $_ | ConvertFrom-Json }"]],
    load: () => import("./commands/events.ts"),
  },
  {
    name: "resize",
    group: "Script",
    summary: "Set the size of a session that no terminal is attached to",
    session: "required",
    operands: ["COLSxROWS"],
    examples: [["Make room for a wide table", "dure resize agent 200x50"]],
    load: () => import("./commands/resize.ts"),
  },
];
