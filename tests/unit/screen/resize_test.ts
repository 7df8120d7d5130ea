import { assertEquals } from "@std/assert";
import { screenWith } from "./support.ts";

/** The screen after a resize, with `|` typed at the cursor. */
function resized(output, [columns, rows], to, after = "") {
  using screen = screenWith(output, { columns, rows });
  screen.resize({ columns: to[0], rows: to[1] });
  screen.write(`${after}|`);
  return screen.lines();
}

Deno.test("more rows are added below, and pull no history back down", () => {
  assertEquals(resized("1\r\n2\r\n3", [5, 2], [5, 4]), ["2", "3|", "", ""]);
});

Deno.test("fewer rows push text up only as far as needed, and never the cursor's row", () => {
  assertEquals(resized("1\r\n2", [5, 5], [5, 2]), ["1", "2|"]);
  assertEquals(resized("1\r\n2\r\n3", [5, 5], [5, 2]), ["2", "3|"]);
  assertEquals(resized("1\r\n2\r\n3\r\n4\r\n5\x1b[2;2H", [5, 5], [5, 2]), ["2|", "3"]);
});

Deno.test("a narrower screen rewraps the cursor's line and keeps the cursor in the text", () => {
  assertEquals(resized("abcdefg\x1b[2D", [10, 4], [4, 4]), ["abcd", "e|g", "", ""]);
  assertEquals(resized("abcd", [10, 2], [4, 2]), ["abcd", "|"]);
});

Deno.test("the spaces that cleared a screen are not wrapped, whatever their colour", () => {
  for (const pen of ["", "\x1b[44m"]) {
    const cleared = pen + [1, 2, 3].map((row) => `\x1b[${row}H${" ".repeat(10)}`).join("");
    assertEquals(resized(`${cleared}\x1b[Ha\r\nb\r\n> `, [10, 3], [4, 3]), ["a", "b", "> |"]);
  }
});

Deno.test("a wider screen joins wrapped rows and moves the cursor up", () => {
  assertEquals(resized("0\r\nabcdefg\r\n>", [4, 3], [10, 3]), ["abcdefg", ">|", ""]);
});

Deno.test("rewrapping keeps each combining mark on its own character", () => {
  const marked = "a\u0301b\u0302c\u0303d\u0304e\u0305f\u0306";
  assertEquals(resized(marked, [4, 3], [3, 3]).join(""), `${marked}|`);
});

Deno.test("a saved cursor keeps its place on the screen while the text is rewrapped", () => {
  const lines = resized("abcdefg\r\n\x1b[4;9H\x1b[?1049h", [10, 4], [4, 4], "\x1b[?1049l");
  assertEquals(lines, ["", "", "", "   |"]);
});

Deno.test("an alternate screen that was hidden during a resize gains no history", () => {
  assertEquals(resized("", [5, 5], [5, 2], "\x1b[?1049h1\r\n2\r\n3\x1b[3J"), ["2", "3|"]);
});
