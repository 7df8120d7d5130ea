import { assert, assertEquals } from "@std/assert";
import { OutputReader } from "../../../src/terminal/output_reader.ts";
import { ReadingClock } from "../../../src/terminal/reading_clock.ts";
import { ManualClock } from "../../support/manual_clock.ts";
import { MemoryPipe } from "../../support/memory_stream.ts";

/** A reader that has been given 100 pieces of `size` bytes at once, and what it has read of them. */
async function flooded(size, onRead = (_reader) => {}) {
  const [clock, pipe, read] = [new ManualClock(), new MemoryPipe(), []];
  const reader = new OutputReader(clock, new ReadingClock(clock), true);
  for (let i = 0; i < 100; i++) pipe.write(new Uint8Array(size));
  reader.run(pipe, (chunk) => void (read.push(chunk), onRead(reader)));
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
  assertEquals((await flooded(1, (reader) => reader.noteInput())).read.length, 100);
});

Deno.test("timers that tick at 15.6 ms do not slow an app that fills the pipe sooner", async () => {
  const [PIPE_BYTES, BYTES_PER_MS, TOTAL_BYTES] = [64 * 1024, 20_000, 40_000_000];
  let [now, lastRead, total] = [0, 0, 0];
  const clock = { now: () => now, after: (_, action) => void (now += 15.6, action()) };
  const app = {
    read() {
      now += 0.1;
      const size = Math.min(Math.round((now - lastRead) * BYTES_PER_MS), PIPE_BYTES);
      [lastRead, total] = [now, total + size];
      return Promise.resolve(total > TOTAL_BYTES ? null : { length: size });
    },
  };

  await new OutputReader(clock, new ReadingClock(clock), true).run(app, () => {});

  assert(now < 1.05 * TOTAL_BYTES / BYTES_PER_MS, `${now} ms`);
});
