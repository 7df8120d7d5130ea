import { assertEquals } from "@std/assert";
import { GATHER_MS } from "../../../../src/session/client/terminal_probe.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { World } from "../../../support/memory_sessions.ts";

const [FOCUS_IN, FOCUS_OUT] = ["\x1b[I", "\x1b[O"];
const BACKGROUND = "\x1b]11;?\x1b\\";
const WHITE = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\";

async function subscribed(output) {
  const world = new World();
  const { app, handle } = await world.start({ size: { columns: 80, rows: 24 } });
  await world.print(app, output);
  return { world, app, handle };
}

Deno.test("an app that follows the focus hears each terminal come and go, and others hear nothing", async () => {
  for (const [output, count] of [["\x1b[?1004h", 3], ["plain", 0]]) {
    const { world, app, handle } = await subscribed(output);
    (await world.resume()).process.kill();
    await world.resume();
    await world.resume(1, { mode: "watch" });
    await world.resume();
    await world.finish(handle.detach());
    await world.finish(handle.detach());
    assertEquals(app.typed, (FOCUS_IN + FOCUS_OUT).repeat(count));
  }
});

Deno.test("a frozen terminal has lost the focus until it wakes", async () => {
  const { world, app } = await subscribed("\x1b[?1004h");
  world.network.capacity = 1;
  const { process } = await world.resume();
  process.suspend();
  for (let i = 0; i < 3; i++) await world.print(app, "x", STALL_MS);
  assertEquals(app.typed, FOCUS_IN + FOCUS_OUT);
  process.wake();
  await world.clock.advance(0);
  assertEquals(app.typed, FOCUS_IN + FOCUS_OUT + FOCUS_IN);
});

Deno.test("an app that follows its size in band is told of each new one", async () => {
  const { world, app } = await subscribed("\x1b[?2048h");
  const lastSize = () => /\[48;(\d+;\d+);\d+;\d+t$/.exec(app.typed)[1];
  const { console } = await world.resume(1, { size: { columns: 50, rows: 10 } });
  assertEquals(lastSize(), "10;50");
  console.resize({ columns: 60, rows: 20 });
  await world.clock.advance(0);
  assertEquals(lastSize(), "20;60");
});

Deno.test("an app that follows the colour scheme is told that of a new terminal", async () => {
  const { world, app } = await subscribed("\x1b[?2031h");
  await world.resume(1, { replies: { [BACKGROUND]: WHITE } });
  await world.clock.advance(GATHER_MS);
  assertEquals(app.typed.slice(-9), "\x1b[?997;2n");
});

Deno.test("while detached, a query is answered as the last terminal would have", async () => {
  const { world, app } = await subscribed("ready");
  const { process } = await world.resume(1, { replies: { [BACKGROUND]: WHITE } });
  await world.clock.advance(GATHER_MS);
  process.kill();
  await world.clock.advance(0);
  assertEquals(app.typed, "");
  await world.print(app, BACKGROUND);
  assertEquals(app.typed, WHITE);
});
