import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { DURE, windowsTest } from "../support/dure.ts";
import { needing } from "../support/host_features.ts";
import { eventually } from "../support/processes.ts";
import { caughtUp, numberedLines, range, Stage } from "../support/puppet.ts";

/** Resumes on a new terminal, and waits until that shows the session. */
async function resume(stage, app, flags = [], options = {}) {
  const terminal = stage.dureOnTerminal(["resume", "1", ...flags], options);
  await terminal.waitFor(() => terminal.screen.title.startsWith("mark"));
  return { app, terminal };
}

/** A detached puppet that has printed `lines` numbered lines and then `output`. */
async function detachedAfter(stage, { flags, lines = 0, output = "" }) {
  const { app, session } = await stage.detached(flags);
  await app.call("setInput", "vt");
  await app.call("printLines", 1, lines);
  await app.call("print", `${output}\x1b]2;mark\x07`);
  await eventually("the output", async () => {
    return JSON.parse(await session.peek({ format: "json" })).title === "mark";
  });
  return app;
}

async function assertCursorsAgree({ app, terminal }) {
  const { cursor } = await app.call("screen");
  await terminal.waitFor(({ screen }) =>
    screen.cursor.row === cursor.row && screen.cursor.column === cursor.column
  );
}

windowsTest("an app starts at the terminal's size and top, and follows its resizes", async () => {
  await using stage = new Stage();
  const size = { columns: 97, rows: 31 };
  const { app: shell, terminal } = stage.bare({ size });
  const app = stage.puppet();
  await shell.call("printLines", 1, 10);
  shell.start("run", [...DURE, "run", ...app.command]);

  assertEquals(await app.call("screen"), { size, cursor: { column: 0, row: 0 } });
  await caughtUp({ app, terminal }, "first");
  assertEquals(terminal.screen.text(), "first");
  await app.call("setInput", "records");
  for (const [columns, rows] of [[60, 12], [120, 40]]) {
    terminal.resize({ columns, rows });
    await app.call("awaitSize", columns, rows);
    await caughtUp({ app, terminal }, "\r\nmore".repeat(15));
    await assertCursorsAgree({ app, terminal });
  }
  assertEquals(numberedLines(terminal), range(1, 10));
});

windowsTest("a resume puts the cursor back after the screen was cleared", async () => {
  await using stage = new Stage();
  const app = await detachedAfter(stage, { lines: 100, output: "\x1b[2J\x1b[Htop\x1b[5;3H" });

  const { terminal } = await resume(stage, app);
  await caughtUp({ app, terminal }, "X");

  assertEquals(terminal.screen.text(), "top\n\n\n\n  X");
  assertEquals(numberedLines(terminal), range(1, 100));
});

needing("focus events")(
  "modes come back at every resume as they are without dure, and work",
  async () => {
    await using stage = new Stage();
    const output = "\x1b[?1002h\x1b[?1006h\x1b[>1u\x1b[6 q";
    const input = "\x1b[<0;10;5M\x1b[<0;10;5m\x1b[13;2u";
    const bare = stage.bare();
    await bare.app.call("setInput", "vt");
    await caughtUp(bare, output);
    const app = await detachedAfter(stage, { output });

    let terminal;
    for (let count = 0; count < 3; count++) {
      ({ terminal } = await resume(stage, app));
      await caughtUp({ app, terminal });
      assertEquals(terminal.screen.modes, bare.terminal.screen.modes);
      assertEquals(terminal.screen.cursor, bare.terminal.screen.cursor);
      terminal.write(`${input}.`);
      assertEquals(await app.call("readText", "."), input);
    }
    await caughtUp({ app, terminal }, "\x1b[<u");
    assertEquals(terminal.screen.modes.kittyFlags, 0);
  },
);

windowsTest("each query gets one answer, detached or attached, and none is repeated", async () => {
  await using stage = new Stage();
  const app = await detachedAfter(stage, {});
  const assertAnswered = async () => {
    await app.call("print", "\x1b[c\x1b[6");
    await app.call("print", "n");
    assertMatch(await app.call("readText", "R"), /^.\[\?[\d;]+c.\[1;1$/);
  };
  await assertAnswered();

  const { terminal } = await resume(stage, app);
  const asked = [];
  const { onQuery } = terminal;
  await assertAnswered();
  terminal.onQuery = (query) => asked.push(query);
  await assertAnswered();
  asked.forEach(onQuery);
  terminal.write(".");
  assertEquals(await app.call("readText", "."), "");

  await terminal.close();
  await assertAnswered();
  const second = await resume(stage, app);
  second.terminal.write(".");
  assertEquals(await app.call("readText", "."), "");
});

windowsTest("a resume at another size rewraps, and the app knows where it is", async () => {
  await using stage = new Stage();
  const long = "wrapped ".repeat(12) + "end";
  const app = await detachedAfter(stage, { lines: 60, output: `${long}\r\nprompt>` });

  for (const size of [{ columns: 50, rows: 10 }, { columns: 120, rows: 40 }]) {
    const { terminal } = await resume(stage, app, [], { size });
    await app.call("awaitSize", size.columns, size.rows);
    await caughtUp({ app, terminal });

    await assertCursorsAgree({ app, terminal });
    assertEquals(numberedLines(terminal), range(1, 60));
    assertStringIncludes(
      terminal.screen.text().replace(/\s/g, ""),
      `${long}prompt>`.replace(/\s/g, ""),
    );
  }
});

windowsTest("a resume inside a sequence or a character lets the app finish it", async () => {
  await using stage = new Stage();
  const app = await detachedAfter(stage, {});
  const bytes = [...new TextEncoder().encode("\x1b[31m😀!")];

  let terminal;
  for (const piece of [bytes.slice(0, 3), bytes.slice(3, 7)]) {
    await app.call("print", piece);
    ({ terminal } = await resume(stage, app));
  }
  await app.call("print", bytes.slice(7));
  await terminal.waitFor("!");

  assertEquals(terminal.screen.frame().rows[0].slice(0, 2), [
    { text: "😀", width: 2, fg: 1 },
    { text: "!", width: 1, fg: 1 },
  ]);
});

windowsTest("ten thousand lines of history come back, each once", async () => {
  await using stage = new Stage();
  const app = await detachedAfter(stage, { lines: 10_000 });

  const { terminal } = await resume(stage, app);
  await caughtUp({ app, terminal });

  assertEquals(numberedLines(terminal), range(1, 10_000));
});

windowsTest(
  "--scrollback bounds the history, --log keeps all, --no-restore shows none",
  async () => {
    await using stage = new Stage();
    const flags = ["--scrollback", "10", "--log", "all.log"];
    const app = await detachedAfter(stage, { flags, lines: 200 });

    const restored = await resume(stage, app);
    await caughtUp(restored);
    assertEquals(numberedLines(restored.terminal), range(168, 200));

    const blank = await resume(stage, app, ["--no-restore"]);
    await caughtUp(blank, "next");
    assertEquals(numberedLines(blank.terminal), []);
    await assertCursorsAgree(blank);

    const log = Deno.readTextFileSync(`${stage.folder}/all.log`);
    assertEquals([...new Set(log.match(/(?<=L)\d+/g).map(Number))], range(1, 200));
  },
);

windowsTest("watchers of any size see the app, type nothing, and leave with Ctrl+C", async () => {
  await using stage = new Stage();
  const owner = stage.attached();
  const { app } = owner;
  await app.call("setInput", "vt");
  await app.call("printLines", 1, 30);
  await caughtUp(owner, "prompt>");
  const watchers = [[80, 24], [40, 10], [120, 40]].map(([columns, rows]) =>
    stage.dureOnTerminal(["watch", "1"], { size: { columns, rows } })
  );
  for (const watcher of watchers) await watcher.waitFor("prompt>");

  await app.call("print", "\r\n");
  await app.call("printLines", 31, 70);
  await caughtUp(owner, "done");
  for (const watcher of watchers) {
    await watcher.waitFor("L70\ndone");
    // A short terminal shows the rows around the cursor, and the others once they are history.
    const { rows } = watcher.screen.size;
    const wanted = owner.terminal.screen.lines().slice(-rows).join("\n");
    // For the first seconds, its last row says that it is read-only.
    await watcher.waitFor(() => watcher.screen.text() === wanted);
    assertEquals(numberedLines(watcher), [...range(1, 47), ...range(48, 70).slice(1 - rows)]);
    watcher.send("x");
    await watcher.waitFor("Read-only");
    watcher.send("", "ctrl+c");
    assertEquals(await watcher.exit(), 0);
  }

  assertEquals((await app.call("screen")).size, { columns: 80, rows: 24 });
  owner.terminal.send(".");
  assertEquals(await app.call("readText", "."), "");
});
