import { assert, assertEquals } from "@std/assert";
import { OutputReader } from "../../../src/terminal/output_reader.ts";
import { ManualClock } from "../../support/manual_clock.ts";
import { MemoryPipe } from "../../support/memory_stream.ts";

/** A pump that has been given 100 pieces of `size` bytes at once, and what it has read of them. */
async function flooded(size, onRead = (_pump) => {}) {
  const [clock, pipe, read] = [new ManualClock(), new MemoryPipe(), []];
  const pump = new OutputReader(clock);
  for (let i = 0; i < 100; i++) pipe.write(new Uint8Array(size));
  pump.run(pipe, (chunk) => void (read.push(chunk), onRead(pump)));
  await clock.advance(0);
  return { clock, read };
}

Deno.test("a flood of small pieces is left to gather, and all of it comes", async () => {
  const { clock, read } = await flooded(80);
  assert(read.length < 100);
  await clock.advance(1000);
  assertEquals(read.length, 100);
});

Deno.test("neither large pieces nor the echo of keys are held back", async () => {
  assertEquals((await flooded(16 * 1024)).read.length, 100);
  assertEquals((await flooded(1, (pump) => pump.noteInput())).read.length, 100);
});
