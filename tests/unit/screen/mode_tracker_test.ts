import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { ModeTracker } from "../../../src/screen/mode_tracker.ts";
import { chunking, chunks, output, RUNS } from "./generated_output.ts";
import { decode, screenWith } from "./support.ts";

function leaveAfter(...pieces) {
  const tracker = new ModeTracker();
  for (const piece of pieces) tracker.observe(piece);
  return tracker.leave();
}

Deno.test("nothing is undone for an app that changed nothing, or tidied up itself", () => {
  assertEquals(leaveAfter("text\r\n\x1b[2J\x1b[5;5H\x1b]0;title\x07"), "");
  assertEquals(leaveAfter("\x1b[?1049;1000h\x1b[>1u\x1b[1mx\x1b[0m\x1b[<u\x1b[?1000;1049l"), "");
});

Deno.test("a full-screen app's terminal goes back to the main screen with its modes off", () => {
  const app = "shell\r\n\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?25l\x1b[>1uapp";
  using terminal = screenWith(app + leaveAfter(app));
  using untouched = screenWith("shell\r\n");
  assertEquals(terminal.frame({ history: true }), untouched.frame({ history: true }));
});

Deno.test("the console host's own modes are undone, and the screen is not switched", () => {
  assertEquals(leaveAfter("\x1b[?1004h\x1b[?90", "01h"), "\x1b[?1004l\x1b[?9001l");
});

Deno.test("only the colours that the app changed are reset", () => {
  assertEquals(
    leaveAfter("\x1b]4;1;red;2;#00ff00\x07\x1b]11;#000\x1b", "\\\x1b]104;1\x07\x1b]10;?\x07"),
    "\x1b]104;2\x1b\\\x1b]111\x1b\\",
  );
});

Deno.test("a title that the app pushed is popped", () => {
  assertEquals(leaveAfter("\x1b[22;0t\x1b]2;vim\x07"), "\x1b[23;0t");
});

Deno.test("an unfinished sequence is cancelled, however long it has run", () => {
  assertEquals(leaveAfter("\x1b[?10"), "\x18");
  assertEquals(leaveAfter("\x1b]52;c;", ...Array(40).fill("A".repeat(4096))), "\x18");
  assertEquals(leaveAfter("\x1bPq", ...Array(40).fill("~".repeat(4096)), "\x1b\\"), "");
});

Deno.test("a line end among the parameters does not hide a sequence", () => {
  assertEquals(leaveAfter("\x1b[?10\r", "\n04h"), "\x1b[?1004l");
});

Deno.test("a shift inside a string does not count as one", () => {
  assertEquals(leaveAfter("\x0e\x1b]2;cut\x0f"), "\x18\x0f");
  assertEquals(leaveAfter("\x1bPq\x0e\x1b\\"), "");
});

Deno.test("after leave(), the tracker starts afresh", () => {
  const tracker = new ModeTracker();
  tracker.observe("\x1b[?1049h\x1b[31m\x1b[?");
  tracker.leave();
  tracker.observe("25l");
  assertEquals(tracker.leave(), "");
});

Deno.test("after any output, cut anywhere, leaving undoes all and moves and erases nothing", async () => {
  await fc.assert(
    fc.property(output, fc.nat(), chunking, (whole, at, sizes) => {
      const text = whole.slice(0, at % (whole.length + 1)).toWellFormed();
      const leave = leaveAfter(...chunks(text, sizes));
      using terminal = screenWith(text + leave);

      using expected = screenWith(`${text}\x18`);
      // deno-lint-ignore no-control-regex
      if (expected.modes.alternateScreen) expected.write(/\x1b\[\?(10)?4[79]l/.exec(leave)[0]);
      const { rows, history, cursor: { column, row } } = expected.frame({ history: true });
      const left = terminal.frame({ history: true });
      assertEquals([left.rows, left.history, left.cursor.column, left.cursor.row], [
        rows,
        history,
        column,
        row,
      ]);

      // With the cursor and the saved cursors set aside, only the title is left to restore.
      terminal.write("\x1b[H\x1b7\x1b[?47h\x1b7\x1b[?47l\x1b]2;\x07");
      assertEquals(
        decode(terminal.restore({ content: false })),
        "\x1b[?1049h\x1b[1;1H\x1b7\x1b[?1049l\x1b[1;1H\x1b7\x1b[1;1H\x1b]2;\x1b\\",
      );
    }),
    RUNS,
  );
});
