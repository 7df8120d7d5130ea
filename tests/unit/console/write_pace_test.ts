import { assertEquals } from "@std/assert";
import { WritePace } from "../../../src/console/write_pace.ts";

/** Writes `total` characters to a link that takes `perMs` a millisecond. Gives the last slice. */
function writer() {
  const pace = new WritePace();
  let now = 0;
  return (total, perMs, isAscii = true) => {
    for (let left = total; left > 0;) {
      const length = pace.sliceLength(isAscii);
      pace.note(length, now, now += length / perMs);
      left -= length;
    }
    return pace.sliceLength(isAscii);
  };
}

Deno.test("what a link's buffers could have swallowed does not prove it fast", () => {
  assertEquals(writer()(400_000, 20_000), 8192);
  assertEquals(writer()(400_000, 20_000, false), 2730);
});

Deno.test("much output over a long time does not prove it fast either", () => {
  assertEquals(writer()(5_000_000, 200), 8192);
});

Deno.test("a fast link gets long writes, until one of them is slow", () => {
  const write = writer();
  assertEquals(write(600_000, 20_000), 65_536);
  assertEquals(write(1, 100), 256);
  assertEquals(write(100_000, 20_000), 8192);
});
