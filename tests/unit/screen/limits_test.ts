import { assert, assertEquals, assertLessOrEqual } from "@std/assert";
import * as fc from "fast-check";
import * as limits from "../../../src/screen/limits.ts";
import { ModeTracker } from "../../../src/screen/mode_tracker.ts";
import { RUNS } from "./generated_output.ts";
import { resumed, screenWith } from "./support.ts";

Deno.test("an endless sequence is not kept, and a resumed terminal still skips its rest", () => {
  const kinds = [["\x1b]2;", "\x07"], ["\x1bP$q", "\x1b\\"], ["\x1b_", "\x1b\\"], ["\x1b[", "m"]];
  for (const [start, end] of kinds) {
    using screen = screenWith(start);
    for (let i = 0; i < 50; i++) screen.write("1".repeat(limits.MAX_SEQUENCE_LENGTH / 4));
    assertLessOrEqual(screen.restore().length, limits.MAX_SEQUENCE_LENGTH);
    using terminal = resumed(screen);
    for (const each of [screen, terminal]) {
      each.write(`111${end}after`);
      assertEquals([each.text(), each.title, each.queries], ["after", "", []]);
    }
  }
});

Deno.test("a long title is cut", () => {
  using screen = screenWith(`\x1b]2;${"t".repeat(limits.MAX_TITLE_LENGTH + 1)}\x07`);
  assertEquals(screen.title.length, limits.MAX_TITLE_LENGTH);
});

Deno.test("a count of two billion does no more than fill or clear the screen", () => {
  for (const final of "@ILMPSTXZ") {
    using huge = screenWith(`ab\r\ncd\x1b[D\x1b[2000000000${final}x`);
    using enough = screenWith(`ab\r\ncd\x1b[D\x1b[20${final}x`);
    assertEquals(huge.frame(), enough.frame());
  }
  using screen = screenWith("x\x1b[2000000000b", { scrollback: 1000 });
  assertEquals(screen.text({ history: true }).replaceAll("\n", "").length, limits.MAX_REPEAT + 1);
});

Deno.test("a cell takes only so many combining marks", () => {
  using screen = screenWith(`e${"\u0301".repeat(100_000)}x`);
  assertEquals(screen.cells(0).map((cell) => cell.text.length), [limits.MAX_CELL_LENGTH, 1]);
});

Deno.test("a link lasts as long as its text, however many follow it", () => {
  const target = (i) => `https://a.test/${i}/`.padEnd(1000, "x");
  using screen = screenWith("", { scrollback: 3000 });
  for (let i = 0; i < 3000; i++) screen.write(`\x1b]8;;${target(i)}\x07x\r\n`);
  assertEquals(screen.frame({ history: true }).history[0], [{
    text: "x",
    width: 1,
    link: target(0),
  }]);
});

Deno.test("a link with too long a target is plain text", () => {
  using screen = screenWith(`\x1b]8;;${"u".repeat(limits.MAX_LINK_LENGTH)}\x07x`);
  assertEquals(screen.cells(0), [{ text: "x", width: 1 }]);
});

Deno.test("endless pushes keep only the newest titles and kitty flags", () => {
  const pushes = "\x1b[22;0t\x1b[>1u";
  using endless = screenWith(pushes.repeat(10_000));
  using full = screenWith(pushes.repeat(limits.MAX_STACK_DEPTH));
  assertEquals(endless.restore(), full.restore());
});

Deno.test("no bytes at any size make the model or the tracker fail", async () => {
  const byte = fc.oneof(
    fc.integer({ min: 0, max: 255 }),
    fc.constantFrom(..."\x1b\x1b\x1b\x1b[[[]P;;:?>$ '0123456789\r\n\xc2\x9b").map((c) =>
      c.charCodeAt(0)
    ),
    fc.integer({ min: 0x40, max: 0x7e }),
  );
  const side = fc.integer({ min: 1, max: 12 });
  const step = fc.record({ bytes: fc.array(byte, { size: "medium" }), columns: side, rows: side });
  await fc.assert(
    fc.property(fc.array(step), (steps) => {
      using screen = screenWith("", { scrollback: 4 });
      const tracker = new ModeTracker();
      for (const { bytes, columns, rows } of steps) {
        screen.write(Uint8Array.from(bytes));
        tracker.observe(String.fromCharCode(...bytes));
        screen.resize({ columns, rows });
        assert(
          screen.cursor.column < columns && screen.cursor.row < rows && screen.cursor.row >= 0,
        );
      }
      tracker.leave();
      using terminal = resumed(screen);
      assertEquals(terminal.frame({ history: true }), screen.frame({ history: true }));
    }),
    RUNS,
  );
});
