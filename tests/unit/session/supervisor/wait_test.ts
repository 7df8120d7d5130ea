// What only a session's waits can do, or meet with. The rest is in the engine's contract.

import { assert, assertEquals, assertFalse, assertMatch, assertRejects } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { waitAny } from "../../../../src/session/client/session.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { TimeoutError, UsageError } from "../../../../src/support/errors.ts";
import { PIECE_LENGTH } from "../../../../src/terminal/strokes.ts";
import { assertFailed, numberedLines, track, World } from "../../../support/memory_sessions.ts";

async function started(output = "") {
  const world = new World();
  const session = await world.start();
  await world.print(session.app, output);
  return { world, ...session };
}

/** Makes the console take one write every 10 ms. */
function slowDown({ world, app }) {
  const write = app.write.bind(app);
  let last = Promise.resolve();
  const pause = () => new Promise((resolve) => world.clock.after(10, resolve));
  app.write = (bytes) => last = last.then(pause).then(() => write(bytes));
}

Deno.test("inputs go in the order given", async () => {
  const { world, app, handle } = await started();
  await world.finish(handle.send([{ key: "esc" }, { text: ":wq" }], { keys: ["Enter"] }), 1000);
  assertEquals(app.typed, "\x1b:wq\r");
});

Deno.test("old text meets neither a send of nothing nor a wait for new text", async () => {
  const { world, app, handle } = await started("ERROR\r\n");
  const until = { text: "ERROR" };
  const waits = [handle.send("", { until }), handle.wait(until, { new: true })];
  const states = await Promise.all(waits.map((each) => world.attempt(each, 1000)));
  assertFalse(states.some(({ isDone }) => isDone));
  await world.print(app, "ERROR");
  assert(states.every(({ value }) => value));
});

Deno.test("a later wait is not met by the last echo, however it was altered", async () => {
  for (const echo of [(text) => text, (text) => text.replace("→", "?"), (text) => `[${text}]`]) {
    for (const options of [{ until: { text: "DONE" }, timeoutMs: 1000 }, {}]) {
      const { world, app, handle } = await started("> ");
      app.onInput = (text) => app.print(text === "\r" ? "\r\n" : echo(text));
      await world.attempt(handle.send("'→'; echo DONE", { keys: ["Enter"], ...options }), 1000);
      const wait = await world.attempt(handle.wait({ text: "DONE" }), 5000);
      assertFalse(wait.isDone);
      await world.print(app, "DONE");
      assert(wait.value);
    }
  }
});

Deno.test("a later wait for the very text that was sent is met by its echo", async () => {
  const { world, app, handle } = await started("> ");
  app.onInput = (text) => app.print(text);
  await world.finish(handle.send("hello\n"));
  await world.finish(handle.wait({ text: "hello" }));
});

Deno.test("time in which a slow terminal holds the app back is not idle time", async () => {
  const { world, app, handle } = await started();
  const terminal = await world.resume();
  terminal.process.suspend();
  (async () => {
    for (let line = 0; app.running; line++) {
      await app.print(`${line}${"x".repeat(8000)}\r\n`);
      await new Promise((resolve) => world.clock.after(100, resolve));
    }
  })();
  const wait = await world.attempt(handle.wait({ idleMs: 2000 }), 3 * STALL_MS);
  assertFalse(wait.isDone);
  app.running = false;
  await world.clock.advance(2200);
  assert(wait.value);
});

Deno.test("the first of several conditions to hold is the one reported", async () => {
  const { world, app, handle } = await started();
  const until = [{ exit: true }, { text: "passed" }, { gone: "passed" }];
  await world.print(app, "passed");
  assertEquals(await world.finish(handle.wait(until)), { screen: "passed", condition: until[1] });

  const ending = track(handle.wait([{ idleMs: 9000 }, { text: "never" }, until[0]]));
  app.exit(3);
  await world.clock.advance(0);
  assertEquals(ending.value, { screen: "passed", exitCode: 3, condition: until[0] });
  assertEquals(await world.states(), []);
});

Deno.test("a condition that is to settle must still hold on a still screen", async () => {
  const { world, app, handle } = await started();
  const wait = await world.attempt(handle.wait({ text: "Ready" }, { settleMs: 500 }));
  await world.print(app, "Ready", 499);
  await world.print(app, "\r\x1b[KError", 5000);
  await world.print(app, "\rReady 1", 499);
  await world.print(app, "\rReady 2", 499);
  assertFalse(wait.isDone);
  await world.clock.advance(1);
  assertEquals(wait.value, { screen: "Ready 2" });
});

Deno.test("peek and watch wait for the end of a frame", async () => {
  const { world, app, handle } = await started("\x1b[?2026hhalf");
  const peek = await world.attempt(handle.peek());
  const { console } = await world.resume(1, { mode: "watch" });
  await world.clock.advance(500);
  assertEquals([peek.isDone, console.written.includes("half")], [false, false]);
  await world.print(app, " whole\x1b[?2026l\x1b[?2026h more", 100);
  assertEquals([peek.value, console.lines()[0]], ["half whole", "half whole"]);
});

Deno.test("a timeout says how much was typed, closes the paste, and lets Ctrl+C through", async () => {
  const session = await started("\x1b[?2004h");
  const { world, app, handle } = session;
  slowDown(session);
  const sent = await world.attempt(
    handle.send("x".repeat(2e6), { paste: true, timeoutMs: 55 }),
    55,
  );
  await world.finish(handle.send("", { keys: ["ctrl+c"] }), 30);

  const typed = 6 * PIECE_LENGTH;
  assertFailed(sent, `having typed ${typed} of 2000000 characters`, TimeoutError);
  assertEquals(app.typed, `\x1b[200~${"x".repeat(typed)}\x1b[201~\x03`);
});

for (const from of ["a script", "the attached terminal"]) {
  Deno.test(`Ctrl+C from ${from} overtakes a long text, and stops it`, async () => {
    const session = await started();
    const { world, app, handle, record } = session;
    const { console } = await world.resume();
    slowDown(session);
    const sent = await world.attempt(handle.send("x".repeat(2e6), { keys: ["Enter"] }), 25);
    if (from === "a script") world.open(record).send("", { keys: ["ctrl+c"] });
    else console.type("\x03");
    await world.clock.advance(1000);

    assertFailed(sent, `Ctrl+C stopped the typing after ${3 * PIECE_LENGTH} of 2000000`);
    assertEquals(app.typed, `${"x".repeat(3 * PIECE_LENGTH)}\x03`);
  });
}

Deno.test("replies and keys wait for the end of a long paste", async () => {
  const session = await started("\x1b[?2004h");
  const { world, app, handle } = session;
  slowDown(session);
  await world.attempt(handle.send("x".repeat(20_000), { paste: true }), 15);
  await world.print(app, "\x1b[5n", 1000);
  assertEquals(app.typed, `\x1b[200~${"x".repeat(20_000)}\x1b[201~\x1b[0n`);
});

Deno.test("a fault in a wait fails that wait, and costs neither the history nor another", async () => {
  class Flawed extends Screen {
    fingerprint() {
      if (this.text().includes("trap")) throw new RangeError("a fault");
      return super.fingerprint();
    }
  }
  const world = new World();
  world.loadScreen = () => Promise.resolve((options) => new Flawed(options));
  const { app, handle } = await world.start();
  const lines = [...numberedLines(1, 50), "trap"];
  const flawed = await world.attempt(handle.wait({ idleMs: 1000 }));
  const sound = await world.attempt(handle.wait({ text: "trap" }));
  await world.print(app, `\x1b[?2026h${lines.join("\r\n")}\x1b[?2026l`);

  assertFailed(flawed, "RangeError");
  assert(sound.value);
  assertEquals(await world.finish(handle.peek({ scrollback: true })), lines.join("\n"));
});

Deno.test("of several sessions the first to get there wins, and only it is collected", async () => {
  const world = new World();
  const [a, b, c] = [await world.start(), await world.start(), await world.start()];
  const handles = [a, b, c].map(({ handle }) => handle);
  const text = await world.attempt(waitAny(handles, { text: "up" }));
  a.app.exit(1);
  await world.clock.advance(1000);
  await world.print(c.app, "up");
  assertEquals([text.value.session.id, text.value.screen], [3, "up"]);

  b.app.exit(2);
  await world.clock.advance(0);
  const { session, exitCode } = await world.finish(waitAny(handles, { exit: true }));
  assertEquals([session.id, exitCode, await world.states()], [1, 1, ["exited", "detached"]]);
  const none = await world.attempt(waitAny(handles.slice(1), { text: "no" }, { timeoutMs: 5 }), 5);
  assertFailed(none, "Timed out", TimeoutError);
});

Deno.test("an option that does not exist is refused, with the one that is meant", async () => {
  const { world, handle } = await started();
  for (
    const [use, meant] of [
      [() => handle.send("x", { key: "Enter" }), "keys"],
      [() => handle.wait({ text: "x" }, { timeout: 5 }), "timeoutMs"],
      [() => handle.wait({ idle: 5 }), "idleMs"],
      [() => handle.peek({ history: true }), "scrollback"],
      [() => world.launch({ cwd: "/" }), "directory"],
    ]
  ) {
    const { message } = await assertRejects(use, UsageError);
    assertMatch(message, RegExp(`is not a known key\nDid you mean "${meant}"`));
  }
});
