import { assert, assertEquals, assertInstanceOf } from "@std/assert";
import * as fc from "fast-check";
import { ModeTracker } from "../../../../src/screen/mode_tracker.ts";
import { encodeFrame } from "../../../../src/session/protocol/frames.ts";
import { serveFarEnd } from "../../../../src/session/remote/far_end.ts";
import { GREETING, linkFrame } from "../../../../src/session/remote/wire.ts";
import { concatBytes } from "../../../../src/support/bytes.ts";
import { DureError } from "../../../../src/support/errors.ts";
import { assertFailed } from "../../../support/memory_sessions.ts";
import { RemoteWorld } from "../../../support/memory_ssh.ts";

/** `DURE_SEEDS=10000` makes a long run. */
const RUNS = { seed: 1, numRuns: Number(Deno.env.get("DURE_SEEDS") ?? 400) };

const bytesOf = (message) => encodeFrame(linkFrame(message));
const HELLO = { type: "hello", address: "pipe", pid: 1, release: "1.2.3", oldest: 1, newest: 1 };
const SIZE = { columns: 80, rows: 24 };

const TO_LOCAL_END = [
  HELLO,
  ...["gone", "takeOver", "takeOver", "release", "flush"].map((type) => ({ type })),
  ...["screen", "stdout"].map((type) => ({ type, text: "é\x1b[?1049;1003h\x1b]2;open" })),
  { type: "ack", received: 1 },
  { type: "failed", reason: "why" },
  { type: "exit", status: 0 },
];
const TO_FAR_END = [
  { type: "join", address: "pipe-session-1", pid: 100, version: 1, received: 0 },
  {
    ...{ type: "start", args: [], prefix: "dure", reconnectMs: 5, size: SIZE, noColor: true },
    ...{ isInteractive: true, isTerminal: { stdout: true, stderr: true } },
  },
  ...["unread", "flushed", "quit"].map((type) => ({ type })),
  { type: "keys", text: "x", isCut: false },
  { type: "resize", size: SIZE },
  { type: "ack", received: 1 },
];

/** Messages in any order, some with a field or a byte changed, and frames and bytes that are none. */
function streamOf(messages) {
  const message = fc.constantFrom(...messages);
  const withField = ([given, index, value]) => {
    const keys = Object.keys(given);
    const body = JSON.stringify({ ...given, [keys[index % keys.length]]: value });
    return encodeFrame({ kind: 3, body: new TextEncoder().encode(body) });
  };
  const withByte = ([bytes, index, byte]) => bytes.with(index % bytes.length, byte);
  return fc.array(fc.oneof(
    { weight: 12, arbitrary: message.map(bytesOf) },
    fc.tuple(message, fc.nat(), fc.jsonValue()).map(withField),
    fc.tuple(message.map(bytesOf), fc.nat(), fc.nat(255)).map(withByte),
    fc.record({ kind: fc.nat(8), body: fc.uint8Array() }).map(encodeFrame),
    fc.uint8Array(),
  )).map(concatBytes);
}

/** Runs the local end against a far end that sends `bytes` and then stays silent. */
async function receive(bytes, { packetBytes = 4096, interactive = true } = {}) {
  const world = new RemoteWorld();
  world.line.packetBytes = packetBytes;
  world.refusal = ({ connection }) =>
    connection.write(concatBytes([GREETING, bytesOf(HELLO), bytes]));
  const run = world.host(undefined, { reconnectMs: 0 });
  run.console.interactive = interactive;
  await world.clock.advance(20_000);
  return run;
}

Deno.test("the frames are spelled as version 1 has them", () => {
  const spelled = (message) => new TextDecoder().decode(bytesOf(message));

  assertEquals(new TextDecoder().decode(GREETING), "\ndure: frames follow\n");
  assertEquals(spelled({ type: "flush" }), '\x11\0\0\0\x03{"type":"flush"}');
  assertEquals(
    ["screen", "stdout", "stderr"].map((type) => spelled({ type, text: "é" })),
    ["\x03\0\0\0\x04é", "\x03\0\0\0\x05é", "\x03\0\0\0\x06é"],
  );
});

Deno.test("whatever the far end sends, the local end stops with a message and a usable terminal", async () => {
  const property = async (bytes, packetBytes) => {
    const { isDone, error, value, console } = await receive(bytes, { packetBytes });

    assert(isDone && !console.isTaken);
    if (value === undefined) assertInstanceOf(error, DureError);
    const tracker = new ModeTracker();
    tracker.observe(console.written);
    assertEquals(tracker.leave(), "");
  };
  const packetBytes = fc.constantFrom(1, 7, 4096);
  await fc.assert(fc.asyncProperty(streamOf(TO_LOCAL_END), packetBytes, property), RUNS);
});

Deno.test("whatever the local end sends, the far end starts one command at most, and ends", async () => {
  const property = async (bytes, joinsFirst) => {
    const world = new RemoteWorld();
    const chunks = [bytes, ...joinsFirst ? [bytesOf(TO_FAR_END[0])] : []];
    const done = () => Promise.resolve();
    let starts = 0;
    const serving = serveFarEnd({
      host: world.process().host,
      connection: { read: () => Promise.resolve(chunks.pop() ?? null), write: done, close: done },
      release: "1.2.3",
      run: (_start, { console }) => (starts++, console.takeOver(), new Promise(() => {})),
    });
    const { error } = await world.attempt(serving, 60_000);

    assertEquals(error, undefined);
    assert(starts <= 1);
  };
  await fc.assert(fc.asyncProperty(streamOf(TO_FAR_END), fc.boolean(), property), RUNS);
});

Deno.test("the far end cannot take a terminal that the command was not given, nor fill memory", async () => {
  const takeOver = await receive(bytesOf({ type: "takeOver" }), { interactive: false });
  assertFailed(takeOver, '"takeOver" came out of place');

  assertFailed(await receive(Uint8Array.of(0, 0, 0, 1, 4)), "over the limit of 1 MiB");
});
