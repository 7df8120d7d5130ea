// Interrupted sessions: when there is one, and what a restart makes of it.

import { assert, assertEquals, assertFalse, assertStringIncludes } from "@std/assert";
import { findInterrupted, findSession } from "../../../../src/session/client/find.ts";
import { findToKill, killAll, killSession } from "../../../../src/session/client/kill.ts";
import { planRestart, restartSession } from "../../../../src/session/client/restart.ts";
import { startSession } from "../../../../src/session/client/start.ts";
import { formatRecord } from "../../../../src/session/store/record.ts";
import { DIRECTORY_WRITE_MS } from "../../../../src/session/supervisor/restart_writer.ts";
import { NoSuchSessionError } from "../../../../src/support/errors.ts";
import { HOME } from "../../../support/memory_host.ts";
import { assertFailed, World } from "../../../support/memory_sessions.ts";

const HOUR_MS = 3_600_000;
/** The canonical path of each directory that exists. Z: is a mapped drive. */
const DIRECTORIES = {
  "/project": "/project",
  "C:\\a": "\\\\?\\C:\\a",
  "C:\\b": "\\\\?\\C:\\b",
  "Z:\\a": "\\\\?\\UNC\\host\\share\\a",
};

const listingOf = (world) => world.finish(world.client().context.store.list());
const interruptedIn = async (world) =>
  (await listingOf(world)).interrupted.map(({ id, name }) => name ?? id);
const restartFiles = (world) => world.disk.names(HOME).filter((name) => /\.restart$/.test(name));
const reportDirectory = (world, app, path) =>
  world.print(app, `\x1b]9;9;${path}\x07`, DIRECTORY_WRITE_MS);

async function restart(world, selector, { changes, ...options } = {}) {
  const { context } = world.client(options);
  Object.assign(context.host.surroundings, {
    absolutePath: (path) => path,
    canonicalPath(path) {
      if (!DIRECTORIES[path]) throw new Error(`${path} does not exist`);
      return DIRECTORIES[path];
    },
  });
  const plan = planRestart(context, await findInterrupted(context, selector), changes);
  const { record, channel } = await restartSession(context, plan, { attach: false });
  await channel.close();
  return { plan, record, app: world.apps.at(-1) };
}

/** A record as a supervisor of another `protocolVersion` leaves it, with no restart record. */
async function leaveRecordOf(world, protocolVersion, changes) {
  const { record, supervisor } = await world.start();
  supervisor.kill();
  for (const file of restartFiles(world)) world.setFile(file, undefined);
  const text = formatRecord({ ...record, protocolVersion, ...changes });
  world.setFile(`${record.id}.json`, text);
}

Deno.test("a session is interrupted only if its supervisor ends, unbidden, while its app runs", async () => {
  const world = new World();
  const [, crashed, killed, ended, broken] = [
    await world.start({ name: "running" }),
    await world.start({ name: "crashed" }),
    await world.start({ name: "killed" }),
    await world.start({ name: "ended" }),
    await world.start({ name: "broken" }),
  ];
  crashed.supervisor.kill();
  await world.finish(killed.handle.kill());
  ended.app.exit(1);
  broken.app.output.failRead(new Error("broken"));
  await world.clock.advance(0);
  ended.supervisor.kill();

  assertEquals(await interruptedIn(world), ["crashed", "broken"]);
  assertEquals(restartFiles(world).length, 3);
  assertFailed(await world.resume("crashed"), "dure restart crashed", NoSuchSessionError);
  assertFailed(await world.attempt(restart(world, "running")), "was not interrupted");
});

Deno.test("an app that Windows ends before its supervisor, in a shutdown, is interrupted too", async () => {
  const world = new World();
  const { app, handle } = await world.start();
  world.isShuttingDown = true;
  app.exit(0xc000013a);
  await world.finish(handle.wait({ exit: true }));
  assertEquals(await interruptedIn(world), [1]);
});

Deno.test("a kill from inside the session, which dies with it, leaves nothing to restart", async () => {
  const world = new World();
  const { record, supervisor } = await world.start();
  const killer = world.client();
  supervisor.hold(() => killer.kill());
  await world.attempt(killSession(killer.context, record));
  assertFalse(supervisor.alive);
  assertEquals([await interruptedIn(world), restartFiles(world), world.files], [[], [], []]);
});

Deno.test("a kill that fails does not keep a later interruption from counting", async () => {
  const world = new World();
  const { handle, supervisor } = await world.start();
  world.fail(/terminate/);
  assertFailed(await world.attempt(handle.kill()), "Cannot kill");
  supervisor.kill();
  assertEquals(await interruptedIn(world), [1]);
});

Deno.test("killing several spares none for a failure, and ends the killer's own session last", async () => {
  const world = new World();
  const [own, elevated, other, lost] = [
    await world.start(),
    await world.start({ elevated: true }),
    await world.start(),
    await world.start(),
  ];
  lost.supervisor.kill();
  const killer = world.client({ env: { DURE_SESSION_PIPE: own.record.address } });
  own.supervisor.hold(() => killer.kill());
  const found = await Promise.all([1, 2, 3, 3, 4].map((id) => findToKill(killer.context, id)));
  await world.attempt(killAll(killer.context, found));
  assertEquals([own, elevated, other].map((each) => each.supervisor.alive), [false, true, false]);
  assertEquals(await interruptedIn(world), []);
});

Deno.test("it stays, with its id, when another dure has cleared its record", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  world.setFile("1.json", undefined);
  await world.clock.advance(2 * HOUR_MS);
  assertEquals((await world.start()).record.id, 2);
  assertEquals(await interruptedIn(world), [1]);
});

Deno.test("it can be restarted when another dure has given its id away", async () => {
  const world = new World();
  (await world.start({ name: "lost" })).supervisor.kill();
  const { record } = await world.start();
  world.setFile("1.json", formatRecord({ ...record, id: 1 }));
  assertEquals((await world.finish(restart(world, 1))).record.name, "lost");
});

Deno.test("a session of 0.1 is interrupted too, but not one that had ended or is another program's", async () => {
  const world = new World();
  await leaveRecordOf(world, 100, { exitCode: 0 });
  await leaveRecordOf(world, 1);
  await leaveRecordOf(world, 100, { name: "old" });
  assertEquals(await interruptedIn(world), ["old"]);
  const { app } = await world.finish(restart(world, "old"));
  assertEquals([app.launch.command, app.launch.directory], [["app"], "/project"]);
});

Deno.test("a supervisor that cannot be inspected is not taken for gone while its pipe is there", async () => {
  const world = new World();
  const { supervisor } = await world.start();
  supervisor.inspectable = false;
  world.setFile("1.json", undefined);
  assertEquals(await interruptedIn(world), []);
  supervisor.kill();
  assertEquals(await interruptedIn(world), [1]);
});

Deno.test("it is kept for lingerHours from when it is first found, however long it ran", async () => {
  const world = new World();
  const { supervisor } = await world.start({ lingerHours: 2 });
  await world.clock.advance(5 * HOUR_MS);
  supervisor.kill();
  await world.clock.advance(5 * HOUR_MS);
  assertEquals(await interruptedIn(world), [1]);
  await world.clock.advance(2 * HOUR_MS - 1);
  assertEquals(await interruptedIn(world), [1]);
  await world.clock.advance(1);
  assertEquals([await interruptedIn(world), restartFiles(world)], [[], []]);
});

Deno.test("commands that come upon it at once all find it, as does one that cannot write", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  {
    using _readOnly = world.fail(/folder.(?!read|list)/);
    assertEquals(await interruptedIn(world), [1]);
  }
  const slow = world.client();
  const slowness = world.before(/folder.read/, (process, file) => {
    if (process === slow && file.startsWith("running-")) slow.suspend();
  });
  const listing = await world.attempt(slow.context.store.list());
  slowness[Symbol.dispose]();
  assertEquals(await interruptedIn(world), [1]);
  slow.wake();
  await world.clock.advance(0);
  assertEquals([listing.value.interrupted.length, restartFiles(world).length], [1, 1]);
});

Deno.test("a start or a rename replaces it by name, and a start that fails does not", async () => {
  const world = new World();
  for (const name of ["a", "b", "c"]) (await world.start({ name })).supervisor.kill();
  {
    using _failing = world.fail(/app.spawn/);
    assertFailed(await world.attempt(world.launch({ name: "a" })), "starting the app");
    assertFailed(await world.attempt(restart(world, "a")), "starting the app");
  }
  assertEquals(await interruptedIn(world), ["a", "b", "c"]);
  const { handle, supervisor } = await world.start({ name: "A" });
  assertEquals(await interruptedIn(world), ["b", "c"]);
  await world.finish(handle.rename("B"));
  assertEquals(await interruptedIn(world), ["c"]);
  supervisor.kill();
  assertEquals(await interruptedIn(world), ["c", "B"]);
});

Deno.test("a restart has the name and the options of old, and today's environment", async () => {
  const world = new World();
  const size = { columns: 50, rows: 7 };
  const options = { name: "web", size, consoleHost: "system", detachKey: "f12", log: "/a.log" };
  const first = await world.start({ ...options, env: { TOKEN: "hunter2", PORT: "80" } });
  await world.print(first.app, "\x1b]0;a title\x07on screen");
  first.supervisor.kill();
  const stored = world.disk.names(HOME).map((name) => world.file(name)).join("");
  assertFalse(/hunter2|a title|on screen/.test(stored));

  const today = { env: { DAY: "2" }, changes: { env: { port: "81" } } };
  const { plan, record, app } = await world.finish(restart(world, "WEB", today));
  await world.print(app, " again");
  assertEquals([record.name, record.detachKey, record.id], ["web", "f12", 2]);
  assertEquals([app.launch.size, app.launch.consoleHost], [size, "system"]);
  assertEquals(app.launch.environment, { DAY: "2", port: "81" });
  assertStringIncludes(world.disk.files.get("/a.log"), "on screen again");
  assertStringIncludes(plan.warnings.join(), "its own TOKEN, and dure stores no");
  assertEquals(await interruptedIn(world), []);
});

Deno.test("a shell reports its prompts again, unless it is restarted as another program", async () => {
  for (const [restartWith, reports] of [[undefined, true], [["cmd"], true], [["agent"], false]]) {
    const world = new World();
    const options = { shell: true, attach: false, restartWith };
    await world.finish(startSession(world.client().context, ["bash"], options));
    for (const id of [1, 2]) {
      world.supervisors.at(-1).kill();
      const { record, app } = await world.finish(restart(world, id));
      assertEquals(record.command, restartWith ?? ["bash"]);
      assertEquals(JSON.stringify(app.launch.variables).includes("133;"), reports);
    }
  }
});

Deno.test("of two restarts at once, one starts it", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  const both = await world.finish(Promise.allSettled([restart(world, 1), restart(world, 1)]));
  assertEquals(both.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
  assertEquals(await world.states(), ["detached"]);
});

Deno.test("a supervisor that dies before it has cleared what it replaces leaves one session", async () => {
  for (const name of [undefined, "a"]) {
    const world = new World();
    (await world.start({ name })).supervisor.kill();
    await world.clock.advance(1);
    world.before(/pipe.write/, (process) => process.parent && process.kill());
    await world.attempt(name ? world.launch({ name }) : restart(world, 1));
    assertEquals((await listingOf(world)).interrupted.map(({ id }) => id), [2]);
    assertEquals(restartFiles(world).length, 1);
  }
});

Deno.test("it starts in the last directory that the app reported on this machine", async () => {
  const world = new World();
  const { app, supervisor } = await world.start();
  await world.print(app, "\x1b]9;9;C:\\a\x07");
  await reportDirectory(world, app, "C:\\b");
  await reportDirectory(world, app, "\\\\host\\share");
  await world.print(app, "\x1b]7;file://elsewhere/C:/a\x07", DIRECTORY_WRITE_MS);
  supervisor.kill();
  assertFalse(
    /host|elsewhere/.test(world.file(restartFiles(world)[0]).replace("console_host", "")),
  );
  assertEquals((await world.finish(restart(world, 1))).plan.directory, "C:\\b");
});

Deno.test("a last directory that is gone, or on a mapped drive, gives way to the first", async () => {
  for (const path of ["C:\\gone", "Z:\\a"]) {
    const world = new World();
    const { app, supervisor } = await world.start();
    await reportDirectory(world, app, path);
    supervisor.kill();
    const { plan, app: again } = await world.finish(restart(world, 1));
    assertEquals(again.launch.directory, "/project");
    assertStringIncludes(plan.warnings[0], path);
  }
});

Deno.test("an app that changes its directory without pause causes few writes", async () => {
  const world = new World();
  const { app } = await world.start();
  let writes = 0;
  world.before(/folder.flush/, () => writes++);
  for (let i = 0; i < DIRECTORY_WRITE_MS; i++) await world.print(app, `\x1b]9;9;C:\\${i}\x07`, 1);
  assertEquals(writes, 2);
});

Deno.test("a program with a relative path is the same file after a move", async () => {
  const world = new World();
  await world.finish(startSession(world.client().context, [".\\tool", "x"], { attach: false }));
  await reportDirectory(world, world.apps[0], "C:\\a");
  world.supervisors[0].kill();
  assertEquals((await world.finish(restart(world, 1))).plan.command, ["/project\\.\\tool", "x"]);
});

Deno.test("a restart record that is damaged or newer is named, kept, and hides no other", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  world.setFile("running-7-7.restart", "{");
  world.setFile("interrupted-8-8-5-1.restart", '{"version":2}');
  const { interrupted, problems } = await listingOf(world);
  assertEquals([interrupted.length, restartFiles(world).length], [1, 3]);
  assert(
    /7-7.restart is damaged/.test(problems) && /1.restart is a session of a newer/.test(problems),
  );
  assertFailed(await world.attempt(findSession(world.client().context, 9)), "no session 9");
});
