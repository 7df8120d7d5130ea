import { assertFalse } from "@std/assert";
import { inputFixture } from "../support/puppet.ts";
import { TestTerminal } from "../support/terminal.ts";

// These need a console host, whose echo and repainting they are about.
const options = { ignore: Deno.build.os !== "windows" };

/** Types a command that is still at work when this returns, and gives the wait that follows it. */
async function startWork(app, command, until) {
  const wait = await app.watch(until, command);
  const busy = await app.watch({ text: "busy" }, command);
  await app.send(command, "Enter");
  await busy.met();
  return wait;
}

Deno.test("a wait outlasts a wrapped echo, an earlier run and a resize", options, async () => {
  await using app = new TestTerminal({ command: inputFixture("shell.ts") }, {
    size: { columns: 17, rows: 12 },
    scrollback: 10,
  });
  await app.waitFor("sh>");

  for (const columns of [16, 30, 17, 17]) {
    const done = await startWork(app, "work; say DONE", { text: "DONE" });
    app.resize({ columns, rows: 12 });
    const echoed = await app.watch({ text: "go" }, "");
    await app.send("go");
    await echoed.met();
    assertFalse(done.watcher.check(), app.screen.text());

    const prompt = await app.watch({ regex: "^sh> $" }, "");
    await app.send("", "Enter");
    await done.met();
    await prompt.met();
  }
});

Deno.test("wrapped text is found although it scrolls past the history limit", options, async () => {
  await using app = new TestTerminal({ command: inputFixture("shell.ts") }, {
    size: { columns: 20, rows: 6 },
    scrollback: 10,
  });
  await app.waitFor("sh>");
  const text = "a line that is longer than two rows of this screen";
  const command = `flood; say ${text}; flood; work`;

  const wait = await startWork(app, command, { text });

  await wait.met();
});
