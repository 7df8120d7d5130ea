import { assert, assertEquals, assertFalse } from "@std/assert";
import { NOTICE_MS } from "../../../../src/session/client/read_only_notice.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { MAX_CONNECTIONS } from "../../../../src/session/supervisor/supervise.ts";
import { numberedLines, World } from "../../../support/memory_sessions.ts";

const SMALL = { columns: 30, rows: 5 };

function printLines(app, lines) {
  return Promise.all(lines.map((line) => app.print(`${line}\r\n`)));
}

Deno.test("the death of a terminal only detaches, and a resume brings all output back", async () => {
  const world = new World();
  const { app } = await world.start();
  const first = await world.resume(1, { size: SMALL });
  assertEquals(await world.states(), ["attached"]);
  first.process.kill();
  await world.finish(printLines(app, numberedLines(1, 40)), 500);
  assertEquals([await world.states(), app.size], [["detached"], SMALL]);
  assertEquals((await world.resume()).console.lines(), numberedLines(1, 40));
  assertEquals((await world.resume(1, { mode: "blank" })).console.lines(), []);
});

Deno.test("the death of a supervisor ends its app, and gives the terminal back usable", async () => {
  const world = new World();
  const { app, supervisor } = await world.start();
  const terminal = await world.resume();
  await world.print(app, "main\x1b[?1049halternate");
  supervisor.kill();
  assertEquals(await world.list(), []);
  assertEquals([terminal.value.kind, terminal.console.isTaken], ["lost", false]);
  assertEquals([terminal.console.lines(), app.running], [["main"], false]);
});

Deno.test("the last attach wins, and what the loser then types or resizes is lost", async () => {
  const world = new World();
  world.network.capacity = 1;
  const { app } = await world.start();
  const loser = await world.resume();
  // With its pipe full, the loser cannot be told, and its connection stays open.
  loser.process.suspend();
  await world.attempt(printLines(app, numberedLines(1, 5)));
  const winner = await world.resume(1, { size: SMALL });
  loser.console.type("late");
  loser.console.resize({ columns: 99, rows: 9 });
  winner.console.type("mine");
  loser.process.wake();
  await world.clock.advance(0);
  assertEquals([app.typed, app.size], ["mine", SMALL]);
  assertEquals([loser.value, winner.isDone], [{ kind: "displaced" }, false]);
  assertEquals(await world.states(), ["attached"]);
});

Deno.test("a console that refuses a size turns no client away", async () => {
  const world = new World();
  const { app } = await world.start();
  world.fail(/app.resize/);
  const terminal = await world.resume();
  await world.print(app, "here");
  assertEquals(terminal.console.lines(), ["here"]);
});

Deno.test("an app that takes no input can be taken over without end", async () => {
  const world = new World();
  const { app, record } = await world.start({ size: SMALL });
  app.readsInput = false;
  for (let i = 0; i <= MAX_CONNECTIONS; i++) {
    const { channel } = await world.dial(record);
    channel.send({ type: "attach", size: SMALL, restore: true });
    channel.send({ type: "bytes", bytes: new Uint8Array(i === 0 ? 2 ** 21 : 1) });
    assertEquals((await world.finish(channel.receive())).type, "attached");
  }
});

Deno.test("keys that end in an open escape go as records to a host that takes those", async () => {
  const world = new World();
  const { app, record } = await world.start();
  await world.print(app, "\x1b[?9001h");
  const { channel } = await world.dial(record);
  channel.send({ type: "attach", size: SMALL, restore: true });
  for (const keys of ["\x1b", "\x1b["]) {
    app.typed = "";
    await world.finish(channel.send({ type: "bytes", bytes: new TextEncoder().encode(keys) }));
    assert(app.typed.endsWith("_"), JSON.stringify(app.typed));
  }
});

Deno.test("detach sends the owner away, and says whether there was one", async () => {
  const world = new World();
  const { handle } = await world.start();
  const terminal = await world.resume();
  assert(await world.finish(handle.detach()));
  assertEquals([terminal.value, await world.states()], [{ kind: "detached" }, ["detached"]]);
  assertFalse(await world.finish(handle.detach()));
});

Deno.test("a slow terminal gets every byte once, and the app is paced to it", async () => {
  const world = new World();
  world.network.capacity = 1;
  const { app } = await world.start();
  app.output.capacity = 1;
  const { process, console } = await world.resume();
  const lines = numberedLines(1, 12);
  const before = console.written.length;
  world.before(/console.write/, () => process.suspend());
  const printing = await world.attempt(printLines(app, lines));
  assertFalse(printing.isDone);
  for (const _ of lines) {
    await world.clock.advance(STALL_MS - 1);
    process.wake();
  }
  await world.clock.advance(0);
  assertEquals(console.written.slice(before), `${lines.join("\r\n")}\r\n`);
});

for (const ends of [false, true]) {
  const then = ends ? "before it is given the status" : "when it wakes";
  Deno.test(`a frozen terminal holds nothing up, and is repainted ${then}`, async () => {
    const world = new World();
    world.network.capacity = 64;
    const { app } = await world.start();
    app.output.capacity = 1;
    const terminal = await world.resume(1, { size: SMALL });
    terminal.process.suspend();
    const printing = await world.attempt(printLines(app, numberedLines(1, 300)), STALL_MS - 1);
    assertFalse(printing.isDone);
    await world.clock.advance(2000);
    assert(printing.isDone && world.network.waitingBytes < 100);
    if (ends) app.exit(7);
    await world.clock.advance(0);
    terminal.process.wake();
    await world.clock.advance(0);
    assertEquals(terminal.console.lines(), numberedLines(1, 300));
    assertEquals(terminal.value?.code, ends ? 7 : undefined);
  });
}

Deno.test("output that comes while the screen model loads is neither held up nor lost", async () => {
  const world = new World();
  const { loadScreen } = world;
  const loaded = Promise.withResolvers();
  world.loadScreen = () => loaded.promise.then(loadScreen);
  const { app } = await world.start();
  const first = await world.resume();
  await world.print(app, "one\r\n");
  assertEquals(first.console.lines(), ["one"]);
  const second = await world.resume();
  await world.print(app, "two\r\n");
  loaded.resolve();
  await world.print(app, "three");
  assertEquals(second.console.lines(), ["one", "two", "three"]);
});

Deno.test("a watcher sees the screen cropped to its size, and changes nothing", async () => {
  const world = new World();
  const { app } = await world.start({ size: SMALL });
  await world.print(app, "a\r\nb\r\n12345678漢\r\nd\x1b[?1000h");
  const watcher = await world.resume(1, { mode: "watch", size: { columns: 9, rows: 2 } });
  await world.clock.advance(NOTICE_MS);
  assertEquals(watcher.console.lines(), ["12345678", "d"]);
  watcher.console.type("keys");
  watcher.console.resize({ columns: 60, rows: 10 });
  await world.clock.advance(NOTICE_MS + 100);
  assertEquals(watcher.console.lines(), ["a", "b", "12345678漢", "d"]);
  assertEquals([app.typed, app.size, await world.states()], ["", SMALL, ["detached"]]);
  assertFalse(watcher.console.written.includes("?1000h"));
});

Deno.test("a frozen watcher never slows the app, and gets its end without collecting", async () => {
  const world = new World();
  world.network.capacity = 1;
  const { app } = await world.start({ size: SMALL });
  app.output.capacity = 1;
  const watcher = await world.resume(1, { mode: "watch", size: SMALL });
  watcher.process.suspend();
  await world.finish(printLines(app, numberedLines(1, 100)), 500);
  app.exit(2);
  watcher.process.wake();
  await world.clock.advance(200);
  assertEquals(watcher.console.lines(), numberedLines(1, 100));
  assertEquals([watcher.value.code, await world.states()], [2, ["exited"]]);
});

Deno.test("what a lost terminal left open is closed before the next one types", async () => {
  const world = new World();
  const { app } = await world.start();
  await world.print(app, "\x1b[?1002h\x1b[?1006h\x1b[?2004h");
  const first = await world.resume();
  const open = "\x1b[17;29;0;1;8;1_\x1b[<0;3;4M\x1b[200~half a paste";
  first.console.type(open);
  await world.clock.advance(0);
  first.process.kill();
  (await world.resume()).console.type("x");
  await world.clock.advance(0);

  assertEquals(app.typed, `${open}\x1b[201~\x1b[<0;3;4m\x1b[17;29;0;0;0;1_x`);
});
