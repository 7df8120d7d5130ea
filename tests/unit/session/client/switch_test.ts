import { assertEquals } from "@std/assert";
import { SessionConnection } from "../../../../src/session/client/connection.ts";
import { PROMPT_MS } from "../../../../src/session/protocol/deadlines.ts";
import { assertFailed, numberedLines, World } from "../../../support/memory_sessions.ts";

const SIZE = { columns: 30, rows: 5 };
const SWITCH_KEY = "\x1d";

const idsOf = ({ entered }) => entered.map(({ record }) => record.id);

/** Two sessions, and a terminal on the first whose picker stays open until `answer` is called. */
async function setUp(prepare = () => {}) {
  const world = new World();
  const [one, two] = [await world.start(), await world.start()];
  prepare(world);
  const asked = [];
  const choose = (_, failure) => new Promise((resolve) => asked.push({ failure, resolve }));
  const terminal = await world.resume(1, { size: SIZE, switchKey: ["Control", "]"], choose });
  const type = (text, ms = 0) => (terminal.console.type(text), world.clock.advance(ms));
  const answer = (record) => (asked.at(-1).resolve(record), world.clock.advance(0));
  const switchTo = (to, from = one) => {
    const connection = new SessionConnection(world.client().context, from.record);
    return world.attempt(connection.switchTo(to));
  };
  return { world, one, two, terminal, asked, type, answer, switchTo };
}

Deno.test("a switch moves the terminal, leaves no modes behind, and ends with the last app", async () => {
  const { world, one, two, terminal, type, switchTo } = await setUp();
  await world.print(one.app, "one\x1b[?1049hfull screen");
  await world.print(two.app, "two");
  const { isDone, error } = await switchTo(two.record);
  assertEquals([isDone, error], [true, undefined]);
  await type("k");
  assertEquals([one.app.typed, two.app.typed, two.app.size], ["", "k", SIZE]);
  assertEquals(terminal.console.lines(), ["one", "two"]);
  assertEquals(await world.states(), ["detached", "attached"]);
  two.app.exit(7);
  await world.clock.advance(0);
  assertEquals([terminal.value.code, await world.states()], [7, ["detached"]]);
});

Deno.test("a switch that cannot be made says why, and the terminal stays", async () => {
  const { world, one, two, terminal, type, switchTo } = await setUp();
  assertFailed(await switchTo(one.record, two), "has no terminal to move");
  two.supervisor.kill();
  assertFailed(await switchTo(two.record), "That session has ended");
  await type("k");
  assertEquals([one.app.typed, idsOf(terminal), await world.states()], ["k", [1], ["attached"]]);
});

Deno.test("a terminal that dies on its way is not reported to have moved", async () => {
  const { world, two, terminal, switchTo } = await setUp();
  two.supervisor.suspend();
  const switching = await switchTo(two.record);
  terminal.process.kill();
  await world.clock.advance(0);
  assertFailed(switching, "did not say that it has moved");
});

Deno.test("a script can move a session's terminal", async () => {
  const { world, one, two, terminal } = await setUp();
  assertFailed(await world.attempt(one.handle.switchTo("two")), "not a session");
  await world.finish(one.handle.switchTo(two.handle));
  assertEquals(idsOf(terminal), [1, 2]);
});

Deno.test("cancelling the picker brings back each line once, and displaces nobody", async () => {
  const { world, one, terminal, type, answer } = await setUp();
  const other = await world.resume(1, { size: { columns: 20, rows: 4 }, share: true });
  const print = (from) => world.print(one.app, `${numberedLines(from, 20).join("\r\n")}\r\n`, 100);
  await print(1);
  await type(`a${SWITCH_KEY}`);
  await print(21);
  await answer(undefined);
  assertEquals(one.app.size, SIZE);
  await type("b", 100);
  assertEquals([one.app.typed, other.isDone], ["ab", false]);
  assertEquals(terminal.console.lines(), numberedLines(1, 40));
});

Deno.test("the picker opens again, with the reason, for a choice that cannot be entered", async () => {
  const { one, two, terminal, asked, answer, switchTo } = await setUp();
  assertEquals((await switchTo(undefined)).isDone, true);
  two.supervisor.kill();
  await answer(two.record);
  assertEquals(asked.map(({ failure }) => failure?.split("\n")[0]), [
    undefined,
    "Session 2 has ended",
  ]);
  await answer(one.record);
  assertEquals([idsOf(terminal), terminal.isDone], [[1], false]);
});

Deno.test("an app that ends while the picker is open is not collected unseen", async () => {
  const { world, one, two, type, answer } = await setUp();
  await type(SWITCH_KEY);
  one.app.exit(1);
  await world.clock.advance(10_000);
  await answer(two.record);
  assertEquals(await world.states(), ["exited", "attached"]);
});

Deno.test("a takeover while the picker is open is not undone by cancelling it", async () => {
  const { world, terminal, type, answer } = await setUp();
  await type(SWITCH_KEY);
  const winner = await world.resume();
  await answer(undefined);
  assertEquals([terminal.value, winner.isDone], [{ kind: "displaced" }, false]);
});

Deno.test("the key leads away from a supervisor that hangs", async () => {
  const { one, two, terminal, type, answer } = await setUp();
  one.supervisor.suspend();
  await type(SWITCH_KEY, PROMPT_MS);
  await answer(two.record);
  assertEquals(idsOf(terminal), [1, 2]);
});

Deno.test("the key works in a session of dure 0.1, where the command says that it cannot", async () => {
  const age = (world) =>
    world.setFile("1.json", world.file("1.json").replace(/(version":)\d+/, "$1100"));
  const { one, two, terminal, type, answer, switchTo } = await setUp(age);
  const old = { record: { ...one.record, protocolVersion: 100 } };
  assertFailed(await switchTo(two.record, old), "dure 0.1, which cannot move its terminal");
  await type(SWITCH_KEY);
  await answer(undefined);
  assertEquals([idsOf(terminal), terminal.isDone], [[1, 1], false]);
});
