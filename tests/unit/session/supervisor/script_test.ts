import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { MAX_OPEN_REQUESTS } from "../../../../src/session/supervisor/client_connection.ts";
import { TimeoutError, UsageError } from "../../../../src/support/errors.ts";
import { QUIET_MS } from "../../../../src/terminal/echo_wait.ts";
import { assertFailed, numberedLines, track, World } from "../../../support/memory_sessions.ts";

/** A session whose app echoes what it is sent. */
async function echoing(options) {
  const world = new World();
  const session = await world.start(options);
  session.app.onInput = (text) =>
    world.clock.after(0, () => session.app.print(text.replaceAll("\r", "\r\n")));
  return { world, ...session };
}

Deno.test("send types in the app's modes, without taking the session over", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const terminal = await world.resume();
  await world.finish(handle.send("a", { keys: ["up"], paste: true }));
  await world.print(app, "\x1b[?1h\x1b[?2004h");
  await world.finish(handle.send("b", { keys: ["up"], paste: true }));
  assertEquals([app.typed, terminal.isDone], ["a\x1b[A\x1b[200~b\x1b[201~\x1bOA", false]);
});

Deno.test("Enter after a burst of text waits until the app has gone quiet", async () => {
  const { world, app, handle } = await echoing();
  await world.attempt(handle.send("hello", { keys: ["Enter"] }), QUIET_MS.burst - 1);
  await world.print(app, "still drawing", QUIET_MS.burst - 1);
  assertEquals(app.typed, "hello");
  await world.clock.advance(1);
  assertEquals(app.typed, "hello\r");
});

Deno.test("Enter follows the echo at once where only plain lines are read", async () => {
  const { world, app, handle } = await echoing();
  app.readsPlainLines = () => true;
  await world.attempt(handle.send("hello", { keys: ["Enter"] }), 1);
  assertEquals(app.typed, "hello\r");
});

Deno.test("Enter in a request of its own keeps clear of a burst too, but not of one key", async () => {
  const { world, app, handle } = await echoing();
  await world.finish(handle.send("y", { keys: ["Enter"] }));
  await world.finish(handle.send("hello"));
  await world.attempt(handle.send("", { keys: ["Enter"] }), QUIET_MS.burst - 1);
  assertEquals(app.typed, "y\rhello");
  await world.clock.advance(1);
  assertEquals(app.typed, "y\rhello\r");
});

Deno.test("Enter follows in the end when the app shows nothing, as for a password", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  await world.finish(handle.send("secret", { keys: ["Enter"] }), 1000);
  assertEquals(app.typed, "secret\r");
});

Deno.test("nothing follows Escape at once, in the same request or the next", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  await world.attempt(handle.send("", { keys: ["Escape", "Escape"] }), 49);
  assertEquals(app.typed, "\x1b");
  await world.clock.advance(1);
  await world.attempt(handle.send(":"), 49);
  assertEquals(app.typed, "\x1b\x1b");
  await world.clock.advance(1);
  assertEquals(app.typed, "\x1b\x1b:");
});

Deno.test("sends at once are typed one after the other", async () => {
  const { world, app, handle, record } = await echoing();
  const sends = [handle, world.open(record)].map((each, i) =>
    each.send(`text${i}`, { keys: ["Enter"] })
  );
  await world.finish(Promise.all(sends), 1000);
  assertEquals(app.typed, "text0\rtext1\r");
});

Deno.test("after a send, neither the old screen nor the echo meets the condition", async () => {
  const { world, app, handle } = await echoing();
  await world.print(app, "DONE\r\n");
  await world.finish(handle.wait({ text: "DONE" }));
  const options = { keys: ["Enter"], until: { text: "DONE" } };
  const sent = await world.attempt(handle.send("make; echo DONE", options), 5000);
  assertFalse(sent.isDone);
  await world.print(app, "DONE\r\n", 1000);
  assertEquals(sent.value.screen, "DONE\nmake; echo DONE\nDONE");
});

Deno.test("silence is counted from the last key, not from the pause before it", async () => {
  const { world, app, handle } = await echoing();
  const sent = handle.send("make", { keys: ["Enter"], until: { idleMs: 100 } });
  const state = await world.attempt(sent, QUIET_MS.burst + 99);
  assertEquals([state.isDone, app.typed], [false, "make\r"]);
  await world.clock.advance(1);
  assert(state.value);
});

Deno.test("a wait times out after 30 s with the screen, and one for the exit never does", async () => {
  const { world, app, handle } = await echoing();
  await world.print(app, "so far");
  const exit = track(handle.wait({ exit: true }));
  const wait = await world.attempt(handle.wait({ text: "never" }), 29_999);
  assertFalse(wait.isDone);
  await world.clock.advance(1);
  assertFailed(wait, 'Timed out after 30 s waiting for the text "never"', TimeoutError);
  assertEquals(wait.error.screen, "so far");
  await world.clock.advance(1e9);
  assertFalse(exit.isDone);
});

Deno.test("what a send has not typed when it times out or is withdrawn is never typed", async () => {
  const { world, app, handle } = await echoing();
  const withdrawal = new AbortController();
  const late = track(handle.send("one", { keys: ["Enter"], timeoutMs: 10 }));
  const withdrawn = await world.attempt(handle.send("two", { signal: withdrawal.signal }));
  withdrawal.abort();
  await world.finish(handle.send("three"), 1000);
  assertFailed(late, "the app to take the input", TimeoutError);
  assertEquals([withdrawn.error.name, app.typed], ["AbortError", "onethree"]);
  assertEquals(world.clock.pendingTimers, 0);
});

Deno.test("a request that is withdrawn while the screen model loads leaves nothing behind", async () => {
  const world = new World();
  const { loadScreen } = world;
  const loaded = Promise.withResolvers();
  world.loadScreen = () => loaded.promise.then(loadScreen);
  const { app, handle } = await world.start();
  await world.attempt(handle.send("late"));
  await world.finish(handle.close());
  loaded.resolve();
  await world.clock.advance(0);
  assertEquals([app.typed, world.clock.pendingTimers], ["", 0]);
});

Deno.test("a regex that cannot be run is refused with nothing typed", async () => {
  const { app, handle } = await echoing();
  const error = await handle.send("x", { until: { regex: "(" } }).catch((error) => error);
  assertFailed({ error }, "", UsageError);
  assertEquals(app.typed, "");
});

for (const isCollected of [false, true]) {
  const when = isCollected ? "even if a terminal collects at once" : "and the session stays";
  Deno.test(`an exit decides every open wait, ${when}`, async () => {
    const { world, app, handle } = await echoing();
    if (isCollected) await world.resume();
    const [met, unmet, idle] = [{ text: "bye" }, { text: "never" }, { idleMs: 9000 }]
      .map((until) => track(handle.wait(until)));
    await world.print(app, "bye");
    app.exit(5);
    await world.clock.advance(1000);
    assertEquals([met.value, idle.value], [{ screen: "bye" }, { screen: "bye" }]);
    assertFailed(unmet, "exited with status 5");
    assertFailed(unmet, '"dure wait 1 --until-exit"');
    assertEquals(await world.states(), isCollected ? [] : ["exited"]);
  });
}

Deno.test("an app that has ended can be looked at, but takes no input", async () => {
  const { world, app, handle } = await echoing();
  app.print("last");
  app.exit(1);
  await world.clock.advance(0);
  assertFailed(await world.attempt(handle.send("x")), "takes no input");
  assertEquals(await world.finish(handle.peek()), "last");
});

Deno.test("all who wait for the exit get the status and history, and the id is then free", async () => {
  const { world, app, handle, record } = await echoing();
  const waits = [handle, handle, world.open(record)].map((each) => each.wait({ exit: true }));
  const screen = numberedLines(1, 50).join("\n");
  await world.print(app, screen.replaceAll("\n", "\r\n"));
  app.exit(6);
  const results = await world.finish(Promise.all(waits));
  assertEquals([results, world.files], [Array(3).fill({ screen, exitCode: 6 }), []]);
});

Deno.test("peek gives each format, with the history if asked", async () => {
  const { world, app, handle } = await echoing({ size: { columns: 9, rows: 1 } });
  await world.print(app, "old\r\n\x1b[1m<b>");
  assertEquals(await handle.peek(), "<b>");
  assertEquals(await handle.peek({ scrollback: true }), "old\n<b>");
  assertStringIncludes(await handle.peek({ format: "ansi" }), "1m<b>");
  assertStringIncludes(await handle.peek({ format: "svg" }), "&lt;");
  assertEquals((await handle.frame()).rows[0][0], { text: "<", width: 1, bold: true });
});

Deno.test("a wait past the limit of one handle is refused, and the others go on", async () => {
  const { world, app, handle } = await echoing({ size: { columns: 9, rows: 1 } });
  const waits = Array.from({ length: MAX_OPEN_REQUESTS }, () => handle.wait({ text: "go" }));
  assertFailed(await world.attempt(handle.wait({ text: "go" })), "open at once", UsageError);
  app.print("go");
  await world.finish(Promise.all(waits));
});
