import { assertEquals } from "@std/assert";
import {
  adapterContract,
  ready,
  realAdapter,
  replyTo,
  subjectPath,
} from "../support/adapter_contract.ts";
import { isRunning, linuxTest, linuxTestWith } from "../support/linux.ts";
import { ManualClock } from "../support/manual_clock.ts";

adapterContract({ test: linuxTest, forcedExit: { kind: "signal", value: "SIGKILL" }, isRunning });

linuxTestWith("node", "the cooperative helper works under Node too", async () => {
  await using app = realAdapter({ command: ["node", subjectPath("echo.mjs")] });
  await ready(app.start());

  assertEquals(await replyTo(app, { key: "Tab" }), 'got "\\t"');
  assertEquals(await replyTo(app, { resize: { columns: 50, rows: 9 } }), "resized 50x9");
});

linuxTest("a write to an app that never reads is ended by the deadline", async () => {
  const clock = new ManualClock();
  const command = ["sh", "-c", "stty raw -echo; echo deaf; exec sleep 600"];
  await using app = realAdapter({ command, clock, deadlineMs: 1000, mode: "unmodified" });
  await ready(app.start({ until: { text: "deaf" } }));

  const step = app.send({ text: "x".repeat(1_000_000) });
  await clock.advance(1000);

  assertEquals((await step).outcome.payload.error.details.during, "write");
});
