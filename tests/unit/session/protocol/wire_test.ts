// A running supervisor is never upgraded. A change to the bytes here breaks running sessions.

import { assert, assertEquals, assertInstanceOf, assertRejects, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { Buffer } from "node:buffer";
import { clientChannel } from "../../../../src/session/protocol/channel.ts";
import {
  encodeFrame,
  FrameDecoder,
  MAX_FRAME_BYTES,
  ProtocolError,
} from "../../../../src/session/protocol/frames.ts";
import { toFrame } from "../../../../src/session/protocol/message_frames.ts";
import { readToClient, readToSupervisor } from "../../../../src/session/protocol/messages.ts";
import { MemoryPipe } from "../../../support/memory_stream.ts";

const SIZE = '"size":{"columns":80,"rows":24}';
const drive = (until) =>
  `{"type":"drive","request":1,"text":"é","paste":false,"keys":[["Control","c"]],` +
  `"until":${until},"timeoutMs":5,"print":true}`;
const MESSAGES = [
  ...[
    `{"type":"start","home":"h","command":["c"],"directory":"d","environment":{"A":"1"},${SIZE},` +
    '"name":"n","log":"l","scrollback":1,"lingerHours":0.5,"attach":true}',
    '{"type":"commit"}',
    `{"type":"attach",${SIZE},"restore":true,"within":"p"}`,
    `{"type":"watch",${SIZE},"within":"p"}`,
    `{"type":"resize",${SIZE}}`,
    '{"type":"reply","text":"\\u001b[0n"}',
    '{"type":"progress"}',
    '{"type":"collect"}',
    ...['{"text":"t"}', '{"regex":"r"}', '{"gone":"g"}', '{"idleMs":1}', '{"exit":true}'].map(
      drive,
    ),
    '{"type":"peek","request":1,"format":"svg","history":true}',
    '{"type":"detach","request":1}',
    '{"type":"status","request":1}',
    '{"type":"cancel","request":1}',
    // Since version 101.
    `{"type":"attach",${SIZE},"restore":true,"history":5}`,
    '{"type":"describe","replies":["r"]}',
    '{"type":"peek","request":1,"format":"text","history":true,"join":true}',
    '{"type":"perform","request":1,"inputs":[{"text":"t"},{"paste":"p"},{"key":["Control","c"]}],' +
    '"until":[{"text":"t"},{"exit":true}],"onlyNew":true,"settleMs":1,"timeoutMs":5,"print":true}',
    // Since version 102.
    '{"type":"status","request":1,"facts":true}',
    `{"type":"attach",${SIZE},"restore":true,"share":true}`,
    '{"type":"seen"}',
    '{"type":"away"}',
    '{"type":"back","leads":true}',
    '{"type":"switched","at":"p","failure":"f"}',
    '{"type":"detach","request":1,"leadOnly":true}',
    '{"type":"switch","request":1,"to":"p"}',
  ].map((text) => [readToSupervisor, text]),
  ...[
    '{"type":"started","record":"r","tie":"none"}',
    '{"type":"committed"}',
    '{"type":"failed","step":"s","reason":"r"}',
    '{"type":"attached","id":1,"warnings":["w"]}',
    '{"type":"warning","text":"t"}',
    '{"type":"repaint"}',
    '{"type":"displaced"}',
    '{"type":"detached"}',
    '{"type":"exited","code":4294967295}',
    '{"type":"done","request":1,"screen":"s","exitCode":0,"wasAttached":true,"shownIn":["p"]}',
    '{"type":"refused","request":1,"why":"timeout","reason":"r","screen":"s"}',
    // Since version 101.
    '{"type":"part","request":1,"screen":"s"}',
    '{"type":"done","request":1,"outcome":{"kind":"met","index":1},"dropped":2}',
    // Since version 102.
    '{"type":"paused"}',
    '{"type":"move","to":"p"}',
    '{"type":"done","request":1,"facts":{"title":"t","activity":"idle","detail":"d","notice":"n",' +
    '"idleSeconds":1,"currentDirectory":"c","foreground":"f","terminals":2}}',
    '{"type":"event","request":1,"time":1,"event":{"type":"activity","activity":"idle","detail":"d"}}',
    '{"type":"event","request":1,"time":1,"event":{"type":"notification","title":"t","body":"b"}}',
  ].map((text) => [readToClient, text]),
];

const jsonFrame = (text) => ({ kind: 101, body: new TextEncoder().encode(text) });

function decode(chunks) {
  const decoder = new FrameDecoder();
  const frames = [];
  for (const chunk of chunks) {
    decoder.push(chunk);
    for (let frame; (frame = decoder.next());) frames.push(frame);
  }
  return frames;
}

function assertOnlyProtocolErrors(action) {
  try {
    action();
  } catch (error) {
    assertInstanceOf(error, ProtocolError);
  }
}

Deno.test("a frame is a little-endian length, a kind and a body", () => {
  const hex = (message) => Buffer.from(encodeFrame(toFrame(message))).toString("hex");
  assertEquals(hex({ type: "bytes", bytes: new Uint8Array(257) }), `0201000064${"00".repeat(257)}`);
  assertEquals(hex({ type: "commit" }), "12000000657b2274797065223a22636f6d6d6974227d");
});

Deno.test("every message keeps its spelling, and fields that it does not know are ignored", () => {
  for (const [read, text] of MESSAGES) {
    assertEquals(toFrame(read(jsonFrame(text))), jsonFrame(text));
    const grown = text.replace("{", '{"later":{"a":1},').replace('"rows"', '"pixels":1,"rows"');
    assertEquals(read(jsonFrame(grown)), JSON.parse(text));
  }
});

Deno.test("frames come out as they went in, wherever the stream is cut", async () => {
  const frames = fc.array(
    fc.record({ kind: fc.nat(255), body: fc.uint8Array({ maxLength: 300 }) }),
  );
  await fc.assert(
    fc.property(frames, fc.array(fc.nat(200)), (frames, cuts) => {
      const stream = new Uint8Array(Buffer.concat(frames.map(encodeFrame)));
      const ends = [0, ...cuts.sort((a, b) => a - b)];
      const plain = frames.map((frame) => ({ ...frame }));
      assertEquals(decode(ends.map((at, i) => stream.subarray(at, ends[i + 1]))), plain);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a length past the limit is refused at once, and one at the limit only awaited", () => {
  const header = (length) => [new Uint8Array(Uint32Array.of(length).buffer)];
  assertEquals(decode(header(MAX_FRAME_BYTES)), []);
  assertThrows(() => decode(header(MAX_FRAME_BYTES + 1)), ProtocolError, "256 MiB");
});

Deno.test("a stream that ends inside a frame is an error, not an end", async () => {
  const pipe = new MemoryPipe();
  pipe.write(encodeFrame(jsonFrame('{"type":"repaint"}')).subarray(0, 9));
  pipe.end();
  await assertRejects(() => clientChannel(pipe).receive(), ProtocolError, "cut short");
});

Deno.test("noise gives frames or a protocol error", async () => {
  const chunk = fc.array(fc.oneof(fc.constantFrom(0, 0, 0, 3, 100, 101), fc.nat(255)));
  await fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      const bytes = chunks.map((each) => Uint8Array.from(each));
      assertOnlyProtocolErrors(() => decode(bytes).forEach(readToSupervisor));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a message with any value in any field is read, or is a protocol error", async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(...MESSAGES),
      fc.nat(),
      fc.jsonValue(),
      ([read, text], at, value) => {
        const message = JSON.parse(text);
        const keys = Object.keys(message);
        for (const damaged of [value, { ...message, [keys[at % keys.length]]: value }]) {
          assertOnlyProtocolErrors(() => assert(read(jsonFrame(JSON.stringify(damaged))).type));
        }
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
