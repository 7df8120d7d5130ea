import {
  assert,
  assertEquals,
  assertRejects,
  assertStringIncludes,
  assertThrows,
} from "@std/assert";
import { findSession } from "../../../../src/session/client/find.ts";
import { checkName } from "../../../../src/session/protocol/name.ts";
import { lockFileName, parseSelector } from "../../../../src/session/store/name.ts";
import { formatRecord } from "../../../../src/session/store/record.ts";
import { RETIREMENT_MS } from "../../../../src/session/store/retired_ids.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { World } from "../../../support/memory_sessions.ts";

const storeOf = (world) => world.client().context.store;
const idsOf = ({ entries }) => entries.map(({ record }) => record.id);

Deno.test("a claim takes the smallest free id, is not listed, and goes with its owner", async () => {
  const world = new World();
  world.setFile("2.json", "someone else's");
  const claimer = world.client();
  const { store } = claimer.context;
  assertEquals([await store.claim(), await store.claim()], [1, 3]);
  assertEquals([await world.list(), world.files], [[], ["1.json", "2.json", "3.json"]]);
  claimer.kill();
  assertEquals([await world.list(), world.files], [[], ["2.json"]]);
});

Deno.test("sessions are listed by number, not by spelling", async () => {
  const world = new World();
  for (let i = 0; i < 11; i++) await world.start();
  assertEquals(idsOf(await storeOf(world).list()), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

Deno.test("a record whose pid has passed to another process is cleared, with a note", async () => {
  const world = new World();
  const { record } = await world.start();
  const owner = { ...record.owner, createdAt: record.owner.createdAt - 1n };
  world.setFile("2.json", formatRecord({ ...record, id: 2, owner }));
  assertEquals(idsOf(await storeOf(world).list()), [1]);
  assertEquals(world.files, ["1.json", "failures.log"]);
  assertStringIncludes(world.file("failures.log"), "Session 2 was lost");
});

Deno.test("a slow lister does not delete an id that has been reused meanwhile", async () => {
  const world = new World();
  (await world.start({ lingerHours: 0 })).supervisor.kill();
  const lister = world.client();
  const slowness = world.before(
    /folder.read/,
    (process) => process === lister && process.suspend(),
  );
  const listing = await world.attempt(lister.context.store.list());
  slowness[Symbol.dispose]();
  await world.list();
  await world.clock.advance(RETIREMENT_MS);
  assertEquals((await world.start()).record.id, 1);
  lister.wake();
  await world.clock.advance(0);
  assertEquals([listing.isDone, await world.states()], [true, ["detached"]]);
});

Deno.test("a live record is protected, also after a write and after a failed one", async () => {
  const world = new World();
  await world.start();
  const deletion = () => storeOf(world).folder.deleteIf("1.json", () => true);
  await assertRejects(deletion, Error, "in use");
  const terminal = await world.resume();
  await assertRejects(deletion, Error, "in use");
  world.fail(/folder.flush/);
  terminal.process.kill();
  await world.clock.advance(0);
  await assertRejects(deletion, Error, "in use");
});

Deno.test("nobody protects a record that is another's", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  assertEquals(await storeOf(world).protect(1), undefined);
  assertEquals(world.disk.protections.size, 0);
});

Deno.test("a name is found in its own record alone, and without its lock by a search", async () => {
  const world = new World();
  for (const name of ["a", "Job", "z"]) await world.start({ name });
  const client = world.client();
  const read = [];
  world.before(/folder.read/, (process, file) => process === client && read.push(file));
  assertEquals((await findSession(client.context, "JOB")).id, 2);
  assertEquals(read, ["name-job.lock", "2.json"]);

  for (const stale of ["", "1.json", "9.json"]) {
    world.setFile("name-job.lock", stale);
    assertEquals((await findSession(client.context, "job")).id, 2);
  }
});

Deno.test("a supervisor that cannot be inspected is kept until its pipe is gone too", async () => {
  const world = new World();
  const { supervisor, handle } = await world.start();
  await world.start();
  supervisor.inspectable = false;
  assertEquals(await world.states(), ["unknown", "detached"]);
  await world.finish(handle.peek());
  supervisor.kill();
  assertEquals(await world.states(), ["detached"]);
});

Deno.test("corrupt, empty, misplaced and locked records are named, kept, and hide no other", async () => {
  const world = new World();
  await world.start();
  const good = world.file("1.json");
  const bad = { 2: good.slice(0, 40), 3: "", 4: good, 5: '{"kind":"other"}', 6: good };
  for (const [id, text] of Object.entries(bad)) world.setFile(`${id}.json`, text);
  for (const name of ["0.json", "07.json", "4294967296.json", "notes.txt"]) world.setFile(name, "");
  world.fail(/folder.read/, (_, name) => name === "6.json");
  const before = world.files;
  const listing = await storeOf(world).list();
  assertEquals([idsOf(listing), world.files], [[1], before]);
  assertEquals(
    listing.problems.map((
      { message, isUnreadable },
    ) => [/session (\d)/.exec(message)[1], isUnreadable]),
    [["2", false], ["3", false], ["4", false], ["5", false], ["6", true]],
  );
  assertEquals((await world.start()).record.id, 7);
});

Deno.test("a read-only store still lists, without its dead sessions", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  world.fail(/folder.(?!read|list)/);
  assertEquals([await world.list(), world.files], [[], ["1.json"]]);
});

Deno.test("failures that are noted at once are all kept, up to the newest twenty", async () => {
  const store = storeOf(new World());
  await Promise.all(Array.from({ length: 25 }, (_, i) => store.noteFailure(`number\n${i}`)));
  const failures = await store.failures();
  assertEquals([failures.length, failures[0]], [20, "2023-11-14T22:13:20Z number 5"]);
});

Deno.test("a name that could be misread is refused", () => {
  for (const name of ["", "12", " a", "-a", "a\x1b", "\ud800", "a".repeat(65)]) {
    assertThrows(() => checkName(name), UsageError);
  }
  for (const name of ["1a", "my build", "漢字", "a".repeat(64)]) checkName(name);
});

Deno.test("different names have different lock files, inside the store", () => {
  const files = ["a/b", "a%2fb", "..\\b", "a:b", "nul"].map(lockFileName);
  assertEquals(new Set(files).size, files.length);
  assert(files.every((file) => /^name-[^\\/:]+\.lock$/.test(file)));
});

Deno.test("digits select an id within 32 bits, and anything else a name", () => {
  assertEquals(["7", 7, "4294967295", "7a"].map(parseSelector), [7, 7, 4294967295, "7a"]);
  for (const selector of ["0", "-1", "4294967296", "", 1.5]) {
    assertThrows(() => parseSelector(selector), UsageError);
  }
});
