import { assert, assertFalse } from "@std/assert";
import * as fc from "fast-check";
import { FORGET_MS } from "../../../../src/terminal/wait/old_text.ts";
import { assertWaits, watch } from "./watching.ts";

const DONE = { text: "DONE" };
const BUILD = "make; echo DONE";
const EARLIER = `PS> ${BUILD}\r\nDONE\r\nPS> `;
const CLEAR = "\x1b[H\x1b[2J";

Deno.test("neither an earlier run nor the echo counts, whatever form the condition has", async () => {
  const regexes = ["DONE", "DONE$", ".*DONE.*", "\\bD\\w+", "(?s)PS.*DONE"];
  for (const until of [DONE, ...regexes.map((regex) => ({ regex }))]) {
    await assertWaits(until, { before: EARLIER, sent: BUILD }, [`${BUILD}\r\n`, "cc\r\n"], "DONE");
  }
});

Deno.test("a repeated command waits each time, at any size and chunking", async () => {
  const sizes = fc.record({
    columns: fc.integer({ min: 6, max: 30 }),
    rows: fc.integer({ min: 5, max: 10 }),
  });
  await fc.assert(
    fc.asyncProperty(sizes, fc.nat(5), fc.nat(15), async (size, runs, lines) => {
      const run = `${BUILD}\r\n${"cc\r\n".repeat(lines)}`;
      const before = `PS> ${`${run}DONE\r\nPS> `.repeat(runs)}`;
      await assertWaits(DONE, { ...size, before, sent: BUILD }, [run], "DONE\r\nPS> ");
    }),
    { seed: 1 },
  );
});

Deno.test("output that is part of the command counts", async () => {
  const cases = [
    ["echo hi", "hi", "hi"],
    ['echo "all DONE"', "DONE", "all DONE"],
    ['"all DONE"', "DONE", "all DONE"],
    ["DONE=1; echo DONE", "DONE", "DONE"],
    ["42", "42", "42"],
    ["42", "42", "=> 42"],
  ];
  for (const [sent, text, output] of cases) {
    await assertWaits({ text }, { before: "$ ", sent }, [`${sent}\r\n`], output);
  }
});

Deno.test("an app that prints what it was sent is told from the echo", async () => {
  await assertWaits({ text: "hi" }, { sent: "hi" }, ["hi\r\n"], "hi");
  await assertWaits({ text: "hi" }, { sent: "hi" }, [], "got: hi");
  await assertWaits({ text: "hi" }, { before: "Secret: ", sent: "hi" }, [], "\r\nhi");
  await assertWaits({ text: "done" }, { sent: "d" }, [], "done");
  await assertWaits({ text: "ping pong" }, { sent: "ping" }, ["ping"], " pong");
});

Deno.test("a condition that names the field as well as the text waits for the echo", async () => {
  for (const until of [{ text: "Name: Ann" }, { regex: "Name: A\\w\\w" }]) {
    await assertWaits(until, { before: "Name: ", sent: "Ann" }, ["An"], "n");
  }
});

Deno.test("the next prompt counts, and the one that was typed at does not", async () => {
  const conditions = [{ text: "PS>" }, { text: "PS> " }, { regex: "^PS>$" }, { regex: "PS> $" }, {
    regex: "PS.*>",
  }];
  for (const until of conditions) {
    const redraw = "\r\x1b[KPS> a > b";
    await assertWaits(until, { before: EARLIER, sent: "a > b" }, ["a > b", redraw, "\r\n"], "PS> ");
    await assertWaits(until, { before: EARLIER, sent: "" }, ["\r\n"], "PS> ");
  }
  await assertWaits({ regex: "PS> $" }, { before: EARLIER, sent: "" }, ["recalled\r\n"], "PS> ");
});

Deno.test("an echo typed ahead of its prompt does not count", async () => {
  await assertWaits(DONE, { sent: BUILD }, [`${BUILD}\r\nbanner\r\nName? ${BUILD}\r\n`], "DONE");
  await assertWaits(DONE, { sent: "DONE" }, ["banner\r\n>>> DONE\r\n"], "DONE");
});

Deno.test("a coloured redraw with a prediction from history does not count", async () => {
  const frames = Array.from(BUILD, (_, i) => {
    const typed = BUILD.slice(0, i + 1);
    const guess = ["make test; echo DONE", `${BUILD}; echo DONE`].find((line) =>
      line.startsWith(typed)
    );
    return `\x1b[?25l\x1b[3;5H\x1b[93m${typed}\x1b[97;2;3m${guess.slice(i + 1)}\x1b[m\x1b[K` +
      `\x1b[3;${6 + i}H\x1b[?25h`;
  });
  await assertWaits(DONE, { before: EARLIER, sent: BUILD }, [...frames, "\x1b[K\r\n"], "DONE");
});

Deno.test("suggestions under the input do not count if Enter removes them", async () => {
  const previews = {
    list: "\x1b[?25lma\r\n> make all; echo DONE\r\n> make\x1b[1;7H\x1b[?25h",
    result: "ma\r\n\x1b[90mDONE\x1b[m\x1b[1;7H",
  };
  for (const preview of Object.values(previews)) {
    const { print, settled } = await watch(DONE, { before: "PS> ", sent: "make" });
    assertFalse([...preview, "ke\x1b[J\r\n"].some(print) || await settled());
    assert(print("\x1b[90mDONE\x1b[m\r\n"));
  }
});

Deno.test("old text that a resize pushes off the screen does not hide new text", async () => {
  const before = `DONE\r\n${"x".repeat(70)}\r\n$ `;
  const { screen, print } = await watch(DONE, { before, sent: "" });
  screen.resize({ columns: 10, rows: 8 });
  assertFalse(print(""));
  assert(print("\r\nDONE"));
});

Deno.test("results that stay under a search field count", async () => {
  const { print, settled } = await watch({ text: "1 match" }, { before: "> ", sent: "abc" });
  print("abc\r\n1 match\x1b[1;6H");
  assert(await settled());
});

Deno.test("no line of a multi-line echo counts", async () => {
  const sent = "cat <<END\nall DONE\nDONE\nEND";
  for (const prompt of ["", "> ", "... ", "PS> "]) {
    const echo = `${sent.replaceAll("\n", `\r\n${prompt}`)}\r\n`;
    await assertWaits(DONE, { before: "PS> ", sent }, [echo], "all DONE");
  }
});

Deno.test("an echo taller than the screen does not count", async () => {
  const words = Array.from({ length: 150 }, (_, i) => `word${i}`);
  for (const separator of [" ", "\r\n"]) {
    const sent = [...words, "echo DONE"].join(separator);
    await assertWaits(DONE, { before: "$ ", sent }, [`${sent}\r\n`], "DONE");
  }
});

Deno.test("an echo that scrolls sideways does not count", async () => {
  const sent = "configure --with-all && make all; echo DONE";
  await assertWaits(DONE, { before: "$ ", sent }, [`<${sent.slice(-25)}\r\n`], "DONE");
});

Deno.test("an echo that a TUI wraps in a box and then quotes does not count", async () => {
  const box = (...rows) =>
    `╭────────────╮\r\n${rows.map((row) => `│ ${row.padEnd(10)} │\r\n`).join("")}╰────────────╯`;
  const sent = "when ready say DONE please";
  for (const until of [DONE, { regex: ".*DONE.*" }]) {
    await assertWaits(until, { before: `\x1b[?25l${box(">")}`, sent, rows: 12 }, [
      CLEAR + box("> when", "  ready", "  say DONE", "  please"),
      `${CLEAR}> ${sent}\r\n${box(">")}`,
    ], `${CLEAR}> ${sent}\r\n● DONE\r\n${box(">")}`);
  }
});

Deno.test("old text does not count when it is repainted, moved or scrolled", async () => {
  const paint = (...rows) => `\x1b[H${rows.map((row) => `${row}\x1b[K`).join("\r\n")}\x1b[J`;
  await assertWaits(DONE, { before: paint("a", "b", "1 DONE", "c"), sent: "" }, [
    CLEAR + paint("a", "b", "2 DONE", "c"),
    paint("3 DONE", "c"),
    paint("x", "y", "z", "4 DONE"),
    "\x1b[2;5r\x1b[S\x1b[r",
    "\x1b[H\x1b[L",
    "\x1b[?1049hother\x1b[?1049l",
  ], "\x1b[7HDONE");
});

Deno.test("old text does not count when a resize wraps it anew", async () => {
  const before = `${"x".repeat(30)} DONE\r\n$ `;
  const { screen, print, settled } = await watch(DONE, { before, sent: "" });
  screen.resize({ columns: 11, rows: 8 });
  assertFalse(print("") || await settled());
  assert(print("\r\nDONE"));
});

Deno.test("text counts when it returns after other words, or after a while", async () => {
  const status = { before: "Ready", sent: "" };
  assert((await watch({ text: "Ready" }, status)).print("\rBusy.\rReady"));

  const { clock, print } = await watch({ text: "Ready" }, status);
  print(CLEAR);
  await clock.advance(FORGET_MS);
  assert(print("Ready"));
});

Deno.test("a match counts when its text changes in place", async () => {
  const options = { before: "count: 1", sent: "" };
  await assertWaits({ regex: "count: \\d" }, options, ["\rcount: 1"], "\b2");
});

Deno.test("a new copy above an old one counts once it has lasted", async () => {
  const { print, settled } = await watch(DONE, { before: "\x1b[5HDONE", sent: "" });
  print("\x1b[HDONE");
  assert(await settled());
});

Deno.test("what follows a command that clears the screen is new", async () => {
  for (const text of ["PS>", "DONE"]) {
    const { print, settled } = await watch({ text }, { before: EARLIER, sent: "cls; again" });
    print(`cls; again\r\n${CLEAR}DONE\r\nPS> `);
    assert(await settled(), text);
  }
});

Deno.test("a prompt is found on a wrapped line that was cleared with spaces", async () => {
  const sent =
    "a command that is long enough to wrap twice, and then clears the screen with spaces";
  const blanked = [1, 2, 3].map((row) => `\x1b[${row}H${" ".repeat(40)}`).join("");
  await assertWaits({ regex: "^ready> $" }, { before: "PS> ", sent }, [
    `${sent}\r\n`,
    blanked,
  ], "\x1b[Hready> ");
});

Deno.test("a prompt is found in the place of a tall line's rest that was cleared with spaces", async () => {
  const options = { columns: 20, rows: 6, before: `${"x".repeat(150)}\r\nPS> `, sent: "cls" };
  const cleared = `\x1b[H${" ".repeat(119)}\x1b[H`;
  await assertWaits({ regex: "^ready>$" }, options, ["cls\r\n", cleared], "ready> ");
});

Deno.test("text on the main screen is old when an app returns to it", async () => {
  const before = "DONE\r\n$ less\r\n\x1b[?1049hpage";
  await assertWaits(DONE, { before, sent: "q" }, ["\x1b[?1049l", "$ "], "DONE");
  assert((await watch(DONE, { before, sent: "q" })).print("\x1b[?1049lDONE"));
});
