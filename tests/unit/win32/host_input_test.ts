import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { HOST_READ_BYTES, HostInput } from "../../../ffi/win32/host_input.ts";

const record = (key, unit, down, state = 0) => `\x1b[${key};0;${unit};${down};${state};1_`;

/** What the host reads for these writes, a character for each byte. */
function readsOf(host, ...writes) {
  const input = new HostInput(host);
  return writes.flatMap((text) => input.writesOf(new TextEncoder().encode(text)))
    .map((bytes) => String.fromCharCode(...bytes));
}

const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

Deno.test("no read of the host cuts a sequence, and nothing is lost", async () => {
  const sequences = [record(65, 97, 1), "\x1b[200~", "\x1b\x1b[A", "\x1b]11;rgb:0/0/0\x1b\\"];
  const piece = fc.oneof(fc.constantFrom(...sequences), fc.nat(300).map((n) => "é".repeat(n)));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const reads = readsOf("system", pieces.join(""));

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
    readsOf("system", press(0xd55c) + press(0x4e2d) + press(0xd83d), press(0xde00)).join(""),
    asBytes(`한${press(0x4e2d)}😀`),
  );
});

Deno.test("a character that an old terminal host spells with Alt and digits goes as text", () => {
  const alt = (unit, state = 0) => record(18, unit, 0, state);
  const spelled = (unit) => record(102, 0, 1, 2) + record(102, 0, 0, 2) + alt(unit);
  const byHand = record(102, 0, 1, 0x22) + record(102, 0, 0, 0x22) + alt(0x2192, 0x20);

  assertEquals(
    readsOf("bundled", spelled(0x2192) + spelled(0xd83d) + spelled(0xde00) + byHand),
    [asBytes(`${alt(0)}→${alt(0)}${alt(0)}😀${byHand}`)],
  );
});

Deno.test("a record that two writes share is still read whole", () => {
  const whole = record(18, 0x2192, 0);
  for (let cut = 3; cut < whole.length; cut++) {
    const reads = readsOf("system", `a${whole.slice(0, cut)}`, whole.slice(cut));
    assertEquals(reads, ["a", asBytes(`${record(18, 0, 0)}→`)]);
  }
});

Deno.test("half a record is dropped when the paste that it was in is closed", () => {
  assertEquals(readsOf("bundled", "a\x1b[48;11;", "\x1b[201~"), ["a", "\x1b[201~"]);
});
