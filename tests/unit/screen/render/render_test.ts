import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { renderAnsi } from "../../../../src/screen/render/ansi.ts";
import { glyphOf } from "../../../../src/screen/render/glyphs.ts";
import { escapeMarkup } from "../../../../src/screen/render/markup.ts";
import { colorsOf, styledRuns } from "../../../../src/screen/render/runs.ts";
import { renderSvg } from "../../../../src/screen/render/svg.ts";
import { renderText } from "../../../../src/screen/render/text.ts";
import { Screen } from "../../../../src/screen/screen.ts";

function frameOf(output, { rows = 4, history = false } = {}) {
  using screen = new Screen({ size: { columns: 20, rows }, scrollback: 10 });
  screen.write(output);
  return screen.frame({ history });
}

/** Each text element as its content and its left edge or middle, in columns. */
function placed(svg) {
  return [...svg.matchAll(/<text x="([\d.]+)"[^>]*>([^<]*)</g)].map(([, x, text]) => [text, x / 9]);
}

/** Asserts that `svg` is balanced tags of the renderer's own, around text that XML allows. */
function assertWellFormed(svg) {
  const open = [];
  const tag = /<(\/?)(svg|title|rect|g|path|text)(?: [a-zA-Z-]+="[^"<&]*")*(\/?)>/g;
  const text = svg.replace(tag, (_, closes, name, empty) => {
    if (closes) assertEquals(open.pop(), name);
    else if (!empty) open.push(name);
    return "";
  });
  assertEquals(open, []);
  assertMatch(text, /^(?:[^<>&\p{Cc}\p{Cs}\ufffe\uffff]|[\t\n]|&(?:amp|lt|gt|quot|#\d+);)*$/u);
}

Deno.test("renderText() gives the history and the rows, without blanks at the ends", () => {
  const output = "one\r\n\r\n日本 \x1b[41m  \x1b[m\r\nfour\r\n\r\n";
  assertEquals(renderText(frameOf(output)), "日本\nfour");
  assertEquals(renderText(frameOf(output, { history: true })), "one\n\n日本\nfour");
});

Deno.test("renderAnsi() shows on another terminal as the same cells", async () => {
  const style = fc.constantFrom(
    ..."0 1 2 3 4 4:3 5 7 8 9 53 31 92 44 38;5;200 48;2;1;2;3 58;5;9".split(" "),
  ).map((parameters) => `\x1b[${parameters}m`);
  const text = fc.constantFrom(
    "a",
    " ",
    "日",
    "e\u0301",
    "\r\n",
    "\x1b]8;;x:y\x07",
    "\x1b]8;;\x07",
  );
  await fc.assert(
    fc.property(fc.array(fc.oneof(style, text), { maxLength: 20, size: "max" }), (parts) => {
      const frame = frameOf(parts.join(""), { rows: 22 });
      const copy = frameOf(renderAnsi(frame).replaceAll("\n", "\r\n"), { rows: 22 });
      assertEquals(copy.rows, frame.rows);
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("renderAnsi() leaves plain text plain, and ends each line in the default style", () => {
  assertEquals(
    renderAnsi(frameOf("a\r\n\x1b[31mb\r\nc")),
    "a\n\x1b[0;31mb\x1b[m\n\x1b[0;31mc\x1b[m",
  );
});

Deno.test("styledRuns() joins cells of one style and counts their columns", () => {
  const runs = styledRuns(frameOf("a日\x1b[1mb").rows[0]);
  assertEquals(runs.map(({ style, column, width }) => [style, column, width]), [
    [{}, 0, 3],
    [{ bold: true }, 3, 1],
  ]);
});

Deno.test("colorsOf() applies bold, inverse, dim and invisible", () => {
  assertEquals(colorsOf({ fg: 1, bold: true }).fg, "#e74856");
  assertEquals(colorsOf({ fg: "#102030", inverse: true }), { fg: "#0c0c0c", bg: "#102030" });
  assertEquals(colorsOf({ fg: "#ff0000", bg: "#000010", dim: true }).fg, "#7f0008");
  assertEquals(colorsOf({ bg: 196, invisible: true }), { fg: "#ff0000", bg: "#ff0000" });
});

Deno.test("renderSvg() puts text on its column after wide, combining and blank cells", () => {
  assertEquals(placed(renderSvg(frameOf("a b日e\u0301😀c   d─e"))), [
    ["a b", 0],
    ["日", 4],
    ["e\u0301", 5.5],
    ["😀", 7],
    ["c", 8],
    ["d", 12],
    ["e", 14],
  ]);
});

Deno.test("renderSvg() shows each cursor shape on its cell, and a hidden cursor nowhere", () => {
  const paths = (output) =>
    renderSvg(frameOf(output, { rows: 1, history: true })).match(/(?<= d=")[^"]*/g);
  assertEquals(paths("\r\n日\x1b[1G"), ["M0 19h18v19h-18z"]);
  assertEquals(paths("\x1b[3G\x1b[6 q"), ["M18 0h2v19h-2z"]);
  assertEquals(paths("\x1b[3G\x1b[4 q"), ["M18 17h9v2h-9z"]);
  assertEquals(paths("\x1b[?25l"), null);
});

Deno.test("renderSvg() leaves out concealed text", () => {
  assertFalse(renderSvg(frameOf("\x1b[8msecret")).includes("secret"));
});

Deno.test("every box-drawing and block character has a shape, and lines reach the cell's edges", () => {
  for (let code = 0x2500; code < 0x25a0; code++) {
    const { fill, stroke } = glyphOf(String.fromCharCode(code), 0, 0);
    assertMatch(fill || stroke, /^M[-\d. MLlQVhvz]+$/);
  }
  assertEquals(glyphOf("┘", 0, 0).fill, "M4 0h1v10h-1z" + "M0 9h5v1h-5z");
  assertEquals(glyphOf("┌", 0, 0).fill, "M4 9h5v1h-5z" + "M4 9h1v10h-1z");
});

Deno.test("whatever a frame holds stays text", async () => {
  const hostile = fc.array(
    fc.constantFrom(..."<>&\"'\x00\x1b\x9b\n\uffff", "\ud800", "]]>", "<script>", "&amp;", "a"),
  ).map((parts) => parts.join(""));
  const blank = frameOf("");
  await fc.assert(
    fc.property(hostile, (text) => {
      const styled = { text, width: 1, fg: text, bg: text, underline: true, underlineColor: text };
      const rows = [[...text].map((text) => ({ text, width: 1 })), [styled]];
      assertWellFormed(renderSvg({ ...blank, title: text, rows }));

      const linked = { ...blank, rows: [[{ text, width: 1, link: text }]] };
      assertFalse(/\p{Cc}/u.test(renderText(linked)));
      // The only controls are those of the sequences that open and close the link.
      assert(renderAnsi(linked).match(/\p{Cc}/gu).length === 4);
    }),
    { seed: 1 },
  );
  assertStringIncludes(renderSvg(frameOf("<b>&")), ">&lt;b&gt;&amp;<");
});

Deno.test("escapeMarkup() keeps tabs, line ends and whole emoji", () => {
  assertEquals(escapeMarkup("a\t😀\r\n\x07'"), "a\t😀&#13;\n\ufffd&#39;");
});
