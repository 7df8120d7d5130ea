import { assertEquals } from "@std/assert";
import {
  adapterContract,
  ready,
  realAdapter,
  replyTo,
  subjectPath,
} from "../support/adapter_contract.ts";
import { isInstalled, isRunning, NOT_LINUX } from "../support/linux.ts";

adapterContract({ ignore: NOT_LINUX, forcedExit: { kind: "signal", value: "SIGKILL" }, isRunning });

Deno.test("the cooperative helper works under Node too", {
  // Node is not among the things that the project needs.
  ignore: NOT_LINUX || !isInstalled("node"),
}, async () => {
  await using app = realAdapter({ command: ["node", subjectPath("echo.mjs")] });
  await ready(app.start());

  assertEquals(await replyTo(app, { key: "Tab" }), 'got "\\t"');
  assertEquals(await replyTo(app, { resize: { columns: 50, rows: 9 } }), "resized 50x9");
});
