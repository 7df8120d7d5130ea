import { assertEquals, assertThrows } from "@std/assert";
import { encodeMouse, isReported, reportsOf } from "../../../src/keys/mouse.ts";

const CELL = { column: 4, row: 1 };

function sent(gesture, mouseTracking, mouseEncoding, cells = [CELL], options = {}) {
  const reports = reportsOf(gesture, cells, options).flat();
  return String.fromCharCode(...encodeMouse(reports, { mouseTracking, mouseEncoding }));
}

Deno.test("a click is sent in the encoding that the app asked for", () => {
  const click = (encoding, column = 4) =>
    sent({ kind: "click" }, "click", encoding, [{ column, row: 1 }]);

  assertEquals(click("sgr"), "\x1b[<0;5;2M\x1b[<0;5;2m");
  assertEquals(click("sgr-pixels"), "\x1b[<0;45;30M\x1b[<0;45;30m");
  assertEquals(click("urxvt"), "\x1b[32;5;2M\x1b[35;5;2M");
  assertEquals(click("default", 222), '\x1b[M \xff"\x1b[M#\xff"');
  assertEquals(click("utf8", 222), '\x1b[M \xc3\xbf"\x1b[M#\xc3\xbf"');
  assertThrows(() => click("default", 223), Error, "cannot express column 223");
});

Deno.test("an app gets only the reports of its tracking mode", () => {
  const options = { button: "right", modifiers: ["Shift", "Control"] };
  const drag = (tracking) =>
    sent({ kind: "drag" }, tracking, "sgr", [CELL, { column: 6, row: 1 }], options)
      .split("\x1b[<").slice(1);

  assertEquals(drag("x10"), ["2;5;2M"]);
  assertEquals(drag("click"), ["22;5;2M", "22;7;2m"]);
  assertEquals(drag("drag"), ["22;5;2M", "54;7;2M", "22;7;2m"]);
  assertEquals(drag("motion"), ["55;5;2M", "22;5;2M", "54;7;2M", "22;7;2m"]);
  assertEquals(sent({ kind: "scroll", notches: -2 }, "click", "sgr"), "\x1b[<64;5;2M".repeat(2));
  assertEquals(
    ["none", "drag", "motion"].map((mouseTracking) =>
      isReported({ kind: "hover" }, { mouseTracking })
    ),
    [false, false, true],
  );
});
