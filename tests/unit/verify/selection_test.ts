import { assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import { UsageError } from "../../../src/support/errors.ts";
import { formatNotes } from "../../../src/verify/report/text.ts";
import { parseShard, takeShard } from "../../../src/verify/selection.ts";
import { machine, scenario, slowApp } from "./scenario/harness.ts";

const SHOWS = scenario([{ snapshot: "s" }]);
const namesOf = ({ scenarios }) => scenarios.map(({ name }) => name);
const slashed = (paths) => paths.map((path) => path.replaceAll("\\", "/"));

Deno.test("shards split the scenarios evenly, with none left out or run twice", () => {
  const shards = ["1/3", "2/3", "3/3"].map((text) => takeShard([1, 2, 3, 4], parseShard(text)));

  assertEquals(shards, [[1, 4], [2], [3]]);
  for (const text of ["0/3", "4/3", "1", "a/b"]) assertThrows(() => parseShard(text), UsageError);
});

Deno.test("a filter picks by name before the shards are dealt, and must match something", async () => {
  const texts = { "t/a.jsonc": SHOWS, "t/Login/b.jsonc": SHOWS, "t/Login/c.jsonc": SHOWS };
  const { verify } = machine(texts, slowApp("Hi"));

  assertEquals(namesOf(await verify({ filter: "login\\" })), ["Login/b", "Login/c"]);
  assertEquals(namesOf(await verify({ filter: "/c", shard: { index: 1, count: 2 } })), ["Login/c"]);
  await assertRejects(() => verify({ filter: "logn" }), UsageError, 'Did you mean "Login"?');
});

Deno.test("one failure among the repeats fails the run, even with --update", async () => {
  let starts = 0;
  const { verify, files } = machine({ "t/a.jsonc": SHOWS }, (app) => {
    app.print(++starts === 2 ? "Rare" : "Usual");
  });

  const { passed, scenarios } = await verify({ repeat: 3, update: true, jobs: 3, cast: "o" });

  assertEquals([passed, ...scenarios.map(({ failure }) => !failure)], [false, true, false, true]);
  assertEquals(files.written, ["t/a.s.snap", "o/a #1.cast", "o/a #2.cast", "o/a #3.cast"]);
});

Deno.test("the unused snapshots are the same whichever scenarios run", async () => {
  const snapshots = ["a.s", "a.old", "a.b.s", "C.S", "gone.s", "__snapshots__/x_test.ts"];
  const { verify } = machine({
    "t/a.jsonc": SHOWS,
    "t/a.b.jsonc": SHOWS,
    "t/c.jsonc": SHOWS,
    ...Object.fromEntries(snapshots.map((name) => [`t/${name}.snap`, "Hi"])),
  }, slowApp("Hi"));
  const unused = async (...args) => slashed((await verify(...args)).unusedSnapshots);

  for (const options of [{}, { filter: "c" }, { shard: { index: 4, count: 4 } }]) {
    assertEquals(await unused(options), ["t/a.old.snap", "t/gone.s.snap"]);
  }
  assertEquals(await unused({}, ["t/a.jsonc"]), ["t/a.old.snap"]);
});

Deno.test("the notes count the files passed over, and list every unused snapshot", () => {
  const paths = ["a", "b", "c", "d\x1b"];

  const [passedOver, unused] = formatNotes({ passedOver: paths, unusedSnapshots: paths });

  assertMatch(passedOver, /^Passed over 4 files .*\n {2}c\n {2}and 1 more/s);
  assertEquals(unused, "4 snapshots that no scenario uses:\n  a\n  b\n  c\n  d\ufffd");
  assertEquals(formatNotes({ passedOver: [], unusedSnapshots: [] }), []);
});

Deno.test("a file without steps is a fault, unless a scenario extends it", async () => {
  const { verify } = machine({
    "t/a.jsonc": scenario([{ expect: "Hi" }], { extends: "base.jsonc" }),
    "t/base.jsonc": '{ "command": ["app"], "extends": "env.jsonc" }',
    "t/env.jsonc": '{ "env": {} }',
  }, slowApp("Hi"));

  const result = await verify();

  assertEquals([namesOf(result), result.passedOver], [["a"], []]);
  await assertRejects(() => verify({}, ["t/base.jsonc"]), UsageError, '"steps" is missing');
});
