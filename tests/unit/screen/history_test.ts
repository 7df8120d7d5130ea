import { assert, assertEquals, assertLessOrEqual, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { renderAnsi } from "../../../src/screen/render/ansi.ts";
import { renderSvg } from "../../../src/screen/render/svg.ts";
import { renderText } from "../../../src/screen/render/text.ts";
import { concatBytes } from "../../../src/support/bytes.ts";
import { UsageError } from "../../../src/support/errors.ts";
import { output, RUNS } from "./generated_output.ts";
import { decode, resumed, screenWith } from "./support.ts";

const numbered = (count, width = 0) =>
  Array.from({ length: count }, (_, i) => `L${i}`.padEnd(width, "x"));
const printed = (lines) => lines.map((line) => `${line}\r\n`).join("");
const peek = (screen, options) => [...screen.peek(options)].join("");
const joined = (screen) => peek(screen, { history: true, join: true });

Deno.test("the history keeps as many lines at any width, and a resume gives them all", () => {
  const lines = numbered(9000, 110);
  const options = { columns: 120, rows: 30, scrollback: 10_000 };
  using screen = screenWith(printed(lines), options);
  for (const columns of [40, 120]) {
    screen.resize({ columns, rows: 30 });
    using terminal = screenWith(screen.restore(), { ...options, columns });
    assertEquals(joined(screen), lines.join("\n"));
    assertEquals(joined(terminal).replaceAll("\n", ""), lines.join(""));
  }
});

Deno.test("a line of megabytes with no end outlasts a resize", () => {
  const line = "0123456789".repeat(1_300_000);
  using screen = screenWith(line, { columns: 120, rows: 30, scrollback: 1 });
  screen.resize({ columns: 50, rows: 30 });
  assert(joined(screen) === line);
  assert(decode(screen.restore()).replace("\r\n", "").startsWith(line));
  assertEquals(screen.droppedLines, 0);
});

Deno.test("a resize leaves the history's bytes as they are", () => {
  using screen = screenWith(printed(numbered(5000, 30)), { scrollback: 5000 });
  const [before] = screen.restoreInPieces();
  screen.resize({ columns: 7, rows: 3 });
  const [after] = screen.restoreInPieces();
  assert(after.buffer === before.buffer);
});

Deno.test("past either limit the oldest lines go, and are counted", () => {
  const lines = numbered(12_004, 100);
  for (const limits of [{ scrollback: 10_000 }, { scrollback: 1e6, historyBytes: 500_000 }]) {
    using screen = screenWith(printed(lines), { columns: 100, ...limits });
    assertEquals(joined(screen), lines.slice(screen.droppedLines).join("\n"));
    assertEquals(screen.readLines({ since: 0 }).dropped, screen.droppedLines);
    if (limits.historyBytes) assertLessOrEqual(screen.restore().length, limits.historyBytes);
    else assertEquals(screen.droppedLines, 2000);
  }
});

Deno.test("a line that is larger than the whole budget keeps its end, and counts as dropped", () => {
  using screen = screenWith(`${"é\u0301".repeat(200_000)}end\r\n`, { historyBytes: 200_000 });
  assertLessOrEqual(screen.restore().length, 200_000);
  assert(joined(screen).endsWith("é\u0301end"));
  assertEquals([screen.droppedLines, screen.readLines({ since: 0 }).dropped], [1, 1]);
});

Deno.test("lines that leave the top of a region at the first row are history", () => {
  for (const scroll of ["\x1b[S", "\n"]) {
    const lines = numbered(60);
    using screen = screenWith(`\x1b[5Hinput\x1b[1;3r\x1b[3H${lines.join(`\r${scroll}`)}`);
    assertEquals(joined(screen), ["", "", ...lines, "", "input"].join("\n"));
  }
  using lower = screenWith("\x1b[2;3r\x1b[2Hgone\x1b[S");
  assertEquals([joined(lower), lower.scrolled], ["", 0]);
});

Deno.test("a restore gives the last lines, or those from a number on", () => {
  const lines = numbered(20, 30);
  using screen = screenWith(printed(lines));
  const first = (options) => {
    using terminal = resumed(screen, options);
    return lines.indexOf(joined(terminal).split("\n")[0]);
  };
  const bounds = [{}, { history: 0 }, { history: 3 }, { sinceLine: 4 }, {
    sinceLine: 4,
    history: 3,
  }];
  assertEquals(bounds.map(first), [0, 18, 15, 4, 15]);
});

Deno.test("blanks at a line's end add no rows on a narrower terminal, and erase no text", () => {
  const ends = [" ".repeat(15), `\x1b[33m${" ".repeat(15)}\x1b[m`, "\x1b[44m\x1b[K\x1b[m"];
  using screen = screenWith(printed(ends.map((end) => `abc${end}`)), { rows: 1 });
  using narrow = screenWith(screen.restore(), { columns: 5 });
  using exact = screenWith(screen.restore(), { columns: 3, rows: 9 });
  assertEquals(narrow.text(), "abc\nabc\nabc");
  assertEquals(exact.lines().filter(Boolean), ["abc", "abc", "abc"]);
});

Deno.test("a restore, a peek and a reading are of their moment, whatever follows", () => {
  using screen = screenWith(printed(numbered(9000, 30)), { scrollback: 9000 });
  const start = () => [
    screen.restoreInPieces(),
    screen.peek({ history: true, format: "ansi" }),
    screen.readLines().pieces,
  ];
  const expected = start().map((pieces) => [...pieces]);
  const readers = start();
  const firsts = readers.map((pieces) => pieces.next().value);
  screen.write(`\x1bc${printed(numbered(20_000, 10))}`);
  screen.resize({ columns: 9, rows: 9 });
  const [restore, ...others] = readers.map((pieces, i) => [firsts[i], ...pieces]);
  assert(decode(concatBytes(restore)) === decode(concatBytes(expected[0])));
  assert(JSON.stringify(others) === JSON.stringify(expected.slice(1)));
});

Deno.test("a peek comes in small pieces in every format", () => {
  const line = Array.from({ length: 20 }, (_, i) => `\x1b[38;5;${i}mx`).join("");
  using screen = screenWith(line.repeat(2000));
  for (const format of ["text", "ansi", "json", "svg"]) {
    for (const join of format === "svg" ? [false] : [false, true]) {
      for (const piece of screen.peek({ format, join, history: true })) {
        assertLessOrEqual(piece.length, 70_000);
      }
    }
  }
  assertThrows(() => screen.peek({ format: "svg", join: true }), UsageError);
});

Deno.test("a peek's pieces make up the picture of the frame", async () => {
  const renderers = { text: renderText, ansi: renderAnsi, json: JSON.stringify, svg: renderSvg };
  await fc.assert(
    fc.property(output, fc.boolean(), (text, history) => {
      using screen = screenWith(text, { columns: 9, rows: 2 });
      for (const [format, render] of Object.entries(renderers)) {
        assertEquals(peek(screen, { format, history }), render(screen.frame({ history })));
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 4 },
  );
});

Deno.test("a joined peek gives whole lines, also across the top of the screen", () => {
  using screen = screenWith("\x1b[1mabcd漢\x1b[mefghijk\r\nz", { columns: 5, rows: 2 });
  const options = { history: true, join: true };
  assertEquals(joined(screen), "abcd漢efghijk\nz");
  assertEquals(
    peek(screen, { ...options, format: "ansi" }),
    "\x1b[0;1mabcd\x1b[m\x1b[0;1m漢\x1b[mefghijk\nz",
  );
  const { history, rows } = JSON.parse(peek(screen, { ...options, format: "json" }));
  const texts = [...history, ...rows].map((cells) => cells.map(({ text }) => text).join(""));
  assertEquals(texts, ["abcd漢efg", "hijk", "z"]);
  screen.write("\x1b[?1049h\x1b[Hother");
  assertEquals(joined(screen), "abcd漢efg\nother");
});
