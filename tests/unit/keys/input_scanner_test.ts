import { assert, assertEquals, assertFalse, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { formatKey } from "../../../src/keys/chord.ts";
import { parseDetachKey } from "../../../src/keys/detach_key.ts";
import { encodeKey } from "../../../src/keys/encode.ts";
import { InputScanner, MAX_HELD_LENGTH } from "../../../src/keys/input_scanner.ts";
import { UsageError } from "../../../src/support/errors.ts";
import { ALL_KEYS } from "./all_keys.ts";

const input = (text) => ({ kind: "input", text });
const wrapped = (text) => text.split("").map((c) => `\x1b[0;0;${c.charCodeAt(0)};1;0;1_`).join("");

/** The pieces of all the chunks and a flush, with input merged across chunks too. */
function scan(chunks, key = "ctrl+\\") {
  const scanner = new InputScanner({ detachKey: parseDetachKey(key) });
  const pieces = [];
  for (const piece of [...chunks.flatMap((chunk) => scanner.push(chunk)), ...scanner.flush()]) {
    if (piece.kind === "input" && pieces.at(-1)?.kind === "input") {
      pieces.push(input(pieces.pop().text + piece.text));
    } else pieces.push(piece);
  }
  return pieces;
}

function assertScans(text, pieces, key = undefined) {
  assertEquals(scan([text], key), pieces);
  assertEquals(scan(text.split(""), key), pieces);
}

Deno.test("keys, focus reports and replies come apart, and adjacent input is merged", () => {
  const keys = "ls\x1b[A\x1bOP\x1bx\x1b[<0;3;4M\x1b[M !!é😀";
  assertEquals(new InputScanner().push(`${keys}\x1b[I\x1b[?61c\x1b]11;rgb:0/0/0\x1b\\\x1c`), [
    input(keys),
    { kind: "report", text: "\x1b[I" },
    { kind: "reply", text: "\x1b[?61c" },
    { kind: "reply", text: "\x1b]11;rgb:0/0/0\x1b\\" },
    input("\x1c"),
  ]);
});

Deno.test("an unfinished sequence is held until it is whole or flushed", () => {
  const scanner = new InputScanner();
  assertEquals(scanner.push("a\x1b[1;"), [input("a")]);
  assert(scanner.holding);
  assertEquals(scanner.push("5A\ud83d"), [input("\x1b[1;5A")]);
  assertEquals(scanner.push("\ude00\x1b"), [input("😀")]);
  assertEquals(scanner.flush(), [input("\x1b")]);
  assertFalse(scanner.holding);
});

Deno.test("the detach key is found in every encoding, whole or split", () => {
  const presses = [
    "\x1c",
    "\x1b[92;5u",
    "\x1b[92;197:1u", // With Caps Lock and Num Lock.
    "\x1b[1105::92;5u", // A Cyrillic layout.
    "\x1b[27;5;92~",
    "\x1b[220;43;28;1;8;1_",
    "\x1b[220;43;28;1;36;1_", // The right Control key, with Num Lock.
    "\x1b[191;43;28;1;8;1_", // A German layout.
  ];
  for (const text of presses) {
    assertScans(`a${text}b`, [input("a"), { kind: "detach", text }, input("b")]);
  }
});

Deno.test("the detach key's release is swallowed, even after Control's", () => {
  for (
    const [text, up] of [["\x1b[92;5u", "\x1b[92;1:3u"], [
      "\x1b[220;43;28;1;8;1_",
      "\x1b[220;43;92;0;0;1_",
    ]]
  ) {
    assertScans(text + up + up, [{ kind: "detach", text }, input(up)]);
  }
});

Deno.test("keys that only resemble the detach key reach the app", () => {
  const others =
    "\\\x1b\x1c\x1b[92u\x1b[92;6u\x1b[92;7u\x1b[92;5:3u\x1b[92;5~\x1b[220;43;92;1;0;1_";
  assertScans(others, [input(others)]);
  const altGr = "\x1b[81;16;64;1;9;1_";
  assertScans(altGr, [input(altGr)], "ctrl+alt+q");
});

Deno.test("each allowed detach key is found under each protocol, and its neighbours are not", () => {
  const protocols = [{}, { kittyFlags: 1 }, { kittyFlags: 31 }, { modifyOtherKeys: 2 }, {
    win32Input: true,
  }]
    .map((modes) => ({ kittyFlags: 0, modifyOtherKeys: 0, ...modes }));
  let allowed = 0;
  for (const key of ALL_KEYS) {
    let detachKey;
    try {
      detachKey = parseDetachKey(formatKey(key));
    } catch {
      continue;
    }
    allowed++;
    for (const modes of protocols) {
      const kinds = (chord) =>
        new InputScanner({ detachKey }).push(encodeKey(chord, modes)).map(({ kind }) => kind);
      assertEquals(kinds(key), ["detach"], `${formatKey(key)} ${JSON.stringify(modes)}`);
      assertEquals(kinds([...key.slice(0, -1), key.at(-1) === "z" ? "y" : "z"]), ["input"]);
    }
  }
  assert(allowed > 100);
});

Deno.test("nothing inside a paste detaches or counts as a reply", () => {
  const paste = "\x1b[200~\x1c\x1b[92;5u\x1b[220;43;28;1;8;1_\x1b[0n\x1b[I\x1b[201\x1b[201~";
  assertScans(`${paste}\x1c`, [input(paste), { kind: "detach", text: "\x1c" }]);
});

Deno.test("a pause inside a paste's end marker does not disable the detach key", () => {
  const scanner = new InputScanner({ detachKey: ["Control", "\\"] });
  const pieces = [..."a\x1b\x1b[201~"].reduce(
    (all, character) => [...all, ...scanner.push(character), ...scanner.flush()],
    scanner.push("\x1b[200~"),
  );
  assertEquals(pieces.map(({ text }) => text).join(""), "\x1b[200~a\x1b\x1b[201~");
  assertEquals(scanner.push("\x1c"), [{ kind: "detach", text: "\x1c" }]);
});

Deno.test("a string that Alt+] seems to open does not swallow the detach key", () => {
  assertScans("\x1b]ab\x1c", [input("\x1b]ab"), { kind: "detach", text: "\x1c" }]);
});

Deno.test("sequences that a host wrapped in key records are unwrapped", () => {
  const key = "\x1b[220;43;28;1;8;1_";
  assertScans(wrapped("\x1b[<0;3;4M\x1b[5;1R\x1b[200~") + key + wrapped("\x1b[201~") + key, [
    input("\x1b[<0;3;4M"),
    { kind: "reply", text: "\x1b[5;1R" },
    input(`\x1b[200~${key}\x1b[201~`),
    { kind: "detach", text: key },
  ]);
});

Deno.test("a 1 MiB paste is one piece, and an endless sequence is not held", () => {
  const paste = `\x1b[200~${"line \x1b[1m\r".repeat(105_000)}\x1b[201~`;
  assertEquals(new InputScanner().push(paste), [input(paste)]);

  for (const opening of ["\x1b]", "\x1b[", "\x1b[0;"]) {
    const scanner = new InputScanner();
    const text = opening + "1".repeat(MAX_HELD_LENGTH);
    assertEquals(scanner.push(text), [input(text)]);
    assertFalse(scanner.holding);
  }
});

const FRAGMENTS = [
  ..."\x1b\x1b\x1b[[]OPM;;_~uI\\\x07\x1c\ra😀",
  ...["1", "92", "5", "200", "201", "\x1b[", "\x1b[200~", "\x1b[201~", "\x1b[?1c", "\x1b]11;"],
];

Deno.test("any text comes out unchanged", async () => {
  const fragments = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" });
  await fc.assert(
    fc.property(fragments, (parts) => {
      // A record with no virtual key is the one thing that is rewritten.
      fc.pre(!/\[;[\d;]*_/.test(parts.join("")));
      assertEquals(scan(parts).map(({ text }) => text).join(""), parts.join(""));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("the pieces do not depend on the chunking", async () => {
  const fragment = fc.constantFrom(...FRAGMENTS);
  const fragments = fc.array(fc.oneof(fragment, fragment.map(wrapped)), {
    maxLength: 30,
    size: "max",
  });
  await fc.assert(
    fc.property(fragments, fc.integer({ min: 1, max: 9 }), (parts, length) => {
      const text = parts.join("");
      assertEquals(scan(text.match(new RegExp(`.{1,${length}}`, "gs")) ?? []), scan([text]));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("parseDetachKey() refuses keys that apps need or terminals confuse", () => {
  const cases = {
    "q": "needed for typing",
    "esc": "needed for typing",
    "shift+up": "needed for typing",
    "ctrl+c": "interrupted",
    "ctrl+m": "the same for another key",
    "ctrl+[": "the same for another key",
    "ctrl+1": "the same for another key",
    "ctrl+enter": "the same for another key",
    "ctrl+shift+a": "the same for another key",
    "alt+[": "longer sequence",
    "ctrl+f3": "cursor position",
    "meta+d": "Meta",
  };
  for (const [key, why] of Object.entries(cases)) {
    assertThrows(() => parseDetachKey(key), UsageError, why);
  }
});
