import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, numberedLines, track, World } from "../../../support/memory_sessions.ts";

const SMALL = { size: { columns: 20, rows: 5 } };
const CLS = "\x1b[H\x1b[2J\x1b[3J";
const printed = (from, count) => numberedLines(from, count).map((line) => `${line}\r\n`).join("");
const plain = (from, count) => printed(from, count).replaceAll("\r", "");

async function started(options) {
  const world = new World();
  const session = await world.start({ ...SMALL, ...options });
  const read = (options) => world.finish(session.handle.read(options));
  return { world, read, ...session };
}

Deno.test("read gives each finished line once, whole and plain", async () => {
  const { world, app, read } = await started();
  const long = "wrapped ".repeat(30);
  await world.print(app, `\x1b[31mred\x1b[m\r\n${long}\r\n10%\r99%\r\nprompt`);
  assertEquals(await read(), { text: `red\n${long}\n99%\n`, cursor: 3, dropped: 0 });
  assertEquals(await read({ since: 3 }), { text: "", cursor: 3, dropped: 0 });
  await world.print(app, "> dir\r\n\r\n");
  assertEquals(await read({ since: 3 }), { text: "prompt> dir\n\n", cursor: 5, dropped: 0 });
});

Deno.test("the line that an app ends on is finished, and is given once", async () => {
  const { world, app, read } = await started();
  await world.print(app, "one\r\ntwo");
  app.exit(0);
  await world.clock.advance(0);
  assertEquals(await read(), { text: "one\ntwo\n", cursor: 2, dropped: 0 });
  assertEquals(await read({ tail: 1 }), { text: "two\n", cursor: 2, dropped: 0 });
  assertEquals(await read({ tail: 0 }), { text: "", cursor: 2, dropped: 0 });
  assertEquals(await read({ since: 2 }), { text: "", cursor: 2, dropped: 0 });
  assertEquals(await world.states(), ["exited"]);
});

Deno.test("lines that the history has dropped are counted, unless the tail leaves them out", async () => {
  const { world, app, read } = await started({ scrollback: 10 });
  await world.print(app, printed(0, 100));
  assertEquals(await read({ since: 6 }), { text: plain(86, 14), cursor: 100, dropped: 80 });
  assertEquals(await read(), { text: plain(86, 14), cursor: 100, dropped: 86 });
  assertEquals(await read({ tail: 14 }), { text: plain(86, 14), cursor: 100, dropped: 0 });
  assertEquals(await read({ tail: 20 }), { text: plain(86, 14), cursor: 100, dropped: 6 });
  assertEquals((await read({ since: 98, tail: 5 })).text, plain(98, 2));
});

Deno.test("a cursor reaches back past a cleared screen", async () => {
  const { world, app, read } = await started();
  await world.print(app, printed(0, 8) + CLS + printed(8, 2));
  assertEquals((await read({ since: 0 })).text, plain(0, 10));
  assertEquals(await read(), { text: plain(8, 2), cursor: 10, dropped: 0 });
});

Deno.test("lines that a progress display prints over itself reach followers and cursors", async () => {
  const { world, app, handle, read } = await started();
  const followed = Array.fromAsync(handle.follow());
  const [display, back] = ["Running\r\n[###  ]\r\n", "\x1b[2A\x1b[J"];
  const outputs = [display, ...[0, 1, 2, 3, 4, 5].map((n) => back + printed(n, 1) + display)];
  let [polled, since] = ["", 0];
  for (const output of [...outputs, `${back}FAILED\r\n`]) {
    await world.print(app, output, 20);
    for (const _again of [false, true]) {
      const { text, cursor } = await read({ since });
      [polled, since] = [polled + text, cursor];
    }
  }
  app.exit(1);
  const batches = await world.finish(followed, 20);
  for (const all of [polled, batches.map(({ text }) => text).join("")]) {
    assertEquals(all.replace(/^(Running|\[#.*)\n/gm, ""), `${plain(0, 6)}FAILED\n`);
  }
});

Deno.test("so does text on the top row, where that continues a line of the history", async () => {
  const { world, app, read } = await started();
  await world.print(app, `${"x".repeat(30)}\r\n${printed(0, 3)}`);
  const { cursor: since } = await read();
  await world.print(app, "\x1b[Hprinted over\x1b[5H");
  assertEquals((await read({ since })).text, `${"x".repeat(20)}printed over\n`);
});

Deno.test("a cursor that the session never gave is refused", async () => {
  const { world, app, handle } = await started();
  await world.print(app, printed(0, 2));
  assertFailed(await world.attempt(handle.read({ since: 3 })), "not reached line 3", UsageError);
  assertFailed(await world.attempt(handle.read({ tail: -1 })), "at least 0", UsageError);
});

Deno.test("a line longer than a message arrives whole", async () => {
  const { world, app, handle } = await started({ size: { columns: 200, rows: 5 } });
  const text = `${"é".repeat(300_000)}\n`;
  await world.print(app, `${text}\rend\r\n`, 100);
  const batches = await world.finish(Array.fromAsync(takeOne(handle.follow())), 100);
  assert(batches[0].text.startsWith(text));
});

async function* takeOne(stream) {
  for await (const item of stream) return yield item;
}

Deno.test("a follower that stops reading holds up nothing, and is told what it missed", async () => {
  const { world, app, handle } = await started({ scrollback: 50 });
  const stream = handle.follow();
  await world.finish(stream.next());
  for (let from = 0; from < 40_000; from += 1000) await world.print(app, printed(from, 1000));
  await world.finish(handle.wait({ text: "line 39999" }), 100);
  app.exit(0);

  let next = 0;
  for (const { text, cursor, dropped } of await world.finish(Array.fromAsync(stream), 100)) {
    assertEquals(text, plain(next + dropped, cursor - next - dropped));
    next = cursor;
  }
  assertEquals(next, 40_000);
});

Deno.test("a follower is told of a kill, and leaves when it is aborted", async () => {
  const { world, handle } = await started();
  const stop = new AbortController();
  const aborted = track(Array.fromAsync(handle.follow({ signal: stop.signal })));
  const killed = track(Array.fromAsync(handle.follow()));
  await world.clock.advance(3_600_000);
  stop.abort("enough");
  await world.finish(handle.kill());
  assertEquals(aborted.error, "enough");
  assertFailed(killed, "is gone");
});

Deno.test("however output is cut and the screen cleared or resized, no line is repeated or lost", () => {
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ lines: fc.nat(9), width: fc.nat(50), cut: fc.nat(200) }) },
    fc.record({
      size: fc.record({
        columns: fc.integer({ min: 5, max: 40 }),
        rows: fc.integer({ min: 2, max: 9 }),
      }),
    }),
    fc.constant({ clears: true }),
  );
  const holds = async (steps) => {
    const { world, app, handle, read } = await started();
    const followed = Array.fromAsync(handle.follow());
    let [expected, polled, since, count] = ["", "", 0, 0];
    for (const { lines = 0, width, cut, size, clears } of steps) {
      const text = numberedLines(count, lines).map((line) => `${line.padEnd(width, ".")}\n`).join(
        "",
      );
      [expected, count] = [expected + text, count + lines];
      const output = clears ? CLS : text.replaceAll("\n", "\r\n");
      if (size) await world.finish(handle.resize(size));
      await world.print(app, output.slice(0, cut), 20);
      const { text: fresh, cursor, dropped } = await read({ since });
      assertEquals(dropped, 0);
      [polled, since] = [polled + fresh, cursor];
      if (cut !== undefined) await world.print(app, output.slice(cut), 20);
    }
    app.exit(0);
    assertEquals((await world.finish(followed, 20)).map(({ text }) => text).join(""), expected);
    assertEquals(polled + (await read({ since })).text, expected);
  };
  return fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 12 }), holds), {
    seed: 15,
    numRuns: 40,
  });
});
