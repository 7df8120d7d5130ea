import { assertEquals, assertMatch } from "@std/assert";
import { machine, scenario, slowApp } from "./harness.ts";

const SNAP = "t/a.one.snap";

function withSnapshot(saved, behave, step = {}) {
  const texts = { "t/a.jsonc": scenario([{ snapshot: "one", ...step }]) };
  return machine(saved === undefined ? texts : { ...texts, [SNAP]: saved }, behave);
}

Deno.test("a missing snapshot fails, and nothing is written", async () => {
  const { verifyOne, files } = withSnapshot(undefined, slowApp("Hi"));

  assertMatch((await verifyOne()).failure.message, /no snapshot .*a\.one\.snap\nRun with --update/);
  assertEquals(files.written, []);
});

Deno.test("a snapshot matches however an editor or git has saved it", async () => {
  const forms = ["a\n\n é\n", "\uFEFFa\r\n\r\n é\r\n", "a  \n \n é", "a\r\r\n\r\r\n é\r\r\n\n\n"];
  for (const saved of forms) {
    const { verifyOne, files } = withSnapshot(saved, slowApp("a\r\n\r\n é  "));

    assertEquals((await verifyOne()).failure, undefined);
    await verifyOne({ update: true });
    assertEquals(files.written, []);
  }
});

Deno.test("a snapshot that differs gives the rows that do", async () => {
  const { failure } = await withSnapshot("a\nb\n", slowApp("a\r\nB\r\nc")).verifyOne();

  assertEquals(failure.diff, [
    { change: "same", row: 0, text: "a" },
    { change: "expected", row: 1, text: "b" },
    { change: "actual", row: 1, text: "B" },
    { change: "expected", row: 2, text: "" },
    { change: "actual", row: 2, text: "c" },
  ]);
});

Deno.test("updating waits for a slow start, and through repaints of the same picture", async () => {
  const { verifyOne, files } = withSnapshot("old\n", (app, clock) => {
    clock.after(700, () => app.print("Loading"));
    for (let at = 1000; at < 3000; at += 50) clock.after(at, () => app.print("\r\x1b[KDone"));
  });

  assertEquals((await verifyOne({ update: true })).updated.length, 1);
  assertEquals(files.text(SNAP), "Done\n");
});

Deno.test("a screen whose cursor blinks can be written, and then passes", async () => {
  const { verifyOne, files } = withSnapshot(undefined, (app, clock) => {
    for (let at = 0; at < 5000; at += 500) {
      clock.after(at, () => app.print(at % 1000 ? "\ra " : "\ra_"));
    }
  });

  await verifyOne({ update: true });

  assertEquals([files.text(SNAP), (await verifyOne()).failure], ["a_\n", undefined]);
});

Deno.test("updating keeps the old snapshot if the screen never rests", async () => {
  const { verifyOne, files } = withSnapshot("old\n", (app, clock) => {
    for (let at = 0; at < 3000; at += 100) clock.after(at, () => app.print(`\r${at}`));
  });

  assertMatch((await verifyOne({ update: true })).failure.message, /never still/);
  assertEquals(files.text(SNAP), "old\n");
});

Deno.test("styles are written and checked only when asked for", async () => {
  const coloured = (color) => slowApp(`日 \x1b[1;${color}mok\x1b[m \x1b[48;2;1;2;3m \x1b[m`);
  const { verifyOne, files } = withSnapshot(undefined, coloured(32), { styles: true });
  await verifyOne({ update: true });
  const saved = files.text(SNAP);

  assertEquals(saved.split("\n"), [
    "日 ok",
    "",
    "--- styles: row, columns, style, text ---",
    '0 3-4 bold fg=green "ok"',
    '0 6-6 bg=#010203 ""',
    "",
  ]);
  assertEquals((await verifyOne()).failure, undefined);
  assertEquals((await withSnapshot("日 ok\n", coloured(91)).verifyOne()).failure, undefined);
  const { failure } = await withSnapshot(saved, coloured(91), { styles: true }).verifyOne();
  assertEquals(failure.diff.slice(1), [
    { change: "expected", text: '0 3-4 bold fg=green "ok"' },
    { change: "actual", text: '0 3-4 bold fg=bright-red "ok"' },
  ]);
});
