// The part of the command table that tests terminal apps.

import type { Command, Flag } from "./command.ts";

const FRAMES: Flag = { help: "Compare only the inputs, the screens and how the run ended" };

export const VERIFY_COMMANDS: readonly Command[] = [
  {
    name: "verify",
    group: "Verify",
    summary: "Test a terminal app against scenario files",
    details: `PATH is a scenario, or a folder to search for them. A scenario is JSON with comments:

  {
    "command": ["my-tui", "--demo"],
    "ready": { "until": "Name:" },
    "steps": [
      { "text": "Ada" },
      { "key": "Enter" },
      { "expect": "Hello, Ada" },
      { "snapshot": "greeting" }
    ]
  }

Inputs: text, paste, key, keys, resize, click, doubleClick, hover, drag, scroll.
Checks: expect, expectRegex, expectNot, expectNotRegex, expectStyle, expectFile,
expectNoFile, cursor, snapshot, exit.
Exits with 0 if all pass, 1 if one fails, 2 if one is invalid or none is found.`,
    operands: ["PATH…"],
    usesFiles: true,
    flags: {
      update: { help: "Write the snapshots that are missing or differ" },
      jobs: { value: "N", help: "Run N scenarios at once (default 1)" },
      filter: { value: "TEXT", help: "Run only the scenarios with TEXT in their names" },
      repeat: { value: "N", help: "Run each scenario N times, to find one that is flaky" },
      shard: { value: "I/N", help: "Run only the I-th of N equal parts" },
      report: { value: "FILE", help: "Write an HTML page with every step's screen" },
      junit: { value: "FILE", help: "Write JUnit XML" },
      cast: { value: "DIR", help: "Write an asciicast of each scenario" },
      transcripts: { value: "DIR", help: "Write a transcript of each scenario" },
      redact: { help: "Leave all that was typed and shown out of the transcripts" },
    },
    examples: [
      ["Write a new scenario's snapshots", "dure verify tests/login.jsonc --update"],
      ["Run a folder in CI", "dure verify tests --jobs 4 --report report.html --junit junit.xml"],
    ],
    load: () => import("./commands/verify.ts"),
  },
  {
    name: "record",
    group: "Verify",
    summary: "Use an app, and get a scenario of what you did",
    details: `It runs COMMAND in this terminal until the app exits or you press the stop key, and
then writes FILE with your inputs, a wait after each pause, and a last snapshot.
All that you type goes into FILE, passwords too. No file is overwritten.`,
    operands: ["FILE"],
    takesProgram: true,
    usesFiles: true,
    flags: {
      "stop-key": { value: "KEY", help: "The key that ends the recording (default Control+])" },
    },
    examples: [["Record a test of a login", "dure record tests/login.jsonc -- my-tui --demo"]],
    load: () => import("./commands/record.ts"),
  },
  {
    name: "replay",
    group: "Verify",
    summary: "Give a transcript's inputs to an app again, and compare the runs",
    details: `The app must print readiness markers. It starts in the folder that the transcript
names if that exists here, and otherwise in the current one. Exits with 1 if the
runs differ.`,
    operands: ["TRANSCRIPT"],
    takesProgram: true,
    usesFiles: true,
    flags: {
      frames: FRAMES,
      cwd: { value: "DIR", help: "Start the app in DIR, and make that its root" },
      timeout: { value: "SECONDS", help: "The longest that one step may take (default 10)" },
    },
    examples: [
      ["Check a new build against a recording", "dure replay runs/login.jsonl --frames -- my-tui"],
    ],
    load: () => import("./commands/replay.ts"),
  },
  {
    name: "compare",
    group: "Verify",
    summary: "Show where two transcripts differ",
    details: "Exits with 1 if they differ, and with 2 if either is not a valid transcript.",
    operands: ["LEFT", "RIGHT"],
    usesFiles: true,
    flags: { frames: FRAMES },
    examples: [
      ["Compare what two runs showed", "dure compare old/login.jsonl new/login.jsonl --frames"],
    ],
    load: () => import("./commands/compare.ts"),
  },
];
