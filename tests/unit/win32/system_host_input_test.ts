import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { HOST_READ_BYTES, SystemHostInput } from "../../../ffi/win32/system_host_input.ts";

const record = (key, unit, down) => `\x1b[${key};0;${unit};${down};0;1_`;

/** What the host reads for these writes, a character for each byte. */
function readsOf(...writes) {
  const input = new SystemHostInput();
  return writes.flatMap((text) => input.messagesOf(new TextEncoder().encode(text)))
    .map((bytes) => String.fromCharCode(...bytes));
}

const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

Deno.test("no read of the host cuts a sequence, and nothing is lost", () => {
  const sequences = [record(65, 97, 1), "\x1b[200~", "\x1b\x1b[A", "\x1b]11;rgb:0/0/0\x1b\\"];
  const piece = fc.oneof(fc.constantFrom(...sequences), fc.nat(300).map((n) => "é".repeat(n)));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const reads = readsOf(pieces.join(""));

      assertEquals(reads.join(""), asBytes(pieces.join("")));
      for (const read of reads) {
        assert(read.length <= HOST_READ_BYTES);
        const rest = sequences.reduce((rest, sequence) => rest.replaceAll(sequence, ""), read);
        assertEquals(rest.replace(/[\x80-\xff]/g, ""), "");
      }
    }),
    { seed: 1 },
  );
});

Deno.test("a character that an old host would clamp goes as text, even from two writes", () => {
  const press = (unit) => record(0, unit, 1) + record(0, unit, 0);

  assertEquals(
    readsOf(press(0xd55c) + press(0x4e2d) + press(0xd83d), press(0xde00)).join(""),
    asBytes(`한${press(0x4e2d)}😀`),
  );
  assertEquals(readsOf(record(18, 0xd55c, 0)), [asBytes(`${record(18, 0, 0)}한`)]);
});
