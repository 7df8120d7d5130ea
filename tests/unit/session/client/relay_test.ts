import { assert, assertEquals, assertFalse } from "@std/assert";
import {
  BURST_GAP_MS,
  CUT_SEQUENCE_MS,
  ESCAPE_MS,
} from "../../../../src/console/terminal_input.ts";
import { TURN_MS } from "../../../../src/console/write_pace.ts";
import { relay } from "../../../../src/session/client/relay.ts";
import { PROBE_MS } from "../../../../src/session/client/terminal_probe.ts";
import { STALL_MS } from "../../../../src/session/protocol/deadlines.ts";
import { ManualClock, settle } from "../../../support/manual_clock.ts";

const SIZE = { columns: 80, rows: 24 };
const PASTE_AS_RECORDS = "\x1b[65;30;97;1;0;1_".repeat(227);
const [RECORDS_ON, RECORDS_OFF] = ["\x1b[?9001h", "\x1b[?9001l"];

function queue() {
  const { readable, writable } = new TransformStream({}, {}, { highWaterMark: Infinity });
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  return { put: (item) => writer.write(item), take: async () => (await reader.read()).value };
}

/** A relay between a scripted console, which takes `msPerCharacter` to write, and a scripted peer. */
function startRelay({ msPerCharacter = 0 } = {}) {
  const [inputs, messages, clock] = [queue(), queue(), new ManualClock()];
  let busyMs = 0;
  const run = {
    clock,
    written: "",
    writes: [],
    sent: [],
    typed: () =>
      run.sent.filter(({ bytes }) => bytes).map(({ bytes }) => new TextDecoder().decode(bytes)),
    type: (text, isCut = false) => inputs.put({ text, isCut }).then(settle),
    receive: (message) => messages.put(message).then(settle),
    print: (text) => run.receive({ type: "bytes", bytes: new TextEncoder().encode(text) }),
  };
  const write = (text) => {
    run.written += text;
    run.writes.push(text);
    busyMs += text.length * msPerCharacter;
  };
  const raw = { read: inputs.take, write, release: () => inputs.put(null) };
  run.ending = relay({
    channel: {
      send: (message) => run.sent.push(message),
      receive: messages.take,
      receiveNow() {},
      flushed: settle,
      close: () => messages.put(null),
    },
    console: { size: () => SIZE, takeOver: () => raw },
    clock: { now: () => clock.now() + busyMs, after: (ms, action) => clock.after(ms, action) },
    size: SIZE,
    keys: { detachKey: ["Control", "]"] },
  });
  run.written = "";
  return run;
}

Deno.test("only what is a key as it stands is sent before its rest has had time", async () => {
  const run = startRelay();
  for (const [start, rest] of [["\ud83d", "\ude00"], ["\x1b[1;", "5A"]]) {
    await run.type(start);
    await run.clock.advance(CUT_SEQUENCE_MS - 1);
    await run.type(rest);
  }
  for (const key of ["\x1b", "\x1b["]) {
    await run.type(key);
    await run.clock.advance(ESCAPE_MS);
  }
  assertEquals(run.typed(), ["😀", "\x1b[1;5A", "\x1b", "\x1b["]);
});

Deno.test("key records are off for as long as a paste arrives", async () => {
  const run = startRelay();
  await run.type(PASTE_AS_RECORDS, true);
  for (let count = 0; count < 3; count++) {
    await run.clock.advance(BURST_GAP_MS - 1);
    await run.type("text ".repeat(50));
  }
  assertEquals(run.written, RECORDS_OFF);
  await run.clock.advance(BURST_GAP_MS);
  assertEquals(run.written, RECORDS_OFF + RECORDS_ON);
});

Deno.test("a change to key records waits for the end of the app's sequence", async () => {
  const run = startRelay();
  await run.print("\x1b[3");
  await run.type(PASTE_AS_RECORDS, true);
  await run.print("1m");
  assertEquals(run.written, `\x1b[31m${RECORDS_OFF}`);
});

Deno.test("key records stay off for the shell when a paste outlasts the session", async () => {
  const run = startRelay();
  await run.print(RECORDS_ON);
  await run.type(PASTE_AS_RECORDS, true);
  await run.receive({ type: "displaced" });
  await run.clock.advance(BURST_GAP_MS);
  assert(run.written.lastIndexOf(RECORDS_OFF) > run.written.lastIndexOf(RECORDS_ON));
});

Deno.test("a slow terminal gets everything in short writes, and shows its progress", async () => {
  const run = startRelay({ msPerCharacter: 0.5 });
  const output = "😀x".repeat(5000);
  await run.print(output);
  await run.clock.advance(0);

  assertEquals(run.written, output);
  assert(run.writes.every((text) => text.length * 0.5 < 2 * TURN_MS));
  assert(run.sent.filter(({ type }) => type === "progress").length > 50);
});

Deno.test("no write is so long that a link which turns slow would pass for frozen", async () => {
  const run = startRelay();
  for (const character of "x界") await run.print(character.repeat(50_000));

  const sizes = run.writes.map((text) => new TextEncoder().encode(text).length);
  assert(Math.max(...sizes) < 2000 * STALL_MS / 1000);
});

Deno.test("keys and the detach key do not wait for a slow terminal's backlog", async () => {
  const run = startRelay({ msPerCharacter: 0.5 });
  await run.print("x".repeat(64_000));
  await run.type("\x03\x1d");
  await run.clock.advance(0);

  assertEquals(run.typed(), ["\x03"]);
  await run.clock.advance(PROBE_MS);
  assertEquals(await run.ending, { kind: "detached" });
  assert(run.written.length < 1000);
});

Deno.test("the replies to dure's own queries are kept from the app, and the app's are not", async () => {
  const run = startRelay();
  const reply = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\";
  await run.print("\x1b]11;?\x1b\\");
  await run.clock.advance(10 * PROBE_MS);
  await run.type(reply + reply);

  assertEquals(run.sent.filter(({ type }) => type === "reply"), [{ type: "reply", text: reply }]);
});

Deno.test("a client that leaves at once waits for the replies that the shell would get", async () => {
  const run = startRelay();
  let hasEnded = false;
  run.ending.then(() => hasEnded = true);
  await run.receive({ type: "detached" });
  await run.clock.advance(600);
  await run.type("\x1bP>|slow\x1b\\");
  await run.clock.advance(600);
  assertFalse(hasEnded);

  await run.type("\x1b[4;480;800t\x1bP>|slow\x1b\\");
  assert(hasEnded);
});
