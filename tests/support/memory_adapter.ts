import { cooperationPorts } from "../../src/termverify/adapter/cooperation.ts";
import { TerminalAdapter } from "../../src/termverify/adapter/terminal_adapter.ts";
import { parseTranscript } from "../../src/termverify/transcript/codec.ts";
import { ManualClock } from "./manual_clock.ts";
import { MemoryBinding } from "./memory_pseudoconsole.ts";
// The adapter loads this on first use, which takes more turns than `settle` waits.
import "../../src/screen/screen.ts";

export const DEADLINE_MS = 1000;

export function marker(token) {
  return `<<termverify.ready:${token}>>`;
}

/** Makes an app print a marker now, and after each input what `reply` gives and another. */
export function cooperative(reply = (text) => `got ${JSON.stringify(text)}`) {
  return (app) => {
    let epoch = 0;
    app.print(marker(epoch++));
    app.onInput = (text) => app.print(`\r\x1b[K${reply(text)}\r\n${marker(epoch++)}`);
  };
}

export function memoryPorts(options) {
  const resolveDirectory = (path) => path.startsWith("missing") ? undefined : `/${path}`;
  return cooperationPorts({ roots: { workspace: "project" }, resolveDirectory, ...options });
}

/** An adapter whose app is `behave`, and whose time stands still. */
export function memoryRun(behave = cooperative(), options = {}) {
  const clock = new ManualClock();
  const binding = new MemoryBinding(behave);
  const adapter = new TerminalAdapter({
    command: ["app"],
    binding,
    clock,
    deadlineMs: DEADLINE_MS,
    constraints: memoryPorts(),
    ...options,
  });
  return {
    adapter,
    clock,
    binding,
    get app() {
      return binding.apps[0];
    },
    /** The records after the constraints, read back by the validating reader. */
    body: () => parseTranscript(adapter.serialize()).slice(8),
  };
}

export async function startedRun(behave, options) {
  const run = memoryRun(behave, options);
  await run.adapter.start();
  return run;
}

/** The error of a step that failed the run. */
export async function errorOf(step) {
  return (await step).outcome.payload.error;
}

export function kindsOf(records) {
  return records.map(({ kind }) => kind);
}
