import { assertEquals } from "@std/assert";
import { SessionConnection } from "../../../../src/session/client/connection.ts";
import { STATUS_SUPPORT_REPLY } from "../../../../src/screen/program_status.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

const status = (report) => `\x1b]7501;${report}\x1b\\`;
const mark = (letter) => `\x1b]133;${letter}\x07`;
const PROMPT = `${mark("A")}$ ${mark("B")}`;

async function setUp(options) {
  const world = new World();
  const session = await world.start(options);
  const facts = async (record = session.record) => {
    await using connection = new SessionConnection(world.client().context, record);
    return (await world.finish(connection.ask({ type: "status", facts: true }))).facts;
  };
  const print = (output, ms) => world.print(session.app, output, ms);
  const activityAfter = async (output) => (await print(output), (await facts()).activity);
  return { world, ...session, facts, print, activityAfter };
}

Deno.test("an app that reports nothing is unknown, whatever it prints", async () => {
  const { facts, print } = await setUp();
  await print("Do you want to proceed? (y/n) working done", 61_500);
  assertEquals(await facts(), {
    activity: "unknown",
    idleSeconds: 61,
    foreground: "app",
    terminals: 0,
  });
});

Deno.test("a blocked part outranks a working one, which outranks a later result", async () => {
  const { activityAfter, facts } = await setUp();
  assertEquals(await activityAfter(status("state=working") + status("state=done:id=a")), "working");
  const question = status(`state=blocked:id=b:kind=permission:msg=${btoa("Run rm?")}`);
  assertEquals(await activityAfter(question + status("state=working")), "blocked");
  assertEquals((await facts()).detail, "Run rm?");
  assertEquals(await activityAfter(status("state=clear:id=b") + status("state=idle")), "idle");
});

Deno.test("a shell is idle at its prompt, and a command's result lasts until the next", async () => {
  const { activityAfter } = await setUp();
  assertEquals(await activityAfter(PROMPT), "idle");
  assertEquals(await activityAfter(mark("C")), "working");
  assertEquals(await activityAfter(status("state=error") + mark("D;1") + PROMPT), "error");
  assertEquals(await activityAfter(mark("C")), "working");
  // An editor or an agent that reports nothing may be waiting for the user.
  assertEquals(await activityAfter("\x1b[?2004h"), "unknown");
  assertEquals(await activityAfter(mark("D;0") + PROMPT), "idle");
});

Deno.test("an app that has ended is no longer working or blocked", async () => {
  const { world, app, handle, print, facts } = await setUp();
  await print(status("state=blocked"));
  app.exit(1);
  await world.clock.advance(0);
  assertEquals(await facts(), { activity: "unknown", idleSeconds: 0, terminals: 0 });
  assertFailed(await world.attempt(handle.wait({ activity: "blocked" })), "exited with status 1");
});

Deno.test("an app that dies at work is not done, although a part of it was", async () => {
  const { world, app, handle, print } = await setUp();
  await print(status("state=working") + status("state=done:id=part"));
  const done = await world.attempt(handle.wait({ activity: "done" }));
  app.exit(1);
  await world.clock.advance(0);
  assertFailed(done, "exited with status 1");
});

Deno.test("a send waits for the next activity, not for the old one or its repetition", async () => {
  const { world, handle, print } = await setUp();
  await print(status("state=done"));
  const until = [{ activity: "blocked" }, { activity: "done" }];
  const task = await world.attempt(handle.send("done?", { keys: ["Enter"], until }), 2000);
  await print(`done?\r\n${status("state=done")}`, 2000);
  assertEquals(task.isDone, false);
  await print(status("state=working") + status(`state=blocked:msg=${btoa("one")}`));
  assertEquals(task.value.condition, { activity: "blocked" });

  const answer = await world.attempt(handle.send("y", { until }), 2000);
  await print(status(`state=blocked:msg=${btoa("one")}`));
  assertEquals(answer.isDone, false);
  await print(status(`state=blocked:msg=${btoa("two")}`));
  assertEquals(answer.value.condition, { activity: "blocked" });
  await world.finish(handle.wait({ activity: "blocked" }));
});

Deno.test("a turn that starts and ends within one piece of output is waited for", async () => {
  const { world, handle, print } = await setUp();
  await print(status("state=idle"));
  const turn = await world.attempt(handle.send("x", { until: { activity: "idle" } }));
  await print(`${status("state=working")}answer${status("state=idle")}`);
  assertEquals(turn.value.screen, "answer");
});

Deno.test("an app that turns idle without having worked has not answered", async () => {
  const { world, handle, print } = await setUp();
  const turn = await world.attempt(handle.send("x", { until: { activity: "idle" } }));
  await print(status("state=idle") + status("state=done") + status("state=idle"));
  assertEquals(turn.isDone, false);
});

Deno.test("a prompt that type-ahead is about to use up is not idle to a wait", async () => {
  const { world, app, handle, print } = await setUp();
  await print(PROMPT + mark("C"));
  await world.finish(handle.send("next", { keys: ["Enter"] }), 2000);
  app.inputState = () => ({ isLineMode: true, unread: 5 });
  const idle = track(handle.wait({ activity: "idle" }));
  await print(mark("D;0") + PROMPT, 2000);
  assertEquals(idle.isDone, false);
  app.inputState = () => ({ isLineMode: true, unread: 0 });
  await print(mark("C") + mark("D;0") + PROMPT, 2000);
  assertEquals([idle.isDone, idle.error], [true, undefined]);
});

Deno.test("an earlier supervisor says that it cannot wait for an activity", async () => {
  const { world, record } = await setUp();
  for (const [protocolVersion, starter] of [[100, "dure 0.1"], [101, "an earlier dure"]]) {
    const wait = world.open({ ...record, protocolVersion }).wait({ activity: "idle" });
    assertFailed(await world.attempt(wait), `${starter}, which cannot wait for an activity`);
  }
});

Deno.test("the status query is answered once, ahead of the terminal's reply to DA1", async () => {
  const { world, app, print } = await setUp();
  const { console } = await world.resume();
  await print(`${status("?")}\x1b[c`);
  console.type(`${status("?")}\x1b[?62c\x1b[?62c`);
  await world.clock.advance(0);
  // The first of the two replies to DA1 is to the query that dure asks on attaching.
  assertEquals(app.typed, `${STATUS_SUPPORT_REPLY}\x1b[?62c`);
});

Deno.test("events report each change of activity and each notification", async () => {
  const { world, handle, app, print } = await setUp();
  const events = track(Array.fromAsync(handle.events()));
  await world.clock.advance(0);
  await print(status("state=working") + status("state=working:progress=5"));
  await print(`${status("state=blocked:kind=auth")}\x1b]777;notify;Agent;Log in\x07\x07\x07`);
  app.exit(0);
  await world.finish(handle.wait({ exit: true }));
  await world.clock.advance(0);
  assertEquals(events.value.slice(1, -2).map(({ time: _t, session: _s, name: _n, ...it }) => it), [
    { type: "activity", activity: "working" },
    { type: "activity", activity: "blocked", detail: "auth" },
    { type: "notification", title: "Agent", body: "Log in" },
    { type: "notification", title: "", body: "" },
    { type: "activity", activity: "unknown" },
  ]);
});

Deno.test("a directory on another machine is named with that machine", async () => {
  const { facts, print } = await setUp();
  await print("\x1b]0;Title\x07\x1b]7;file://localhost/C:/a%20b\x07");
  assertEquals([(await facts()).title, (await facts()).currentDirectory], ["Title", "C:/a b"]);
  await print("\x1b]7;file://far/srv\x07");
  assertEquals((await facts()).currentDirectory, "far:/srv");
});
