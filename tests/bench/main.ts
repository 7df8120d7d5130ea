// Measures dure beside the bare console, an empty Deno script and its peers, all in one run.

import { parseArgs } from "node:util";
import { SSH_FOLDER } from "../support/ssh_clients.ts";
import { Bench, LARGE, SMALL } from "./bench.ts";
import { adapter, transcripts } from "./cases/adapter.ts";
import { commands, crowdedCommands, library } from "./cases/commands.ts";
import { exec } from "./cases/exec.ts";
import { attachedFloods, detachedFloods } from "./cases/floods.ts";
import { longHistory } from "./cases/history.ts";
import { echo, echoInFlood, paste } from "./cases/input.ts";
import { firstOutput, resume } from "./cases/launch.ts";
import { idleMemory, memoryOverOutput } from "./cases/memory.ts";
import { slowLink, sshEcho, sshFloods } from "./cases/ssh.ts";
import { manyScenarios, oneScenario } from "./cases/verify.ts";
import { Report } from "./report.ts";

const CASES = {
  "echo-idle": echo,
  "echo-flood": echoInFlood,
  "paste": paste,
  "flood-small": (bench) => attachedFloods(bench, SMALL),
  "flood-large": (bench) => attachedFloods(bench, LARGE),
  "detached-small": (bench) => detachedFloods(bench, SMALL),
  "detached-large": (bench) => detachedFloods(bench, LARGE),
  "commands-one": commands,
  "commands-many": crowdedCommands,
  "library": library,
  "exec": exec,
  "run": firstOutput,
  "resume": resume,
  "history": longHistory,
  "memory-idle": idleMemory,
  "memory-output": memoryOverOutput,
  "adapter": adapter,
  "transcripts": transcripts,
  "verify-one": oneScenario,
  "verify-many": manyScenarios,
  // These need the rig's SSH server, which tests/winrig/bench starts.
  ...SSH_FOLDER && { "ssh-echo": sshEcho, "ssh-flood": sshFloods, "ssh-slow": slowLink },
};

const USAGE = `Usage: deno run -A tests/bench/main.ts [OPTION]...

Measures dist/dure.js, or the exe that DURE_EXE names. Needs Windows.
Each line gives the median, the quartiles, the number of samples and dure's ratio.
The exit status is 1 if dure failed or lost data, but not for a missed target or a failing peer.

  --only NAME        A case, or the part before its hyphen. May be repeated
  --quick            A fifth of the counts
  --seed N           Makes other inputs (default 1)
  --output-mb N      How much memory-output prints (default 100)
  --shell NAME       What exec runs its command in (default cmd)
  --json FILE        Saves every sample and verdict
  --rust-dure EXE    The crate dure, built with its feature private-test-util
  --psmux EXE        The crate psmux
  --termverify DIR   The folder that holds the Python package termverify
  --tui-test DIR     The folder that holds the Python package tui_test
  --python EXE       Runs those two (default python)

Cases: ${Object.keys(CASES).join(" ")}`;

function parseFlags() {
  const text = { type: "string" };
  const { values: flags } = parseArgs({
    args: Deno.args,
    options: {
      "help": { type: "boolean" },
      "only": { ...text, multiple: true },
      "quick": { type: "boolean" },
      "seed": { ...text, default: "1" },
      "output-mb": { ...text, default: "100" },
      "shell": { ...text, default: "cmd" },
      "json": text,
      "rust-dure": text,
      "psmux": text,
      "termverify": text,
      "tui-test": text,
      "python": { ...text, default: "python" },
    },
  });
  for (const name of ["seed", "output-mb"]) {
    if (!/^\d+$/.test(flags[name])) throw new Error(`--${name} takes a whole number`);
  }
  return flags;
}

function casesNamed(wanted) {
  const names = Object.keys(CASES).filter((name) => `${name}-`.startsWith(`${wanted}-`));
  if (names.length === 0) throw new Error(`There is no case "${wanted}"`);
  return names;
}

async function runCase(name, flags, report) {
  const began = performance.now();
  console.log(`\n== ${name}`);
  try {
    await using bench = new Bench(flags, report);
    await CASES[name](bench);
  } catch (error) {
    report.add({ title: name, unit: "stopped", results: { "set-up": error }, targets: [] });
  }
  console.log(`\n   ${name} took ${Math.round((performance.now() - began) / 1000)} s`);
}

let flags, names;
try {
  flags = parseFlags();
  names = new Set(flags.only?.flatMap(casesNamed) ?? Object.keys(CASES));
  if (!flags.help && Deno.build.os !== "windows") {
    throw new Error("The benchmarks need Windows. On Linux, run tests/winrig/bench");
  }
} catch (error) {
  console.error(`${error.message}\nSee --help`);
  Deno.exit(2);
}
if (flags.help) {
  console.log(USAGE);
  Deno.exit();
}

const report = new Report();
for (const name of names) {
  await runCase(name, flags, report);
  if (flags.json) Deno.writeTextFileSync(flags.json, JSON.stringify({ flags, rows: report.rows }));
}
console.log(report.summary());
// Each peer has a flag of its name.
Deno.exit(report.failures.every(({ name }) => name in flags) ? 0 : 1);
