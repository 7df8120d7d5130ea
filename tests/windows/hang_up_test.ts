// What becomes of the processes that an app leaves running.

import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { fixtureApp, Sandbox, windowsTest } from "../support/dure.ts";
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

windowsTest("without spareDetached, a hang-up ends the whole tree", async () => {
  await using sandbox = new Sandbox();
  await using app = leavingBehind(sandbox, "exit", ["daemon", "attached"]);
  const terminal = sandbox.terminal(app.command);
  await terminal.waitFor("all started");
  assertEquals(app.running(), [true, true]);

  assertEquals(await terminal.exit(), 7);

  await eventually("the tree's end", () => !app.running().includes(true));
});

windowsTest("with it, only what is attached ends, even if that resists", async () => {
  await using sandbox = new Sandbox();
  await using app = leavingBehind(sandbox, "exit", ["daemon", "attached", "stubborn"]);
  const terminal = sandbox.terminal(app.command, { launch: { spareDetached: true } });
  await terminal.waitFor("all started");
  assertEquals(app.running(), [true, true, true]);

  assertEquals(await terminal.exit(), 7);
  await terminal.close();

  await eventually("the attached ones' end", () => !app.running().slice(1).includes(true));
  assertEquals(app.running(), [true, false, false]);
});
