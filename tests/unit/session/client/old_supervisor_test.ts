// A supervisor of protocol version 100 may still be running after dure has been upgraded.

import { assertEquals, assertRejects } from "@std/assert";
import { perform } from "../../../../src/session/client/perform.ts";
import { sendRequest, waitRequest } from "../../../../src/session/client/wait_options.ts";
import { DureError, TimeoutError } from "../../../../src/support/errors.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const RECORD = { id: 1, protocolVersion: 100 };

/** Puts the request to a supervisor that gives `answer` to each message. */
async function put(request, answer = () => ({ screen: "shown" })) {
  const asked = [];
  const ask = (message) => Promise.try(() => (asked.push(message), answer()));
  return { ...await perform({ ask }, RECORD, request), asked };
}

Deno.test("inputs go to it in their order, and the condition with the last", async () => {
  const inputs = [{ key: "esc" }, { text: ":wq" }, { key: "Enter" }];
  const { asked, condition, screen } = await put(sendRequest(inputs, { until: { text: "$" } }));
  assertEquals(asked.map(({ type, text, keys, until }) => [type, text, keys, until]), [
    ["drive", "", [["Escape"]], undefined],
    ["drive", ":wq", [["Enter"]], { text: "$" }],
  ]);
  assertEquals([condition, screen], [{ text: "$" }, "shown"]);
});

Deno.test("its timeouts and exits are told apart", async () => {
  const ending = (error) => put(waitRequest({ text: "x" }, {}), () => Promise.reject(error));
  const late = await ending(new TimeoutError("Timed out", "last"));
  assertEquals([late.outcome, late.screen], [{ kind: "timeout" }, "last"]);
  const ended = await ending(new DureError("The app has exited with status 7, while waiting"));
  assertEquals([ended.outcome, ended.exitCode], [{ kind: "exited", tookInput: true }, 7]);
});

Deno.test("what it would take for another request is refused", async () => {
  const requests = [
    waitRequest([{ text: "a" }, { exit: true }], {}),
    waitRequest({ text: "a" }, { settleMs: 100 }),
    waitRequest({ text: "a" }, { new: true }),
    waitRequest({ prompt: true }, {}),
  ];
  for (const request of requests) await assertRejects(() => put(request), DureError, "dure 0.1");

  const world = new World();
  const { record } = await world.start();
  const old = world.open({ ...record, ...RECORD });
  assertFailed(await world.attempt(old.exec("x")), '"dure shell"');
  const calls = [
    () => old.peek({ join: true }),
    () => old.read(),
    () => old.resize({ columns: 9, rows: 9 }),
    () => old.send([{ text: "a" }, { click: "b" }]),
  ];
  for (const call of calls) assertFailed(await world.attempt(call()), "dure 0.1");
});
