import { assertEquals } from "@std/assert";
import { AIM_MS, HOVER_MS } from "../../../../src/session/supervisor/pointing.ts";
import { TimeoutError, UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

const MOUSE = "\x1b[?1000h\x1b[?1006h";
const AIMED = AIM_MS + HOVER_MS + 10;
const click = (column, row) => `\x1b[<0;${column + 1};${row + 1}M\x1b[<0;${column + 1};${row + 1}m`;

async function showing(output) {
  const world = new World();
  const session = await world.start({ size: { columns: 20, rows: 6 } });
  await world.print(session.app, output);
  return { world, ...session };
}

Deno.test("a click is aimed at the screen that the inputs before it lead to", async () => {
  const { world, app, handle } = await showing(MOUSE);
  app.onInput = (text) => app.print(text === "m" ? "\r\n漢 Yes" : "\r\nSaved");
  const sent = handle.send([{ text: "m" }, { click: "Yes" }], { until: /saved/i });
  await world.finish(sent, AIMED + 300);
  assertEquals(app.typed, `m${click(4, 1)}`);
});

Deno.test("a target that moves is clicked where it comes to rest", async () => {
  const { world, app, handle } = await showing(`${MOUSE}Yes`);
  track(handle.send([{ click: "Yes" }]));
  await world.clock.advance(AIM_MS - 1);
  await world.print(app, "\r\x1b[K\nYes", AIMED);
  assertEquals(app.typed, click(1, 1));
});

Deno.test("the wheel turns in the middle of the screen, or where the last click was", async () => {
  const { world, app, handle } = await showing(MOUSE);
  const inputs = [{ scroll: -2 }, { click: { column: 0, row: 0 } }, { scroll: 1 }];
  await world.finish(handle.send(inputs), 3 * AIMED);
  assertEquals(app.typed, `${"\x1b[<64;11;4M".repeat(2)}${click(0, 0)}\x1b[<65;1;1M`);
});

Deno.test("a click that cannot be made says why, and nothing after it is typed", async () => {
  const cases = [
    ["Yes", "Yes", "the app to ask for mouse reports", TimeoutError],
    [MOUSE, "Yes", 'waiting for the text "Yes"', TimeoutError],
    [MOUSE, { column: 20, row: 0 }, "outside the screen, which is 20x6", TimeoutError],
    [`${MOUSE}Yes\r\nYes`, "Yes", "1: column 1, row 1"],
    [MOUSE, " ", "not be blank", UsageError],
  ];
  for (const [output, place, ...failure] of cases) {
    const { world, app, handle } = await showing(output);
    const sent = handle.send([{ click: place }, { text: "x" }], { timeoutMs: 1000 });
    assertFailed(await world.attempt(sent, 1000), ...failure);
    assertEquals(app.typed, "");
  }
});

Deno.test("an exit before the click does not pass for the exit that it was to cause", async () => {
  const { world, app, handle } = await showing(`${MOUSE}Quit`);
  const sent = track(handle.send([{ click: "Quit" }], { until: { exit: true } }));
  await world.clock.advance(1);
  app.exit(0);
  await world.clock.advance(AIMED);
  assertFailed(sent, "takes no input");
});

Deno.test("resize sets the size of a session that no terminal holds", async () => {
  const { world, app, handle } = await showing("");
  const size = { columns: 50, rows: 9 };
  await world.finish(handle.resize(size));
  assertEquals([app.size, (await world.finish(handle.frame())).size], [size, size]);

  await world.resume(1, { size: { columns: 30, rows: 7 } });
  assertFailed(await world.attempt(handle.resize(size)), "dure detach 1");
  assertEquals(app.size, { columns: 30, rows: 7 });
  assertFailed(await world.attempt(handle.resize({ columns: 0, rows: 1 })), "columns", UsageError);
});
