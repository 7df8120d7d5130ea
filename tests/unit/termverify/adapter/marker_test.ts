import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { UsageError } from "../../../../src/support/errors.ts";
import {
  checkMarkerPrefix,
  DEFAULT_MARKER_PREFIX,
  MarkerScanner,
} from "../../../../src/termverify/adapter/marker.ts";
import { marker } from "../../../support/memory_adapter.ts";

function count(pieces, prefix = DEFAULT_MARKER_PREFIX) {
  const scanner = new MarkerScanner(prefix);
  let found = 0;
  for (const piece of pieces) {
    scanner.feed(piece);
    assert(scanner.tail.length <= prefix.length + 65, "it keeps no more than one marker");
    while (scanner.take()) found++;
  }
  return found;
}

/** The rule, applied to the whole text at once and one position at a time. */
function countPlainly(text, prefix) {
  const tokens = new Set();
  for (let at = 0; at < text.length; at++) {
    if (!text.startsWith(prefix, at)) continue;
    const [whole, token] = /^([0-9A-Za-z._-]{1,64})>>/.exec(text.slice(at + prefix.length)) ?? [];
    if (token === undefined || tokens.has(token)) continue;
    tokens.add(token);
    at += prefix.length + whole.length - 1;
  }
  return tokens.size;
}

Deno.test("a repeated token is a repaint, and does not count again", () => {
  assertEquals(count([marker(1), marker(1) + marker(2)]), 2);
});

Deno.test("a token has 1 to 64 letters, digits, dots, underscores and hyphens", () => {
  assertEquals(count([marker("aZ0._-"), marker("x".repeat(64))]), 2);
  assertEquals(count(["", "x".repeat(65), "a b", "é", "a\n"].map(marker)), 0);
});

Deno.test("a stray prefix does not hide the marker after it", () => {
  assertEquals(count([DEFAULT_MARKER_PREFIX, `<${marker(1)}`]), 1);
});

Deno.test("text that cannot become a marker is not kept", () => {
  const scanner = new MarkerScanner(DEFAULT_MARKER_PREFIX);
  const tailAfter = (text) => (scanner.feed(text), scanner.tail);

  assertEquals(tailAfter("a <b <<term"), "<<term");
  assertEquals(tailAfter("verify.ready:7>"), "<<termverify.ready:7>");
  assertEquals(tailAfter("!"), "");
});

Deno.test("any text gives the same markers under any chunking", async () => {
  const cases = fc.constantFrom(DEFAULT_MARKER_PREFIX, ":", "a:a", "<>", ">:").chain((prefix) => {
    const scraps = [prefix, prefix, prefix.slice(0, -1), ">>", ">", "a", "1", "\n", "x".repeat(63)];
    const whole = fc.constantFrom("a", "b", "1", "y".repeat(64)).map((t) => `${prefix}${t}>>`);
    const text = fc.array(fc.oneof(fc.constantFrom(...scraps), whole), {
      maxLength: 30,
      size: "max",
    });
    return fc.tuple(
      fc.constant(prefix),
      text,
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }),
    );
  });
  await fc.assert(
    fc.property(cases, ([prefix, parts, lengths]) => {
      const text = parts.join("");
      const pieces = [];
      for (let at = 0; at < text.length; at += pieces.at(-1).length) {
        pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
      }
      assertEquals(count(pieces, prefix), countPlainly(text, prefix));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a prefix that could be mistaken for other text is refused", () => {
  for (const prefix of ["", "ready", "a>>b", "ready:\n", "\x1b]"]) {
    assertThrows(() => checkMarkerPrefix(prefix), UsageError, "marker prefix");
  }
  checkMarkerPrefix("ready → ");
});
