import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { SessionConnection } from "../../../../src/session/client/connection.ts";
import { SHARED_STALL_MS, STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { assertFailed, numberedLines, World } from "../../../support/memory_sessions.ts";

const WIDE = { columns: 40, rows: 8 };
const NARROW = { columns: 12, rows: 4 };

/** A session with a wide terminal that leads, and a narrow one that has joined it. */
async function setUp({ capacity, scrollback } = {}) {
  const world = new World();
  if (capacity) world.network.capacity = capacity;
  const session = await world.start({ scrollback });
  const wide = await world.resume(1, { size: WIDE });
  const narrow = await world.resume(1, { size: NARROW, share: true });
  const print = (output) => world.print(session.app, output, 100);
  const type = (terminal, text) => (terminal.console.type(text), world.clock.advance(100));
  const ask = async (request) => {
    await using connection = new SessionConnection(world.client().context, session.record);
    return await world.finish(connection.ask(request));
  };
  const facts = async () => (await ask({ type: "status", facts: true })).facts;
  return { world, ...session, wide, narrow, print, type, ask, facts };
}

const textOf = (lines) => lines.map((line) => `${line}\r\n`).join("");

Deno.test("joining displaces nobody, and whoever types has the size and the bytes", async () => {
  const { app, wide, narrow, print, type, facts } = await setUp();
  assertEquals([app.size, wide.isDone, (await facts()).terminals], [WIDE, false, 2]);
  const exact = (text) => `\x1b[01;31m${text}\x1b]52;c;YQ==\x07\x1b[0m\r\n`;
  await print(exact("one"));
  await type(narrow, "n");
  assertEquals(app.size, NARROW);
  await print(exact("two"));
  await type(wide, "w");
  assertEquals([app.size, app.typed], [WIDE, "nw"]);
  const relayed = ({ console }) => ["one", "two"].filter((t) => console.written.includes(exact(t)));
  assertEquals([relayed(wide), relayed(narrow)], [["one"], ["two"]]);
  for (const { console } of [wide, narrow]) assertEquals(console.lines(), ["one", "two"]);
});

Deno.test("each terminal gets each line of history once, however the lead moves", async () => {
  const { world, wide, narrow, print, type } = await setUp();
  for (let turn = 0; turn < 6; turn++) {
    await print(textOf(numberedLines(1 + turn * 2000, 2000)));
    await type(turn % 2 ? wide : narrow, "x");
  }
  await type(narrow, "x");
  for (const { console } of [wide, narrow]) assertEquals(console.lines(), numberedLines(1, 12_000));
  const late = await world.resume(1, { size: NARROW, share: true, history: 5 });
  assertEquals(late.console.lines(), numberedLines(11_993, 8));
});

Deno.test("rows that the history did not keep are counted in their place", async () => {
  const { world, wide, print, type, narrow } = await setUp({ scrollback: 2 });
  await type(narrow, "x");
  await print(textOf(numberedLines(1, 20)));
  await world.clock.advance(100);
  assertEquals(wide.console.lines(), ["[15 rows skipped]", ...numberedLines(16, 5)]);
  assertEquals(wide.warnings, []);
});

Deno.test("a script, a key going up, a modifier, focus and the mouse take no lead", async () => {
  const { world, app, handle, narrow, type } = await setUp();
  await world.finish(handle.send("s"));
  const noise = ["\x1b[65;30;97;0;0;1_", "\x1b[18;56;0;1;2;1_", "\x1b[I", "\x1b[<35;1;1M"];
  for (const input of [...noise, "\x1b[97;1:3u"]) await type(narrow, input);
  narrow.console.resize({ columns: 13, rows: 4 });
  await world.clock.advance(100);
  assertEquals([app.size, app.typed], [WIDE, "s"]);
});

Deno.test("a terminal that does not lead encodes keys and pastes as the app wants", async () => {
  const { narrow, print } = await setUp();
  await print("\x1b[?1h\x1b[?2004h\x1b[>5u\x1b[?1002h");
  using screen = new Screen({ size: NARROW, scrollback: 0 });
  screen.write(narrow.console.written);
  const { applicationCursorKeys, bracketedPaste, kittyFlags, mouseTracking } = screen.modes;
  assertEquals(
    [applicationCursorKeys, bracketedPaste, kittyFlags, mouseTracking],
    [true, true, 5, "none"],
  );
});

Deno.test("a paste that loses the lead is closed, and its rest is a paste again", async () => {
  const { app, wide, narrow, print, type } = await setUp();
  await print("\x1b[?2004h");
  await type(wide, "\x1b[200~one\r");
  await type(narrow, "x");
  await type(wide, "two\r\x1b[201~");
  assertEquals(app.typed, "\x1b[200~one\r\x1b[201~x\x1b[200~two\r\x1b[201~");
});

Deno.test("a query is answered once, even if the lead leaves and returns first", async () => {
  const { app, wide, narrow, print, type } = await setUp();
  await print("\x1b[5n");
  assertFalse(narrow.console.written.includes("\x1b[5n"));
  await type(narrow, "n");
  await type(wide, "w");
  await type(wide, "\x1b[0n");
  assertEquals(app.typed, "\x1b[0nnw");
});

Deno.test("a frozen terminal that does not lead slows nothing, and then catches up", async () => {
  const { world, app, wide, narrow } = await setUp({ capacity: 64 });
  app.output.capacity = 1;
  narrow.process.suspend();
  const lines = numberedLines(1, 300);
  await world.finish(Promise.all(lines.map((line) => app.print(`${line}\r\n`))), 2000);
  assertEquals(wide.console.lines(), lines);
  narrow.process.wake();
  await world.clock.advance(100);
  assertEquals(narrow.console.lines().slice(0, 290), lines.slice(0, 290));
});

Deno.test("a key frees the app at once from a lead that has frozen", async () => {
  const { world, app, wide, narrow, type } = await setUp({ capacity: 64 });
  app.output.capacity = 1;
  wide.process.suspend();
  const lines = numberedLines(1, 50);
  const printing = await world.attempt(Promise.all(lines.map((line) => app.print(`${line}\r\n`))));
  assertFalse(printing.isDone);
  await type(narrow, "x");
  await world.clock.advance(SHARED_STALL_MS / 2);
  assertEquals([printing.isDone, narrow.console.lines()], [true, lines]);
});

Deno.test("a lead that has frozen holds the others up for a second", async () => {
  const { world, app, wide, narrow } = await setUp({ capacity: 64 });
  await world.clock.advance(STALL_MS);
  app.output.capacity = 1;
  wide.process.suspend();
  const printing = Promise.all(numberedLines(1, 50).map((line) => app.print(`${line}\r\n`)));
  await world.finish(printing, SHARED_STALL_MS + 500);
  assertEquals([narrow.console.lines().at(-1), app.size], ["line 50", WIDE]);
});

Deno.test("the lead passes on when it leaves, and a plain resume displaces all", async () => {
  const { world, app, wide, narrow, ask } = await setUp();
  const third = await world.resume(1, { share: true });
  await ask({ type: "detach", leadOnly: true });
  assertEquals([wide.value, narrow.isDone, app.size], [{ kind: "detached" }, false, NARROW]);
  await world.resume();
  assertEquals([narrow.value, third.value], [{ kind: "displaced" }, { kind: "displaced" }]);
});

Deno.test("the end is shown whole on a small terminal before that collects it", async () => {
  const { world, app, wide, narrow, print } = await setUp({ capacity: 64 });
  wide.process.suspend();
  const lines = numberedLines(1, 7).map((line) => `${line} that is long`);
  await print(textOf(lines));
  app.exit(3);
  await world.clock.advance(2 * STALL_MS);
  assertEquals([narrow.value, await world.list()], [
    { kind: "exited", code: 3, wasSeen: true },
    [],
  ]);
  assertEquals(
    narrow.console.lines().join("").replaceAll(" ", ""),
    lines.join("").replaceAll(" ", ""),
  );
  wide.process.wake();
  await world.clock.advance(100);
  assertEquals([wide.value.code, wide.console.lines()], [3, lines]);
});

Deno.test("a notification is unseen until somebody types, focuses or attaches", async () => {
  const { world, handle, wide, narrow, print, type, facts } = await setUp();
  const noticeAfter = async (action) => {
    await print("\x1b]777;notify;Agent;Done\x07\x07");
    await action();
    return (await facts()).notice;
  };
  assertEquals(await noticeAfter(() => type(wide, "\x1b[O")), "Agent: Done");
  assertEquals(await noticeAfter(() => world.finish(handle.send("x"))), "Agent: Done");
  assertEquals(await noticeAfter(() => world.resume(1, { mode: "watch" })), "Agent: Done");
  assertEquals(await noticeAfter(() => type(wide, "\x1b[I")), undefined);
  assertEquals(await noticeAfter(() => type(narrow, "x")), undefined);
  let last;
  const enter = async () => last = await world.resume(1, { detachKey: ["Control", "]"] });
  assertEquals(await noticeAfter(enter), undefined);
  assertEquals(await noticeAfter(() => type(last, "\x1d")), undefined);
  await print("\x07");
  assertEquals((await facts()).notice, "Bell");
});

Deno.test("a terminal whose link is down counts as gone, and comes back to each line once", async () => {
  const { world, app, wide, narrow, print, type, facts } = await setUp();
  await print(textOf(numberedLines(1, 20)));
  await type(wide, "\x1b[200~cut");
  wide.console.link(false);
  await print("");
  assertEquals([app.size, (await facts()).terminals], [NARROW, 1]);
  const before = wide.console.written;
  await print(textOf(numberedLines(21, 20)));
  assertEquals(wide.console.written, before);
  narrow.process.kill();
  await print("");
  assertEquals(await world.states(), ["detached"]);

  wide.console.link(true);
  await type(wide, "k");
  assertEquals([app.size, app.typed], [WIDE, "\x1b[200~cut\x1b[201~k"]);
  assertEquals(wide.console.lines(), numberedLines(1, 40));
});

Deno.test("a terminal whose link is down hears of a takeover, and collects nothing", async () => {
  const world = new World();
  const { app } = await world.start();
  const terminal = await world.resume();
  terminal.console.room = () => new Promise(() => {});
  await world.print(app, "last");
  terminal.console.link(false);
  await world.clock.advance(0);
  app.exit(0);
  await world.clock.advance(60_000);
  assertEquals([terminal.isDone, await world.states()], [false, ["exited"]]);
  assertEquals((await world.resume()).console.lines(), ["last"]);
  assertEquals(terminal.value, { kind: "displaced" });
});

Deno.test("an earlier supervisor says that it cannot be shared, and keeps its terminal", async () => {
  const { world, wide } = await setUp();
  world.setFile("1.json", world.file("1.json").replace(/(version":)\d+/, "$1100"));
  assertFailed(await world.resume(1, { share: true }), "dure 0.1, which cannot be shared");
  assertFalse(wide.isDone);
});

Deno.test("a watcher is told that it is one, at first and when it types", async () => {
  const { world, print, type } = await setUp();
  await print("shown");
  const watcher = await world.resume(1, { mode: "watch" });
  assertStringIncludes(watcher.console.lines().at(-1), "Read-only. Ctrl+C leaves");
  await world.clock.advance(5000);
  assertEquals(watcher.console.lines(), ["shown"]);
  await type(watcher, "y");
  await print(textOf(numberedLines(1, 40)));
  assert(watcher.console.lines().slice(0, -1).every((line) => !line.includes("Read-only")));
  assertStringIncludes(watcher.console.lines().at(-1), "Read-only");
});
