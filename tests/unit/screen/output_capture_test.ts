import { assertEquals } from "@std/assert";
import { Screen } from "../../../src/screen/screen.ts";

const SIZE = { columns: 10, rows: 4 };
/** How a console host passes on a program's filling of the screen with blanks. */
const FILL = `\x1b7${[1, 2, 3, 4].map((row) => `\x1b[${row};1H${" ".repeat(10)}`).join("")}\x1b8`;

function capturing(before = "old\r\n$ a long command\r\n") {
  const screen = new Screen({ size: SIZE, scrollback: 0 });
  screen.write(before);
  return { screen, capture: screen.capture() };
}

const CASES = [
  ["no output", "", ""],
  ["a line without an end", "a\r\nb", "a\nb"],
  ["tabs and trailing blanks", "a\tb \r\n", "a\tb \n"],
  ["blank lines", "\r\n\r\na\r\n\r\n", "\n\na\n\n"],
  ["a line that fills its row", "0123456789\r\n", "0123456789\n"],
  ["a line longer than the screen", `${"界x".repeat(40)}\r\n`, `${"界x".repeat(40)}\n`],
  ["more lines than the screen", "n\r\n".repeat(50), "n\n".repeat(50)],
  ["a line that repeats an old one", "old\r\n", "old\n"],
  ["a progress bar", "\x1b[31m1%\r99%\r\n", "99%\n"],
  ["a bar that is wiped with blanks", `[====    ]\r${" ".repeat(10)}\rok\r\n`, "ok\n"],
  ["a display of several lines", "a 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2\r\n", "a 2\nb 2\n"],
  ["the alternate screen", "a\r\n\x1b[?1049hmenu\x1b[?1049lb\r\n", "a\nb\n"],
  ["a clear", "a\r\n\x1b[H\x1b[2J\x1b[3Jb\r\n", "a\nb\n"],
  ["a clear from the home position", "a\r\n\x1b[H\x1b[Jb\r\n", "a\nb\n"],
  ["a clear by blanks", `a\r\n\x1b[H${FILL}b\tc\r\n`, "a\nb\tc\n"],
  ["a clear by blanks before going home", `a\r\n${FILL}\x1b[Hb\r\n`, "a\nb\n"],
  ["a full reset", "a\r\n\x1bcb\r\n", "a\nb\n"],
  ["text over an old line", "\x1b[Hnew\x1b[4;1H", "new\n"],
];

for (const [name, output, expected] of CASES) {
  Deno.test(`a capture gives what is read of ${name}, however it is cut`, () => {
    for (const pieces of [[output], [...output]]) {
      const { screen, capture } = capturing();
      const taken = pieces.map((piece) => (screen.write(piece), capture.take()));
      assertEquals(taken.join("") + capture.takeAll(), expected);
    }
  });
}

Deno.test("what an earlier command has left below the cursor is no output", () => {
  const { screen, capture } = capturing("\x1b[4;1Hleft over\x1b[H$ x\r\n");
  screen.write("new\r\n");
  assertEquals(capture.takeAll(), "new\n");
});

Deno.test("a resize in the middle of a capture repeats and loses nothing", () => {
  for (const columns of [3, 7, 40]) {
    const { screen, capture } = capturing();
    screen.write("first, wrapped\r\n");
    screen.resize({ columns, rows: 4 });
    screen.write("second, wrapped\r\n");
    assertEquals(capture.takeAll(), "first, wrapped\nsecond, wrapped\n");
  }
});

Deno.test("a line is given early once it is steady, and again only if it is rewritten", () => {
  const { screen, capture } = capturing("");
  const steady = () => capture.takeFinished({ onlySteady: true });
  screen.write("a\r\nb 1\r\nc");
  assertEquals([steady(), steady(), steady()], ["", "a\nb 1\n", ""]);
  screen.write("\r\x1b[Ab 2\r\nc\r\n" + "d\r\n".repeat(4));
  assertEquals(capture.takeAll(), "b 2\nc\n" + "d\n".repeat(4));
});
