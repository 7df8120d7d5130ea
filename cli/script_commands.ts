// The part of the command table that drives sessions from scripts.

import { CONDITION_FLAGS } from "../src/terminal/condition_flags.ts";
import type { Command, Flags } from "./command.ts";

const UNTIL: Flags = {
  ...Object.fromEntries(
    Object.values(CONDITION_FLAGS).map(({ flag, value, help }) => [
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

export const SCRIPT_COMMANDS: readonly Command[] = [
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
