import { assertEquals, assertNotMatch } from "@std/assert";
import { decode, encode, observe, resumed, screenWith } from "./support.ts";

const numbered = (count) => Array.from({ length: count }, (_, i) => `L${i + 1}`);

Deno.test("an untouched screen, or one whose changes were all undone, restores as nothing", () => {
  using screen = screenWith("\x1b[?25l\x1b[31m\x1b[>1u\x1b[2;3r\x1b[?25h\x1b[m\x1b[<u\x1b[r");
  assertEquals(decode(screen.restore()), "");
});

Deno.test("after a clear, the cursor comes back in its place and each history line once", () => {
  using screen = screenWith(`${numbered(100).join("\r\n")}\x1b[2J\x1b[Htop\x1b[5;3H`, {
    columns: 80,
    rows: 24,
  });
  using terminal = resumed(screen);
  terminal.write("X");
  assertEquals(terminal.text(), "top\n\n\n\n  X");
  assertEquals(terminal.text({ history: true }).split("\n").slice(0, -5), numbered(100));
});

Deno.test("a restore adds to the history that the terminal already has", () => {
  using screen = screenWith(numbered(8).join("\r\n"));
  using terminal = screenWith(`mine${"\n".repeat(5)}\x1b[H`);
  terminal.write(screen.restore());
  assertEquals(terminal.text({ history: true }).split("\n"), ["mine", ...numbered(8)]);
});

Deno.test("soft wraps stay soft", () => {
  using screen = screenWith("x".repeat(30));
  using terminal = resumed(screen);
  terminal.resize({ columns: 40, rows: 5 });
  assertEquals(terminal.text(), "x".repeat(30));
});

Deno.test("mouse tracking comes back with its encoding", () => {
  using screen = screenWith("\x1b[?1002h\x1b[?1006h");
  assertEquals(decode(screen.restore()), "\x1b[?1002h\x1b[?1006h");
});

Deno.test("kitty flags, cursor shape and title survive three resumes, with no deeper stack", () => {
  using screen = screenWith("\x1b[>1u\x1b[6 q\x1b]2;job\x07");
  using first = resumed(screen), second = resumed(first), third = resumed(second);
  assertEquals([third.modes.kittyFlags, third.cursor.shape, third.title], [1, "bar", "job"]);
  third.write("\x1b[<u");
  assertEquals(third.modes.kittyFlags, 0);
});

Deno.test("a restore repeats no query, bell or clipboard write", () => {
  using screen = screenWith("\x1b[c\x1b]11;?\x07\x07\x1b]52;c;aGk=\x07\x1b[6n");
  assertEquals(decode(screen.restore()), "");
});

Deno.test("the pen does not leak into the alternate screen's text", () => {
  using screen = screenWith("main\x1b[?1049h\x1b[Hplain\x1b[31mred");
  using terminal = resumed(screen);
  assertEquals(terminal.cells(0).map((cell) => cell.fg), [...Array(5), 1, 1, 1]);
});

Deno.test("a full first row does not shift the cursor", () => {
  using screen = screenWith(`${"x".repeat(20)}\x1b[1;5H`);
  using terminal = resumed(screen);
  assertEquals(terminal.cursor.column, 4);
});

Deno.test("a restore ends with the start of an unfinished sequence and character", () => {
  const output = encode("\x1b]2;漢\x07");
  using screen = screenWith(output.subarray(0, 6));
  assertEquals(screen.restore(), output.subarray(0, 6));
});

Deno.test("without content, only the modes and the cursor come back", () => {
  using screen = screenWith(
    `${numbered(9).join("\r\n")}\x1b[?1049h\x1b[?2004h\x1b[2;1H${"x".repeat(20)}`,
  );
  using terminal = resumed(screen, { content: false });
  assertEquals([terminal.modes, terminal.cursor], [screen.modes, screen.cursor]);
  assertNotMatch(decode(screen.restore({ content: false })), /[Lx]/);
});

Deno.test("since leaves out the history that a terminal already has", () => {
  using screen = screenWith(numbered(8).join("\r\n"));
  const since = screen.scrolled;
  screen.write("\r\nL9\r\nL10");
  using terminal = resumed(screen, { since });
  assertEquals(terminal.text({ history: true }).split("\n"), numbered(10).slice(since));
  using current = resumed(screen, { since: screen.scrolled });
  assertEquals(current.text({ history: true }), screen.text());
});

Deno.test("taking a restore leaves the model as it was", () => {
  using screen = screenWith("one\x1b[?1049h\x1b[31mtwo");
  const before = observe(screen);
  assertEquals(screen.restore(), screen.restore());
  assertEquals(observe(screen), before);
});
