// What becomes of the processes that an app leaves running.

import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { DEADLINE_MS, fixtureApp, Sandbox, windowsTest } from "../support/dure.ts";
import { eventually, isRunning, processTable, terminate } from "../support/processes.ts";

/** An app that starts one process of each kind. Disposing of it ends those that are left. */
function leavingBehind(sandbox, ending, kinds) {
  const file = join(sandbox.folder, "pids.json");
  let left = [];
  return {
    command: fixtureApp("leave_behind.ts", file, ending, ...kinds),
    /** Whether each is running. Call it first soon after "all started", before a pid is reused. */
    running() {
      if (left.length === 0) {
        const table = processTable();
        left = JSON.parse(Deno.readTextFileSync(file))
          .map((pid) => table.find((process) => process.pid === pid));
      }
      return left.map((process) => process !== undefined && isRunning(process));
    },
    async [Symbol.asyncDispose]() {
      for (const process of left) if (process) await terminate(process);
    },
  };
}

windowsTest(
  "when the app exits, its console is closed on the rest, and a daemon lives on",
  async () => {
    await using sandbox = new Sandbox();
    await using app = leavingBehind(sandbox, "exit", ["daemon", "attached", "stubborn"]);
    const session = await sandbox.start(app.command);
    const [{ owner }] = await sandbox.records();
    const hasExited = async () => (await sandbox.records())[0].exitCode === 7;

    await session.wait({ text: "all started" }, { timeoutMs: DEADLINE_MS });
    await eventually("the attached ones' end", () => !app.running().slice(1).includes(true));
    await eventually("the status", hasExited);
    await sandbox.output(["kill", "1"]);

    assertEquals([isRunning(owner), await sandbox.records()], [false, []]);
    assertEquals(app.running(), [true, false, false]);
  },
);

windowsTest("killing a running session ends its daemons too", async () => {
  await using sandbox = new Sandbox();
  await using app = leavingBehind(sandbox, "stay", ["daemon", "attached"]);
  const session = await sandbox.start(app.command);
  await session.wait({ text: "all started" }, { timeoutMs: DEADLINE_MS });
  assertEquals(app.running(), [true, true]);

  await sandbox.output(["kill", "1"]);

  await eventually("the tree's end", () => !app.running().includes(true));
});

windowsTest("outside a session, as in a scenario, the app's exit ends its whole tree", async () => {
  await using sandbox = new Sandbox();
  await using app = leavingBehind(sandbox, "exit", ["daemon", "attached"]);
  const terminal = sandbox.terminal(app.command);
  await terminal.waitFor("all started");
  assertEquals(app.running(), [true, true]);

  assertEquals(await terminal.exit(), 7);

  await eventually("the tree's end", () => !app.running().includes(true));
});
