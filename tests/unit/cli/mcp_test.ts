import { assert, assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { CappedText } from "../../../cli/mcp/capped_text.ts";
import { SessionScope } from "../../../cli/mcp/scope.ts";
import { callTool, TOOLS } from "../../../cli/mcp/server.ts";
import { RETIREMENT_MS } from "../../../src/session/store/retired_ids.ts";
import { NoSuchSessionError } from "../../../src/support/errors.ts";
import { numberedLines, World } from "../../support/memory_sessions.ts";

const lines = (from, count) => numberedLines(from, count).map((line) => `${line}\n`).join("");

/** Gives a function that calls a tool of a new server, and lets `ms` pass. */
async function serve(world, named = []) {
  const scope = await SessionScope.of(world.client().context, named);
  return async (name, input, ms = 100, signal = new AbortController().signal) => {
    const tool = TOOLS.find((each) => each.name === name);
    const result = await world.finish(callTool(tool, input, { scope, signal }), ms);
    return { ...result.structuredContent, isError: result.isError, said: result.content[0].text };
  };
}

async function running(options) {
  const world = new World();
  const call = await serve(world);
  const { session } = await call("run", { command: ["app"], ...options });
  const app = world.apps.at(-1);
  const print = (text) => world.print(app, text.replaceAll("\n", "\r\n"), 100);
  return { world, app, print, call: (name, input, ms) => call(name, { session, ...input }, ms) };
}

Deno.test("no tool reaches, lists or hints at a session of the user's", async () => {
  const world = new World();
  const { app } = await world.start({ name: "secret" });
  const call = await serve(world);
  const inputs = {
    exec: { command: "x" },
    send: { inputs: [{ text: "x" }] },
    wait: { until: [{ exit: true }] },
    resize: { size: { columns: 9, rows: 9 } },
  };
  const taking = TOOLS.filter(({ input }) => "session" in input);
  assertEquals(taking.length, 7);
  for (const { name } of taking) {
    for (const session of [1, "1", "secret", "SECRET", "secre", 2]) {
      const { isError, said } = await call(name, { session, ...inputs[name] });
      assert(isError);
      assertStringIncludes(said, `There is no session ${JSON.stringify(session)} that this server`);
      assertEquals(said.includes("Did you mean"), false);
    }
  }
  assertEquals((await call("list")).sessions, []);
  assertEquals([app.typed, app.running], ["", true]);
});

Deno.test("list says which session waits for an answer", async () => {
  const world = new World();
  const { app } = await world.start();
  await world.print(app, "\x1b]0;agent\x07\x1b]7501;state=blocked\x07");
  const [{ activity, title }] = (await (await serve(world, "all"))("list")).sessions;
  assertEquals([activity, title], ["blocked", "agent"]);
});

Deno.test("a server reaches what any server started, and what the user names", async () => {
  const world = new World();
  await world.start({ name: "Web" });
  const { handle } = await world.start();
  await (await serve(world))("run", { command: ["app"] });
  await world.start();
  const ids = async (call) => (await call("list")).sessions.map(({ id }) => id);
  assertEquals(await ids(await serve(world)), [3]);
  assertEquals(await ids(await serve(world, "all")), [1, 2, 3, 4]);
  await assertRejects(() => serve(world, ["9"]), NoSuchSessionError);

  const call = await serve(world, ["web", "2"]);
  assertEquals(await ids(call), [1, 2, 3]);
  await world.finish(handle.kill());
  await world.clock.advance(RETIREMENT_MS);
  assertEquals((await world.start()).record.id, 2);
  assertEquals(await ids(call), [1, 3]);
});

Deno.test("wrong arguments are refused by name, with nothing typed", async () => {
  const { app, call } = await running();
  const cases = [
    [{ inputs: [{ text: "a" }], timeoutSecond: 1 }, 'Did you mean "timeoutSeconds"?'],
    [{ inputs: [{ text: "a" }, { key: "Entr" }] }, "Enter"],
    [{ inputs: [{ text: "a", key: "Enter" }] }, "exactly one of"],
    [{ inputs: [] }, "must not be empty"],
    [{ inputs: [{ text: "a" }], until: [{ regex: "(" }] }, "Cannot use"],
  ];
  for (const [input, text] of cases) {
    const { isError, said } = await call("send", input);
    assert(isError, said);
    assertStringIncludes(said, text);
  }
  assertEquals(app.typed, "");
});

Deno.test("a wait is bounded even for the exit, and only an unmet request is an error", async () => {
  const { app, call, print } = await running();
  await print("Continue?");
  const late = await call("wait", { until: [{ exit: true }] }, 30_000);
  assertEquals([late.outcome, late.screen, late.isError], ["timeout", "Continue?", false]);

  const unclicked = await call("send", { inputs: [{ click: "Yes" }], timeoutSeconds: 1 }, 1000);
  assertEquals([unclicked.outcome, unclicked.isError], ["timeout", true]);
  app.exit(7);
  const untyped = await call("send", { inputs: [{ text: "y" }] });
  assertEquals([untyped.outcome, untyped.exitCode, untyped.isError], ["exited", 7, true]);
});

Deno.test("read's pages join up to every line, each once", async () => {
  const { call, print } = await running();
  await print(lines(0, 300));
  let [all, page] = ["", { more: true }];
  while (page.more) {
    page = await call("read", { since: page.cursor, maxCharacters: 100 });
    assert(page.text.length <= 100);
    all += page.text;
  }
  assertEquals(all, lines(0, 300));

  await print(`${"x".repeat(500)}\nnext\n`);
  const long = await call("read", { since: 300, maxCharacters: 100 });
  assertEquals([long.cursor, long.omitted, long.more], [301, 401, true]);
});

Deno.test("an ended session stays while its output has been cut, and omittedSince finds that", async () => {
  const { world, app, call, print } = await running();
  await print(lines(0, 300));
  app.exit(2);
  const end = { until: [{ exit: true }], since: 0 };
  const { output, omittedSince, exitCode } = await call("wait", { ...end, maxCharacters: 100 });
  const { text } = await call("read", { since: omittedSince });
  assertEquals([output.split("[…")[0] + text, exitCode], [lines(0, 300), 2]);

  assertEquals((await call("wait", end)).output, lines(0, 300));
  assertEquals(await world.states(), []);
});

Deno.test("the status of a session that the user started is left for the user", async () => {
  const world = new World();
  (await world.start()).app.exit(2);
  const call = await serve(world, ["1"]);
  assertEquals((await call("wait", { session: 1, until: [{ exit: true }] })).exitCode, 2);
  assertEquals(await world.states(), ["exited"]);
});

Deno.test("a cancelled call types no more", async () => {
  const world = new World();
  const { app } = await world.start();
  const call = await serve(world, "all");
  const cancel = new AbortController();
  world.clock.after(50, () => cancel.abort());
  const inputs = [{ click: "Yes" }, { text: "x" }];
  assert((await call("send", { session: 1, inputs }, 100, cancel.signal)).isError);
  await world.print(app, "\x1b[?1000hYes", 1000);
  assertEquals(app.typed, "");
});

Deno.test("capped text is the start and the end, with an exact count, however it is cut up", async () => {
  const piece = fc.array(fc.constantFrom("a", "bcd", "\n", "😀"), { maxLength: 30 })
    .map((parts) => parts.join(""));
  const holds = (pieces, limit) => {
    const [whole, capped] = [pieces.join(""), new CappedText(limit)];
    for (const each of pieces) capped.add(each);
    const { text, omitted } = capped.result;
    if (whole.length <= limit) return assertEquals([text, omitted], [whole, 0]);
    const tail = text.split(`[… ${omitted} characters omitted …]\n`)[1];
    const head = whole.slice(0, whole.length - omitted - tail.length);
    assert(text.isWellFormed() && text.startsWith(head) && whole.endsWith(tail));
    assert(head.length + tail.length <= limit);
  };
  await fc.assert(fc.property(fc.array(piece), fc.integer({ min: 9, max: 99 }), holds), {
    seed: 15,
  });
});
