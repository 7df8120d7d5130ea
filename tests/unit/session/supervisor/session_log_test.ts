import { assertEquals, assertStringIncludes } from "@std/assert";
import {
  LOG_CLOSE_MS,
  LOG_FINISH_MS,
  MAX_QUEUED_BYTES,
  SessionLog,
} from "../../../../src/session/supervisor/session_log.ts";
import { LOG_OPEN_MS } from "../../../../src/session/supervisor/startup.ts";
import { ManualClock } from "../../../support/manual_clock.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

Deno.test("past its queue a log stops, once, and keeps all that came before", async () => {
  const [stall, written, reasons] = [Promise.withResolvers(), [], []];
  const append = (bytes) => stall.promise.then(() => written.push(bytes.length));
  const file = { append, close: () => Promise.resolve() };
  const log = new SessionLog(file, new ManualClock(), ({ message }) => reasons.push(message));

  for (const size of [1, MAX_QUEUED_BYTES - 2, 2, 1, 2]) log.append(new Uint8Array(size));
  stall.resolve();
  await log.close();

  assertEquals([written, reasons], [[1, MAX_QUEUED_BYTES - 2], [
    "its disk is 64 MiB behind the app",
  ]]);
});

/** A session whose app has printed and exited while its log's disk hangs, and has been collected. */
async function endedWhileStalled() {
  const [world, stall] = [new World(), Promise.withResolvers()];
  world.disk.logStall = stall.promise;
  const { app, handle, supervisor } = await world.start({ log: "log" });
  await app.print("last words");
  app.exit(7);
  const ending = track(handle.wait({ exit: true }));
  await world.clock.advance(LOG_FINISH_MS);
  await world.clock.advance(LOG_FINISH_MS);
  assertEquals([ending.value?.exitCode, await world.list()], [7, []]);
  return { world, stall, supervisor };
}

Deno.test("a stalled log holds up no status, and is written when its disk wakes", async () => {
  const { world, stall, supervisor } = await endedWhileStalled();

  stall.resolve();
  await world.clock.advance(0);

  assertEquals([world.disk.files.get("/project/log"), supervisor.alive], ["last words", false]);
});

Deno.test("a log whose disk never wakes is given up, and the loss is noted", async () => {
  const { world, supervisor } = await endedWhileStalled();

  await world.clock.advance(LOG_CLOSE_MS);

  assertStringIncludes(world.file("failures.log"), "the last 10 bytes of its log");
  assertEquals(supervisor.alive, false);
});

Deno.test("a log that does not open fails the start in time", async () => {
  const world = new World();
  world.disk.log = () => new Promise(() => {});
  const start = track(world.launch({ log: "log" }));

  await world.clock.advance(0);
  await world.clock.advance(LOG_OPEN_MS);

  assertFailed(start, "did not open within 20 s");
});
