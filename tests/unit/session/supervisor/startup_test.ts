import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { PROMPT_MS, STARTUP_MS } from "../../../../src/session/protocol/deadlines.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { assertFailed, track, World } from "../../../support/memory_sessions.ts";

const isSupervisor = (process) => process.parent !== undefined;
const says = (type, { bytes }) => new TextDecoder().decode(bytes).includes(`"type":"${type}"`);

function assertNothingLeft(world) {
  assertEquals([world.files, [...world.disk.locks]], [[], []]);
  assert(world.apps.every(({ closed }) => closed));
  assert(world.supervisors.every(({ alive }) => !alive));
}

Deno.test("the app gets the starter's directory and variables, and its session's id", async () => {
  const world = new World();
  const size = { columns: 50, rows: 7 };
  const starter = world.client({ directory: "/src", env: { A: "1", DURE_HOME: "moved" } });
  const record = await world.finish(world.launch({ size, env: { B: "2" } }, starter));
  assertEquals(world.apps[0].launch, {
    command: ["app"],
    directory: "/src",
    environment: { A: "1", B: "2", DURE_HOME: "/src/moved" },
    variables: { DURE_SESSION: "1", DURE_SESSION_PIPE: record.address },
    size,
    allowBreakaway: true,
    spareDetached: true,
    consoleHost: undefined,
    codePages: undefined,
    startRow: undefined,
  });
  assert(world.disk.files.has("/src/moved/1.json"));
});

Deno.test("the console host is the option's, or else the config's", async () => {
  const world = new World();
  world.setFile("config.jsonc", '{ "consoleHost": "system" }');
  for (const options of [{}, { scrollback: 1, lingerHours: 1 }, { consoleHost: "bundled" }]) {
    await world.start(options);
  }
  assertEquals(world.apps.map(({ launch }) => launch.consoleHost), ["system", "system", "bundled"]);
});

for (
  const [call, step, isMeant = () => true] of [
    [/listen/, "opening its pipe"],
    [/folder.lock/, "claiming its name and id"],
    [/identify/, "claiming its name and id"],
    [/folder.flush/, "claiming its name and id"],
    [/folder.rename/, "claiming its name and id"],
    [/log.open/, "opening its log"],
    [/app.spawn/, "starting the app"],
    [/canonicalPath/, "publishing its record"],
    [/folder.flush/, "publishing its record", (process) => process.app],
    [/folder.rename/, "publishing its record", (process) => process.app],
  ]
) {
  Deno.test(`a failure of ${call.source} while ${step} is named, and undone`, async () => {
    const world = new World();
    world.fail(call, (process) => isSupervisor(process) && isMeant(process));
    const start = await world.attempt(world.launch({ name: "job", log: "log" }));
    assertFailed(start, `while ${step}.`);
    assertEquals(start.error.message.split("\n").length, 2, "a cause and a next step");
    assertNothingLeft(world);
  });
}

Deno.test("a start is undone if its starter dies before it commits", async () => {
  const world = new World();
  world.before(/pipe.write/, (_, sent) => says("started", sent) && sent.peer.kill());
  await world.attempt(world.launch({ name: "job" }));
  assertEquals([world.apps.length, world.supervisors[0].leaked], [1, 0]);
  assertNothingLeft(world);
});

Deno.test("a start is undone if the commit is late, and the starter is told", async () => {
  const world = new World();
  const starter = world.client();
  world.before(/pipe.write/, (_, sent) => says("started", sent) && starter.suspend());
  const start = await world.attempt(world.launch({}, starter), PROMPT_MS - 1);
  assert(world.apps[0].running);
  await world.clock.advance(1);
  assertNothingLeft(world);
  starter.wake();
  await world.clock.advance(0);
  assertFailed(start, "undid the start");
});

for (
  const [call, words] of [[/locate/, "did not appear"], [/app.spawn/, "did not start the app"]]
) {
  Deno.test(`a supervisor that ${words} is ended at the deadline`, async () => {
    const world = new World();
    world.before(call, () => world.supervisors[0].suspend());
    const start = await world.attempt(world.launch(), STARTUP_MS - 1);
    assertFalse(start.isDone);
    await world.clock.advance(1);
    assertFailed(start, words);
    assertEquals(await world.list(), []);
    assert(!world.supervisors[0].alive && world.apps.every(({ closed }) => closed));
  });
}

Deno.test("a supervisor that dies at any call of its start leaves its name free", async () => {
  for (let calls = 1, isStarted = false; !isStarted; calls++) {
    const world = new World();
    let left = calls;
    const hook = world.before(/./, (process) => isSupervisor(process) && !--left && process.kill());
    const start = await world.attempt(world.launch({ name: "job" }));
    hook[Symbol.dispose]();
    isStarted = start.value !== undefined;
    if (isStarted) assert(calls > 10);
    else {
      assertFailed(start, "The session's supervisor");
      const { id } = (await world.start({ name: "job" })).record;
      assertEquals(world.files.filter((name) => name !== "failures.log"), [`${id}.json`]);
    }
  }
});

Deno.test("50 starts at once get 50 ids", async () => {
  const world = new World();
  const records = await world.finish(Promise.all(Array.from({ length: 50 }, () => world.launch())));
  assertEquals(new Set(records.map(({ id }) => id)), new Set(records.map((_, i) => i + 1)));
});

Deno.test("of starts at once under one name, in any case, exactly one succeeds", async () => {
  const world = new World();
  const starts = ["Café", "CAFÉ", "cafe\u0301"].map((name) => track(world.launch({ name })));
  await world.clock.advance(0);
  const losers = starts.filter(({ error }) => error);
  assertEquals([losers.length, world.apps.length], [2, 1]);
  for (const loser of losers) assertFailed(loser, "already exists");
});

Deno.test("a wrong option is refused before anything is started", async () => {
  const world = new World();
  const size = { columns: 0, rows: 5 };
  for (const options of [{ name: "12" }, { size }, { scrollback: 1.5 }, { lingerHours: NaN }]) {
    assertFailed(await world.attempt(world.launch(options)), "", UsageError);
  }
  assertEquals(world.supervisors, []);
});

Deno.test("run shows the very bytes of an app that ends at once, then its status", async () => {
  const world = new World();
  world.onSpawn = (app) => (app.print("\x1b[1t\x1b[c\x1b[?9001hhi\x07"), app.exit(0xc000_0005));
  const terminal = world.run({ lingerHours: 0 });
  await world.clock.advance(0);
  assertEquals(terminal.value, { kind: "exited", code: 0xc000_0005, wasSeen: true });
  assertStringIncludes(terminal.console.written, "hi\x07");
  assertFalse(terminal.console.written.includes("\x1b[c\x1b[?9001h"));
  assertEquals(world.apps[0].typed, "\x1b[?61;22c");
  assertNothingLeft(world);
});

Deno.test("a session goes on if its starter dies between the commit and the attach", async () => {
  const world = new World();
  world.onSpawn = (app) => app.print("early");
  world.before(/pipe.write/, (_, sent) => says("committed", sent) && sent.peer.kill());
  world.run();
  await world.clock.advance(0);
  assertEquals((await world.resume()).console.lines(), ["early"]);
});

Deno.test("a starter that stalls before it attaches is told how to find its session", async () => {
  const world = new World();
  world.before(/pipe.write/, (_, sent) => says("committed", sent) && sent.peer.suspend());
  const terminal = world.run();
  await world.clock.advance(PROMPT_MS);
  terminal.process.wake();
  assertEquals(await world.states(), ["detached"]);
  assertFailed(terminal, '"dure list" shows whether it is still there');
});

for (const [tie, words] of [["confirmed", "will die"], ["unknown", "may die"]]) {
  Deno.test(`a tie to the launcher that is ${tie} shows on the screen and in the list`, async () => {
    const world = Object.assign(new World(), { tie });
    world.onSpawn = (app) => app.print("\x1b[6n\x1b[?9001happ");
    const terminal = world.run();
    await world.clock.advance(0);
    const lines = terminal.console.lines();
    assertStringIncludes(lines[0], words);
    assertEquals(lines.at(-1), "app");
    assertEquals([world.apps[0].launch.startRow, world.apps[0].typed], [lines.length - 1, ""]);
    assertStringIncludes((await world.list())[0].warnings[0], words);
  });
}
