import { assertEquals, assertNotMatch } from "@std/assert";
import * as fc from "fast-check";
import { chunking, chunks, MODES, output, RUNS } from "./generated_output.ts";
import { decode, encode, observe, screenWith } from "./support.ts";

const size = fc.record({
  columns: fc.integer({ min: 2, max: 20 }),
  rows: fc.integer({ min: 1, max: 6 }),
  scrollback: fc.constantFrom(0, 3, 100),
});

/** Each brings to light some state that no frame shows. */
const PROBES = [
  "\x1b[2bq#\u0301",
  MODES.map((mode) => `\x1b[${mode}$p`).join(""),
  '\x1bP$qm\x1b\\\x1bP$qr\x1b\\\x1bP$qs\x1b\\\x1bP$q q\x1b\\\x1bP$q"q\x1b\\\x1b]4;1;?;2;?\x07\x1b]10;?;?\x07',
  "\r\tq\tq\tq\x0eq#\x1bnq#\x1boq#\x0fq#",
  "\x1b8q#\x1b[?6$p\x1b[<u\x1b[23;0t",
  "\x1b[?2J",
  "\x1b[?1049lq#\x1b[?6$p\x1b[<u\x1b[23;0t",
  "\x1b[?1049h",
];

function assertSameFromNowOn(actual, expected) {
  for (const probe of ["", ...PROBES]) {
    actual.write(probe);
    expected.write(probe);
    // Compared as text first: a deep comparison of every frame would take most of the time.
    const [seen, wanted] = [actual, expected].map((s) => ({ ...observe(s), queries: s.queries }));
    if (JSON.stringify(seen) !== JSON.stringify(wanted)) assertEquals(seen, wanted);
  }
}

Deno.test("a restore at any byte, followed by the rest, equals never being interrupted", async () => {
  await fc.assert(
    fc.property(size, output, fc.nat(), chunking, (size, text, at, sizes) => {
      const bytes = encode(text);
      const cut = at % (bytes.length + 1);
      using model = screenWith("", size);
      for (const chunk of chunks(bytes.subarray(0, cut), sizes)) model.write(chunk);

      using terminal = screenWith(model.restore(), size);
      assertEquals(terminal.queries, []);
      for (const chunk of chunks(bytes.subarray(cut), sizes)) terminal.write(chunk);

      using uninterrupted = screenWith(bytes, size);
      uninterrupted.queries.splice(0, model.queries.length);
      assertSameFromNowOn(terminal, uninterrupted);
    }),
    RUNS,
  );
});

Deno.test("a restore after a resize gives the resized screen", async () => {
  await fc.assert(
    fc.property(size, output, size, output, (before, first, { columns, rows }, second) => {
      using model = screenWith(first, { ...before, scrollback: 0 });
      model.resize({ columns, rows });
      using terminal = screenWith(model.restore(), { columns, rows, scrollback: 0 });
      model.queries.length = 0;
      model.write(second);
      terminal.write(second);
      assertSameFromNowOn(terminal, model);
    }),
    RUNS,
  );
});

Deno.test("a restore at another size gives the history as a peek shows it", async () => {
  await fc.assert(
    fc.property(size, output, size, (before, text, { columns, rows }) => {
      using model = screenWith(text, { ...before, scrollback: 1000 });
      model.resize({ columns, rows });
      using terminal = screenWith(model.restore(), { columns, rows, scrollback: 1000 });
      assertEquals(terminal.text({ history: true }), model.text({ history: true }));
    }),
    RUNS,
  );
});

Deno.test("a restore never resets, clears, rings or writes to the clipboard", async () => {
  await fc.assert(
    fc.property(size, output, fc.boolean(), (size, text, content) => {
      using model = screenWith(text, size);
      // deno-lint-ignore no-control-regex
      assertNotMatch(decode(model.restore({ content })), /\x07|\x1bc|\x1b\[[23]J|\x1b\]52/);
    }),
    RUNS,
  );
});
