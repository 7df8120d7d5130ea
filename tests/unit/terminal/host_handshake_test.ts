import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { PRIMARY_ATTRIBUTES } from "../../../src/screen/query.ts";
import { HostHandshake } from "../../../src/terminal/host_handshake.ts";

function filter(pieces) {
  const answers = [];
  const opening = new HostHandshake((reply) => answers.push(reply), true);
  const bytes = pieces.flatMap((piece) => [...opening.filter(new TextEncoder().encode(piece))]);
  return { passed: new TextDecoder().decode(Uint8Array.from(bytes)), answers };
}

Deno.test("a host's opening queries are answered and kept from the terminal, the app's are not", () => {
  assertEquals(filter(["\x1b[1t\x1b[6n\x1b[c\x1b[?1004h\x1b[?9001h\x1b[c\x1b[6n"]), {
    passed: "\x1b[?1004h\x1b[?9001h\x1b[c\x1b[6n",
    answers: [PRIMARY_ATTRIBUTES],
  });
});

Deno.test("the cursor query of a host before 1.18, which comes last, is kept back too", () => {
  assertEquals(filter(["\x1b[?9001h\x1b[6n\x1b[6n"]), {
    passed: "\x1b[?9001h\x1b[6n",
    answers: [],
  });
});

Deno.test("the opening filter gives the same for any cuts, and passes all from the first text", async () => {
  const part = fc.constantFrom(..."\x1b[c6nt?é", "\x1b[", "\x1b[c", "\x1b[?9001h", "1".repeat(31));
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 20 }), (parts) => {
      const text = `${parts.join("")}\r\n\x1b[c`;
      const whole = filter([text]);
      assertEquals(filter([...text]), whole);
      assert(whole.passed.endsWith("\r\n\x1b[c"));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
