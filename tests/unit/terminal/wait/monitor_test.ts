import { assert, assertEquals, assertFalse, assertMatch, assertRejects } from "@std/assert";
import * as fc from "fast-check";
import { UsageError } from "../../../../src/support/errors.ts";
import {
  describeUntil,
  MAX_REGEX_LENGTH,
  MAX_SOUGHT_LENGTH,
} from "../../../../src/terminal/condition.ts";
import { literalPattern } from "../../../../src/terminal/wait/pattern.ts";
import { assertWaits, watch } from "./watching.ts";

const FILLER = "filler\r\n".repeat(40);

Deno.test("text already on the screen counts, and text in the history does not", async () => {
  assert((await watch({ text: "ready" }, { before: "ready" })).monitor.hasHeld);
  await assertWaits({ text: "ready" }, { before: `ready\r\n${FILLER}` }, ["rea"], "dy");
});

Deno.test("text is found across colours, cursor moves and a wrap", async () => {
  await assertWaits({ text: "all done" }, {}, ["\x1b[31mall\x1b[m\x1b[Cdon"], "e");
  await assertWaits({ text: "all done" }, { columns: 10 }, ["123456 all don"], "e");
  await assertWaits({ text: "a日本" }, { columns: 10 }, ["12345678a日"], "本");
});

Deno.test("a prompt ends its line, although what is left of an earlier line follows it", async () => {
  const before = `${"x".repeat(38)}\x1b[H${" ".repeat(36)}\x1b[H`;
  await assertWaits({ regex: "^ps>$" }, { before, columns: 20 }, ["ps"], "> ");
});

Deno.test("text inside a sequence, or on two lines, is not on the screen", async () => {
  await assertWaits({ text: "done" }, {}, ["\x1b]0;done\x07do\r\nne\r\n"], "done");
});

Deno.test("text may span lines, with either line end, and may end in a prompt's blank", async () => {
  await assertWaits({ text: "one\r\ntwo" }, {}, ["one\r\n"], "two");
  assert((await watch({ text: "$ " }, { before: "$ " })).monitor.hasHeld);
  assertFalse((await watch({ text: "$ " }, { before: "$5" })).monitor.hasHeld);
});

Deno.test("text is found however either side composes its letters", async () => {
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "Zoë 한 é".normalize(form));
  await assertWaits({ text: decomposed }, {}, ["Zoe 한 e "], composed);
  await assertWaits({ text: composed }, {}, ["Zoe 한 e "], decomposed);
  const text = `${decomposed}, ${composed}.`;
  const found = literalPattern(composed).find(text);
  assertEquals(found.map(({ start, end }) => text.slice(start, end)), [decomposed, composed]);
});

Deno.test("text that passes within one write is found", async () => {
  const writes = {
    "past the history limit": `${FILLER}needle\r\n${FILLER}`,
    "on the alternate screen": `\x1b[?1049h${FILLER}needle\r\n${FILLER}\x1b[?1049l`,
    "in a scroll region": `\x1b[3;4r\x1b[3Hneedle\r\n${FILLER}`,
    "in a line longer than the screen": `${"x".repeat(997)}needle${"x".repeat(999)}`,
    "overwritten": "needle\rxxxxxx",
    "erased in place": "needle\x1b[2K",
    "cleared": "needle\x1b[2J",
  };
  for (const [how, output] of Object.entries(writes)) {
    for (const until of [{ text: "needle" }, { regex: "ne+dle" }]) {
      for (const sent of [undefined, "go"]) {
        assert((await watch(until, { sent })).print(output), how);
      }
    }
  }
});

Deno.test("lines that scroll by together are found wherever they fall", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(30), fc.integer({ min: 4, max: 12 }), async (lines, rows) => {
      const { print } = await watch({ regex: "^one\\ntwo$" }, { rows });
      return print(`${"x\r\n".repeat(lines)}one\r\ntwo\r\n${FILLER}`);
    }),
    { seed: 1 },
  );
});

Deno.test("^ and $ hold at the ends of lines, not of wrapped rows", async () => {
  await assertWaits({ regex: "^ok$" }, { columns: 4, rows: 2 }, ["xxxxok\r\n", "\r\n"], "ok");
});

Deno.test("a regex matches a prompt with or without its blank", async () => {
  for (const regex of ["^日>$", "^日> $", "^日>\\s+$"]) {
    assert((await watch({ regex }, { before: "日> \x1b7\r\nbelow\x1b8" })).monitor.hasHeld, regex);
  }
});

Deno.test("a regex that would backtrack for ever gives its answer", async () => {
  const { print } = await watch({ regex: "^(a+)+b$" });
  assertFalse(print("a".repeat(300)));
  assert(print("b"));
});

Deno.test("a regex that holds up one write fails its wait, and the write goes on", async () => {
  const { clock, screen, print, failures } = await watch({ regex: "a+b" });
  let now = 0;
  clock.now = () => now += 100;

  // Slow steps are tolerated as long as no one write has many.
  for (let i = 0; i < 20; i++) assertFalse(print("a"));
  assertFalse(print(`${FILLER}ab`));

  assertMatch(failures[0].message, /took over 1 s/);
  assertEquals(screen.lines().at(-1), "ab");
});

Deno.test("a condition that cannot be run is refused with the reason", async () => {
  const cases = [
    [{ regex: "(a)\\1" }, "back-references"],
    [{ regex: "a(?=b)" }, "look-ahead"],
    [{ regex: "(?<!a)b" }, "look-behind"],
    [{ regex: "(a" }, "missing closing ): `(a`"],
    [{ regex: "a{1000}b{1000}c{1000}" }, "the limit is 2500"],
    [{ regex: "a".repeat(MAX_REGEX_LENGTH + 1) }, "at most 4096 characters"],
    [{ text: "a".repeat(MAX_SOUGHT_LENGTH + 1) }, "at most 65536 characters"],
    [{ text: "" }, "blank"],
    [{ gone: " " }, "blank"],
    [{ idleMs: NaN }, "must be a number"],
    [{ idleMs: 0 }, "more than 0"],
  ];
  for (const [until, reason] of cases) await assertRejects(() => watch(until), UsageError, reason);
});

Deno.test("the rows read for each row of output do not grow with the output", async () => {
  const { screen, print } = await watch({ text: "needle" }, { sent: "go", rows: 50 });
  const row = screen.row.bind(screen);
  let reads = 0;
  screen.row = (index) => (reads++, row(index));

  print("filler\r\n".repeat(5000));

  assert(reads < 4 * 5000, `${reads} reads`);
});

Deno.test("gone holds at once for absent text, and when other text takes its place", async () => {
  assert((await watch({ gone: "Busy" })).monitor.hasHeld);
  await assertWaits({ gone: "Busy" }, { before: "Busy", sent: "" }, ["", "..."], "\rIdle");
});

Deno.test("gone outlasts a repaint, but not an erasure", async () => {
  const { print, settled } = await watch({ gone: "Busy" }, { before: "Busy" });
  assertFalse(print("\r\x1b[KBu") || print("sy") || await settled());
  print("\r\x1b[K");
  assert(await settled());
});

Deno.test("after input, gone gives absent text time to come up", async () => {
  const slow = await watch({ gone: "Busy" }, { sent: "go" });
  assertFalse(await slow.settled() || slow.print("go\r\n") || slow.print("Busy"));
  assertFalse(await slow.settled());
  assert(slow.print("\rIdle"));

  assert((await watch({ gone: "Busy" }, { sent: "go" })).print("Busy\rIdle"));

  const never = await watch({ gone: "Busy" }, { sent: "go" });
  never.print("go\r\n");
  assert(await never.settled());
});

Deno.test("idle time starts again with each output", async () => {
  const { clock, print, monitor } = await watch({ idleMs: 100 });
  await clock.advance(99);
  assertFalse(print("x"));
  await clock.advance(99);
  assertFalse(print("x"));
  await clock.advance(100);
  assert(monitor.hasHeld);
});

Deno.test("a wait that is over leaves no timer and meets nothing", async () => {
  for (const until of [{ idleMs: 1 }, { text: "x" }]) {
    const { clock, print, scope } = await watch(until);
    scope.dispose();
    assertFalse(print("x\r\n"));
    assertEquals(clock.pendingTimers, 0);
  }
});

Deno.test("describeUntil() finishes the sentence for each condition", () => {
  assertEquals(
    [{ text: "a" }, { regex: "a+" }, { gone: "a" }, { idleMs: 500 }, { exit: true }].map(
      describeUntil,
    ),
    [
      'the text "a"',
      "a match of /a+/",
      'the text "a" to go',
      "0.5 s of a still screen",
      "the app to exit",
    ],
  );
});
