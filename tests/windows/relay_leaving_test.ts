import { assert, assertEquals, assertFalse } from "@std/assert";
import { DURE, windowsTest } from "../support/dure.ts";
import { needing } from "../support/host_features.ts";
import { eventually, terminate } from "../support/processes.ts";
import { caughtUp, numberedLines, range, Stage } from "../support/puppet.ts";

const FULL_SCREEN = "\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h\x1b[?25l\x1b[>1u\x1b[31m";

/** Each way for a client to end, with its status. */
const ROUTES = {
  "the app's exit": [3, ({ app }) => void app.start("exit", 3)],
  "the detach key": [0, ({ terminal }) => terminal.send("", "ctrl+]")],
  "dure detach": [0, ({ stage }) => stage.output(["detach", "1"])],
  "a takeover": [1, ({ stage }) => stage.dureOnTerminal(["resume", "1"])],
  "dure kill": [1, ({ stage }) => stage.output(["kill", "1"])],
  "a lost supervisor": [1, async ({ stage }) => terminate((await stage.records())[0].owner)],
};

/** Asserts that the shell, reading VT, gets just what is typed from now on. */
async function assertPlainKeys({ app: shell, terminal }) {
  await shell.call("setInput", "vt");
  terminal.send("a", "Enter", "Escape", ".");
  assertEquals(await shell.call("readText", "."), "a\r\x1b");
}

for (const [route, [status, leave]] of Object.entries(ROUTES)) {
  needing("the alternate screen")(
    `after ${route}, the terminal and its console are as they were`,
    async () => {
      await using stage = new Stage();
      const shell = stage.bare();
      const { terminal } = shell;
      const app = stage.puppet();
      await shell.app.call("printLines", 1, 40);
      await caughtUp(shell);
      const { modes } = terminal.screen;
      const settings = await shell.app.call("settings");

      const ended = shell.app.call("run", [...DURE, "run", "--detach-key=ctrl+]", ...app.command]);
      await app.call("setInput", "vt");
      await caughtUp({ app, terminal }, `${FULL_SCREEN}full screen`);
      assert(terminal.screen.modes.alternateScreen);
      await leave({ stage, app, terminal });

      assertEquals(await ended, status);
      assertEquals(await shell.app.call("settings"), settings);
      await caughtUp(shell, "prompt>");
      const { cursor, rows } = terminal.screen.frame();
      assertEquals(terminal.screen.modes, modes);
      assert(cursor.visible);
      assertEquals(rows[cursor.row][0], { text: "p", width: 1 });
      assertEquals(numberedLines(terminal), range(1, 40));
      await assertPlainKeys(shell);
    },
  );
}

windowsTest("input that was encoded for the app never reaches the shell as text", async () => {
  await using stage = new Stage();
  const shell = stage.bare();
  const app = stage.puppet();
  const ended = shell.app.call("run", [...DURE, "run", "--detach-key=ctrl+]", ...app.command]);
  await caughtUp({ app, terminal: shell.terminal });

  shell.terminal.send("", "ctrl+]", ...Array(2000).fill("x"));
  await ended;
  await shell.app.call("setInput", "vt");
  shell.terminal.send(".");

  assertEquals((await shell.app.call("readText", ".")).replaceAll("x", ""), "");
});

windowsTest("an app that ends while detached is shown and collected by a resume", async () => {
  await using stage = new Stage();
  const { app } = await stage.detached();
  await app.call("printLines", 1, 50);
  const isExited = async () => (await stage.output(["list"])).includes("exited 9");
  app.start("exit", 9);
  await eventually("the exit", isExited);

  const terminal = stage.dureOnTerminal(["resume"]);

  assertEquals(await terminal.exit(), 9);
  assertEquals(numberedLines(terminal), range(1, 50));
  await eventually("the record to go", async () => (await stage.records()).length === 0);
});

/** Whether a failure is collected on a terminal that answers only the given kinds of query. */
async function isCollectedOn(stage, shell, answered) {
  const { terminal } = shell;
  terminal.onQuery = ({ kind, answer }) => answered.test(kind) && terminal.write(answer);
  await shell.app.call("run", [...DURE, "run", "--", "cmd", "/c", "exit 9"]);
  await caughtUp(shell);
  await assertPlainKeys(shell);
  return !(await stage.output(["list"])).includes("exited 9");
}

needing("DCS replies")(
  "only the terminal itself proves that an ending was seen, and nothing leaks",
  async () => {
    await using stage = new Stage();
    const shell = stage.bare();
    await caughtUp(shell);

    for (const answered of [/./, /version/, /window/]) {
      assert(await isCollectedOn(stage, shell, answered), `${answered}`);
    }
    assertFalse(await isCollectedOn(stage, shell, /^$/));
  },
);
