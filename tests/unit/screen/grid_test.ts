// Examples of the console host's rules. tests/windows/host_model_test.ts asks the host itself.
import { assertEquals } from "@std/assert";
import { observe, resumed, screenWith } from "./support.ts";

function textAfter(output, size) {
  using screen = screenWith(output, size);
  return screen.text();
}

Deno.test("a recent emoji takes two columns", () => {
  assertEquals(textAfter("🥲 tests: 10 failed\x1b[1;11H25"), "🥲 tests: 25 failed");
});

Deno.test("a grapheme cluster is one cell, even when it comes a code point at a time", () => {
  const clusters = ["⚠\ufe0f", "👨\u200d👩\u200d👧", "👍🏽", "🇸🇪", "🇳🇴", "\u1112\u1161\u11ab", "कि"];
  using screen = screenWith("");
  for (const character of clusters.join("")) screen.write(character);
  assertEquals(screen.cells(0), clusters.map((text) => ({ text, width: 2 })));
});

Deno.test("a cluster that outgrows the last column wraps whole, or is left out whole", () => {
  assertEquals(textAfter("abc⚠\ufe0f", { columns: 4 }), "abc\n⚠\ufe0f");
  assertEquals(textAfter("\x1b[?7labc👨\u200d👩", { columns: 4 }), "abc");
});

Deno.test("side margins scroll one half of a split, also after a resume", () => {
  using screen = screenWith("a1  b1\r\na2  b2\r\na3  b3\x1b[?69h\x1b[1;3r\x1b[1;3s");
  using terminal = resumed(screen);
  for (const each of [screen, terminal]) {
    each.write("\x1b[H\x1b[2M");
    assertEquals(each.text(), "a3  b1\n    b2\n    b3");
  }
});

Deno.test("rectangles are filled, copied, erased and restyled", () => {
  using screen = screenWith("\x1b[42;1;1;2;3$x\x1b[1;1;2;2;1;2;6$v\x1b[1;2;2;2$z\x1b[3;6;3;6;1$r");
  assertEquals(screen.text(), "* *\n* *  **\n     **");
  assertEquals(screen.cells(2).slice(5).map(({ bold }) => bold), [true, undefined]);
});

Deno.test("an image keeps its room", () => {
  const image = `\x1bPq"1;1;10;120${"~~-".repeat(19)}~~\x1b\\`;
  using screen = screenWith("", { rows: 10 });
  for (const character of `${image}\r\n>`) screen.write(character);
  assertEquals(screen.text(), "\n\n\n\n\n\n>");
  assertEquals(textAfter(`top\r\n${image}\r\n>`, { rows: 7 }), "\n\n\n\n\n\n>");
});

Deno.test("a double-size row holds half as much, and comes back", () => {
  using screen = screenWith("\x1b#6abcdef\r\n\x1b#3ab", { columns: 8, rows: 2 });
  using terminal = resumed(screen);
  for (const each of [screen, terminal]) each.write("cde");
  assertEquals(screen.text({ history: true }), "abcd\nef\nabcd\ne");
  assertEquals(observe(terminal), observe(screen));
});

Deno.test("an 8-bit control in garbled text swallows nothing", () => {
  assertEquals(textAfter("â\x80\x9dquoted\r\nnext"), "âquoted\nnext");
});

Deno.test("a white underline comes back white", () => {
  using screen = screenWith("\x1b[4;58;2;255;255;255ma\x1b[59mb");
  using terminal = resumed(screen);
  assertEquals(terminal.cells(0).map((cell) => cell.underlineColor), ["#ffffff", undefined]);
});
