import { assertEquals } from "@std/assert";
import { pick, REFRESH_MS } from "../../../src/console/picker.ts";
import { ESCAPE_MS } from "../../../src/console/terminal_input.ts";
import { MemoryConsole } from "../../support/memory_console.ts";
import { World } from "../../support/memory_sessions.ts";

const [UP, DOWN] = ["\x1b[A", "\x1b[B"];

/** A picker of `names`, which the test may change. One that ends in "!" is selected first. */
async function open(names, typedAhead = "") {
  const world = new World();
  const console = new MemoryConsole(world.process(), { columns: 70, rows: 7 });
  console.written = "before";
  console.type(typedAhead);
  const choiceOf = (name) => ({
    ...{ value: name, key: name, line: name, names: [name], searchText: name },
    priority: Number(name.endsWith("!")),
  });
  const load = () => Promise.resolve({ headings: "NAME", choices: names.map(choiceOf) });
  const result = await world.attempt(pick({ console, clock: world.clock, question: "To:", load }));
  const type = (text) => (console.type(text), world.clock.advance(ESCAPE_MS));
  return { world, console, result, type, rows: () => console.lines().slice(2, -1) };
}

Deno.test("arrows move from the most urgent choice, and a long list turns its page", async () => {
  const { result, type, rows } = await open(["a", "b!", "c", "d"]);
  assertEquals(rows(), ["  a", "> b!", "  c"]);
  await type(DOWN.repeat(5));
  assertEquals(rows(), ["> d"]);
  await type(`${UP}\r`);
  assertEquals(result.value, "c");
});

Deno.test("typing filters by every word, and a whole name wins over other matches", async () => {
  const { result, type, rows } = await open(["Web Server", "web test!", "web"]);
  await type("ERV w");
  assertEquals(rows(), ["> Web Server"]);
  await type("x\r");
  assertEquals([rows(), result.isDone], [["Nothing matches"], false]);
  await type(`${"\x7f".repeat(6)}WEB\r`);
  assertEquals(result.value, "web");
});

Deno.test("keys that are typed ahead count, as key records too", async () => {
  const { result } = await open(["a", "b"], "\x1b[66;48;98;1;0;1_\x1b[66;48;98;0;0;1_\r");
  assertEquals(result.value, "b");
});

Deno.test("Enter does not choose another line when the selected one has gone", async () => {
  const names = ["a", "b"];
  const { world, result, type, rows } = await open(names);
  names.shift();
  await world.clock.advance(REFRESH_MS);
  await type("\r");
  assertEquals([rows(), result.isDone], [["  b"], false]);
});

Deno.test("Escape and Ctrl+C cancel, and leave the terminal as it was", async () => {
  for (const key of ["\x1b", "\x03"]) {
    const { world, console, result, type } = await open(["a"]);
    await type(key);
    assertEquals([result.isDone, result.value, console.isTaken], [true, undefined, false]);
    assertEquals([console.lines(), world.clock.pendingTimers], [["before"], 0]);
  }
});
