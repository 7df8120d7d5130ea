import { assert, assertEquals } from "@std/assert";
import { SCAN_MS, streamEvents } from "../../../../src/session/client/events.ts";
import { KEPT_EVENTS } from "../../../../src/session/supervisor/event_log.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

const title = (text) => `\x1b]2;${text}\x07`;
const brief = ({ time: _time, name: _name, ...event }) => Object.values(event).join(" ");

/** Reads `stream` without pause. */
function listen(stream) {
  const heard = [];
  const reading = (async () => {
    for await (const event of stream) heard.push(brief(event));
  })();
  return track(reading, { heard });
}

Deno.test("a session's events come in order, until it has ended", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  await world.print(app, title("before"));
  const reader = listen(handle.events());
  await world.clock.advance(0);
  await world.resume();
  await world.print(app, title("make"));
  await world.finish(handle.detach());
  app.exit(3);
  await world.finish(handle.wait({ exit: true }));

  const expected = ["found", "attached", "title make", "detached", "exited 3", "ended false"];
  assertEquals(reader.heard, expected.map((event) => `1 ${event}`));
  assertEquals([reader.isDone, reader.error], [true, undefined]);
});

Deno.test("a shell's marks give the start and the end of each command", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const reader = listen(handle.events());
  await world.clock.advance(0);
  await world.print(
    app,
    ["A", "B", "C", "D;2", "A"].map((mark) => `\x1b]133;${mark}\x07`).join(""),
  );
  assertEquals(reader.heard, [
    ...["1 found", "1 activity idle", "1 command"],
    ...["1 activity working", "1 finished 2", "1 activity idle"],
  ]);
});

Deno.test("new sessions are reported from their start, and short ones are not lost", async () => {
  const world = new World();
  await world.finish((await world.start()).handle.kill());
  const old = await world.start();
  const stop = new AbortController();
  const reader = listen(streamEvents(world.client().context, undefined, stop.signal));
  await world.clock.advance(0);
  await world.print((await world.start()).app, title("early"));
  await world.clock.advance(SCAN_MS);
  await world.finish((await world.start()).handle.kill());
  await world.finish(old.handle.kill());
  await world.clock.advance(4 * SCAN_MS);

  assertEquals(reader.heard, [
    "2 found",
    "3 started",
    "3 title early",
    "2 ended true",
    "4 ended true",
  ]);
  stop.abort("enough");
  await world.clock.advance(0);
  assertEquals(reader.error, "enough");
});

Deno.test("a reader that stops holds up nothing, and is told how many events it missed", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  const stream = handle.events();
  await world.finish(stream.next());
  const count = KEPT_EVENTS + 200;
  for (let i = 0; i < count; i++) await world.print(app, title(String(i).padEnd(4000, ".")), 20);
  await world.print(app, "still running");
  await world.finish(handle.wait({ text: "still running" }), 100);

  let [next, dropped] = [0, 0];
  while (next < count) {
    const { value } = await world.finish(stream.next());
    if (value.type === "title") assertEquals(parseInt(value.title), next++);
    else [next, dropped] = [next + value.count, dropped + value.count];
  }
  assert(dropped > 0);
});

Deno.test("a session that cannot be asked fails if named, and is reported otherwise", async () => {
  const world = new World();
  const { record } = await world.start();
  const old = world.open({ ...record, protocolVersion: 100 });
  assertFailed(await world.attempt(old.events().next()), "dure 0.1");

  world.setFile("7.json", "junk");
  const stream = streamEvents(world.client().context);
  const events = [await world.finish(stream.next()), await world.finish(stream.next())];
  const kinds = events.map(({ value }) => `${value.session} ${value.type}`);
  assertEquals(kinds.sort(), ["1 found", "7 unreachable"]);
});
