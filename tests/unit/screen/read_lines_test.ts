import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { chunking, chunks, RUNS } from "./generated_output.ts";
import { resumed, screenWith } from "./support.ts";

/** A reading with its text, and each mark in it as its letter and parameters in braces. */
function read(screen, options) {
  const { pieces, next, dropped } = screen.readLines(options);
  const parts = pieces.map(({ text, marks, ends }) =>
    marks.reduceRight(
      (all, { offset, kind, parameters }) =>
        `${all.slice(0, offset)}{${[kind, ...parameters]}}${all.slice(offset)}`,
      text,
    ) + (ends ? "\n" : "")
  );
  return { text: [...parts].join(""), next, dropped };
}

const mark = (data) => `\x1b]133;${data}\x07`;

Deno.test("a follower reads each printed line once, with its tabs and trailing spaces", async () => {
  const unit = fc.constantFrom(..."aaab  \t漢é😀", "e\u0301", "\x1b[31m", "\x1b[m");
  const lines = fc.array(fc.string({ unit, maxLength: 30 }), { size: "medium" });
  const side = (min) => fc.integer({ min, max: 24 });
  await fc.assert(
    fc.property(lines, side(2), side(1), chunking, (lines, columns, rows, sizes) => {
      using screen = screenWith("", { columns, rows, scrollback: 1000 });
      let [text, since] = ["", 0];
      for (const chunk of chunks(lines.map((line) => `${line}\r\n`).join(""), sizes)) {
        screen.write(chunk);
        const reading = read(screen, { since });
        assertEquals(reading.dropped, 0);
        [text, since] = [text + reading.text, reading.next];
      }
      const plain = (line) => `${line.replaceAll("\x1b[31m", "").replaceAll("\x1b[m", "")}\n`;
      assertEquals([text, since], [lines.map(plain).join(""), lines.length]);
    }),
    RUNS,
  );
});

Deno.test("a line is read in its last state, and the cursor's only when asked for", () => {
  using screen = screenWith("10%\r100%\r\nno end");
  assertEquals(read(screen), { text: "100%\n", next: 1, dropped: 0 });
  assertEquals(read(screen, { since: 1, unfinished: true }).text, "no end");
  assertEquals(read(screen, { since: 7 }), { text: "", next: 7, dropped: 0 });
});

Deno.test("prompt marks keep their places, on the screen, in the history and in a restore", () => {
  const output = `${mark("A")}> ${mark("B")}ls\r\n${mark("C")}\r\x1b[Kout\x1b]633;D;2\x07\r\n`;
  for (const rows of [1, 5]) {
    using screen = screenWith(output, { rows });
    using terminal = resumed(screen);
    screen.resize({ columns: 3, rows });
    for (const each of [screen, terminal]) {
      assertEquals(read(each).text, "{A}> {B}ls\n{C}out{D,2}\n");
    }
  }
});

Deno.test("a prompt that is drawn again has its marks once", () => {
  using screen = screenWith(`\r${mark("A")}> ${mark("B")}`.repeat(100));
  assertEquals(read(screen, { unfinished: true }).text, "{A}> {B}");
});

Deno.test("a mark's listener learns its line", () => {
  using screen = screenWith("");
  const heard = [];
  using _ = screen.onPromptMark(({ kind }) => heard.push([kind, screen.lineNumber]));
  screen.write(`${"x".repeat(50)}\r\n${mark("C")}${"\r\n".repeat(9)}${mark("D;0")}`);
  assertEquals(heard, [["C", 1], ["D", 10]]);
});

Deno.test("no way to clear the screen takes the numbers back", () => {
  const byRows = `\x1b[H${"\x1b[K\r\n".repeat(4)}\x1b[K\x1b[H\x1b[3J`;
  for (const clear of ["\x1b[H\x1b[2J\x1b[3J", "\x1b[2J\x1b[H", "\x1b[H\x1b[J", "\x1bc", byRows]) {
    using screen = screenWith("a\r\nb\r\n\r\n\r\n");
    const { next: since } = read(screen);
    screen.write(`${clear}c\r\n`);
    assertEquals(read(screen, { since }), { text: "c\n", next: 5, dropped: 0 });
  }
});

Deno.test("erased history is not shown, but a reader that is behind still gets it", () => {
  using screen = screenWith("a\r\nb\r\n\x1b[H\x1b[2J\x1b[3Jc\r\n");
  using terminal = resumed(screen);
  assertEquals([terminal.text({ history: true }), read(screen).text], ["c", "c\n"]);
  assertEquals(read(screen, { since: 0 }), { text: "a\nb\nc\n", next: 3, dropped: 0 });
  assertEquals(screen.droppedLines, 0);
});

Deno.test("lines that are gone are counted: past the limit, or erased where they stood", () => {
  using screen = screenWith("0\r\n1\r\n2\r\n3\r\n4\r\n", { rows: 2, scrollback: 2 });
  assertEquals(read(screen, { since: 1 }), { text: "2\n3\n4\n", next: 5, dropped: 1 });
  screen.write("\x1b[H\x1b[J5\r\n");
  assertEquals(read(screen, { since: 3 }), { text: "3\n5\n", next: 6, dropped: 1 });
});

Deno.test("the alternate screen has no lines", () => {
  using screen = screenWith("a\r\n\x1b[?1049hb\r\nc\r\n");
  assertEquals(read(screen), { text: "a\n", next: 1, dropped: 0 });
});
