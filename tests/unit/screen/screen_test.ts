import { assertEquals } from "@std/assert";
import { encode, screenWith } from "./support.ts";

Deno.test("text() gives the screen, or history and screen, without trailing blanks", () => {
  using screen = screenWith("1\r\n2\r\n3  \r\n4\r\n", { rows: 3 });
  assertEquals(screen.lines(), ["3", "4", ""]);
  assertEquals(screen.text(), "3\n4");
  assertEquals(screen.text({ history: true }), "1\n2\n3\n4");
});

Deno.test("scrolled keeps counting after the history is full, and only on the main screen", () => {
  using screen = screenWith("\n".repeat(11), { rows: 2, scrollback: 3 });
  screen.write("\x1b[?1049h\n\n\n");
  assertEquals(screen.scrolled, 10);
  assertEquals(screen.frame({ history: true }).history.length, 3);
});

Deno.test("a frame has one cell for a wide or combined character, with its style", () => {
  using screen = screenWith(
    "\x1b[1;31m😀\x1b[0;4:3;58;5;9me\u0301\x1b[0;48;2;1;2;3m\x1b]8;id=7;https://a.test/\x07x",
  );
  assertEquals(screen.frame().rows[0], [
    { text: "😀", width: 2, fg: 1, bold: true },
    { text: "e\u0301", width: 1, underline: true, underlineStyle: "curly", underlineColor: 9 },
    { text: "x", width: 1, bg: "#010203", link: "https://a.test/" },
  ]);
  assertEquals(screen.cells(0), screen.frame().rows[0]);
});

Deno.test("a character cut between any two of its bytes arrives whole", () => {
  using screen = screenWith("");
  // The middle byte of the ellipsis is 0x80, which xterm.js's own decoder mistakes for nothing.
  for (const byte of encode("…😀é")) screen.write(Uint8Array.of(byte));
  assertEquals(screen.text(), "…😀é");
});

Deno.test("a byte that is not UTF-8 shows as U+FFFD", () => {
  using screen = screenWith(Uint8Array.of(0x61, 0xe9, 0x62, 0xc3));
  screen.write(encode("c"));
  assertEquals(screen.text(), "a\ufffdb\ufffdc");
});

Deno.test("a combining mark joins its character across a colour change", () => {
  using screen = screenWith("e\x1b[31m\u0301x");
  assertEquals(screen.cells(0).map((cell) => cell.text), ["e\u0301", "x"]);
});

Deno.test("row() gives text that joins up across soft wraps", () => {
  using screen = screenWith("abc  defg漢\r\nx", { columns: 5, rows: 3 });
  assertEquals([-1, 0, 1, 2, 3].map((index) => screen.row(index)), [
    undefined,
    { text: "defg", wrapped: true },
    { text: "漢", wrapped: true },
    { text: "x", wrapped: false },
    undefined,
  ]);
  screen.write("\x1b[Habc  d");
  assertEquals(screen.row(0).text, "abc  ");
});

Deno.test("onText() reports printed text and breaks, and nothing from inside a sequence", () => {
  using screen = screenWith("");
  let heard = "";
  {
    using _ = screen.onText((text) => heard += text);
    screen.write(
      "a\x1b[1mb\x1b]0;title\x07\x1bPqdata\x1b\\\x1b[?25l😀\rc\x1b[2;2Hd\x1b[K\x1b[?1049h",
    );
  }
  screen.write("late\n");
  assertEquals(heard, "ab😀\nc\nd\n\n");
});

Deno.test("onScroll() comes while the row that leaves can still be read", () => {
  using screen = screenWith("a\r\nb\r\nc\r\nd", { rows: 4 });
  const left = [];
  using _ = screen.onScroll(({ top }) => left.push(screen.row(top).text));
  screen.write("\n\x1b[2;4r\x1b[2S");
  assertEquals(left, ["a", "c", "d"]);
});

Deno.test("clearing the main screen moves its text into the history", () => {
  using screen = screenWith("\x1b[2Jold\x1b[2J\x1b[Hnew");
  assertEquals([screen.text(), screen.text({ history: true })], ["new", "old\nnew"]);
});

Deno.test("erasing up to the last cell of the screen blanks it", () => {
  using screen = screenWith("a\r\nbc\x1b[1J", { columns: 2, rows: 2 });
  assertEquals(screen.text(), "");
});

Deno.test("a saved cursor keeps its screen row while text scrolls", () => {
  using screen = screenWith("\x1b[3;4H\x1b7\n\n\n\n\x1b8");
  assertEquals([screen.cursor.column, screen.cursor.row], [3, 2]);
});

Deno.test("a sideways move in origin mode stays on its row", () => {
  using screen = screenWith("\x1b[2;5r\x1b[?6h\x1b[C\x1b[4G");
  assertEquals([screen.cursor.column, screen.cursor.row], [3, 1]);
});

Deno.test("each screen has its own kitty flags, and the latest mouse mode wins", () => {
  using screen = screenWith("\x1b[>1u\x1b[=4;2u\x1b[?1003;1000;1015;1006h\x1b[?1049h");
  const { kittyFlags, mouseTracking, mouseEncoding } = screen.modes;
  assertEquals([kittyFlags, mouseTracking, mouseEncoding], [0, "click", "sgr"]);
  screen.write("\x1b[?1049l\x1b[?1002l");
  assertEquals([screen.modes.kittyFlags, screen.modes.mouseTracking], [5, "none"]);
});

Deno.test("onScroll() tells the rows of a cleared screen from those that scroll away", () => {
  using screen = screenWith("a\r\nb", { rows: 2 });
  const erasing = [];
  using _ = screen.onScroll((_, flag) => erasing.push(flag));
  screen.write("\n\x1b[2J");
  assertEquals(erasing, [false, true]);
});

Deno.test("a frame since an earlier count holds only the history that came after", () => {
  using screen = screenWith("1\r\n2\r\n3", { rows: 1 });
  const since = screen.scrolled;
  assertEquals(screen.frame({ since }).history, []);
  screen.write("\r\n4");
  assertEquals(screen.frame({ since }).history, [[{ text: "3", width: 1 }]]);
});
