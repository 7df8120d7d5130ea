import { assert, assertEquals, assertFalse, assertThrows } from "@std/assert";
import { createHash } from "node:crypto";
import { formatKey, isChord, isKey, KEY_NAMES, parseKey } from "../../../src/keys/chord.ts";
import { encodeFixed } from "../../../src/keys/fixed_encoding.ts";
import { UsageError } from "../../../src/support/errors.ts";
import { ALL_KEYS } from "./all_keys.ts";

function digest(lines) {
  return createHash("sha256").update(lines.map((line) => `${line}\n`).join("")).digest("hex");
}

Deno.test("KEY_NAMES has the registry's published digest", () => {
  assertEquals(
    digest(KEY_NAMES),
    "51955be77ab11b23240c642edd0e4f08dbd56389b82f99bbe2ee87871ce9d0a0",
  );
});

Deno.test("encodeFixed() has the encoding's published digest over all 1,382 chords", () => {
  const hex = (text) => [...text].map((c) => c.charCodeAt(0).toString(16).padStart(2, "0"));
  const lines = ALL_KEYS.filter(isChord).map((chord) => {
    const bytes = encodeFixed(chord);
    return `${formatKey(chord)} => ${bytes === undefined ? "unencodable" : hex(bytes).join(" ")}`;
  });

  assertEquals(lines.length, 1382);
  assertEquals(digest(lines), "72a17da549238053c88a925cf6bf2bbe93ed2b8564c7a09188075987fcdcda95");
});

Deno.test("isKey() and isChord() refuse every other spelling", () => {
  const wrong = [
    [],
    ["Control"],
    ["enter"],
    ["Control", "C"],
    ["Alt", "Control", "c"],
    ["Control", "Control", "c"],
    ["Enter", "Enter"],
    [null, "Enter"],
    ["constructor"],
    "Enter",
    null,
  ];
  for (const value of wrong) assertFalse(isKey(value) || isChord(value), JSON.stringify(value));
});

Deno.test("a printable without Control, Alt or Meta is a key but no chord", () => {
  for (const key of [["q"], ["Shift", "g"], ["Space"]]) assert(isKey(key) && !isChord(key));
});

Deno.test("parseKey() reads back what formatKey() writes, in any letter case", () => {
  for (const key of ALL_KEYS) {
    assertEquals(parseKey(formatKey(key)), key);
    if (key.length > 1) assertEquals(parseKey(formatKey(key).toUpperCase()), key);
  }
});

Deno.test("parseKey() takes aliases, either separator and modifiers in any order", () => {
  const cases = {
    "ctrl+c": "Control+c",
    "Ctrl-C": "Control+c",
    "ctrl + c": "Control+c",
    "shift+ctrl+up": "Control+Shift+ArrowUp",
    "esc": "Escape",
    "PgDn": "PageDown",
    "return\r\n": "Enter",
    "ctrl++": "Control++",
    "ctrl--": "Control+-",
    "ctrl+plus": "Control++",
    "+": "+",
    "q": "q",
    "G": "Shift+g",
    "C-c": "Control+c",
    "C-M-S": "Control+Alt+s",
    "S-Tab": "Shift+Tab",
    " ": "Space",
  };
  for (const [text, key] of Object.entries(cases)) assertEquals(formatKey(parseKey(text)), key);
});

Deno.test("parseKey() says what to write instead", () => {
  const cases = {
    "entr": "Did you mean Enter?",
    "crtl+c": "Did you mean Control?",
    "^C": "Did you mean Control+c?",
    "ctrl": "Add the key to press",
    "a+b": "can be held down, not a",
    "F13": "F1 to F12",
    "hello world": "Name one key",
    "constructor": "is not a key",
    "": "Name one key",
  };
  for (const [text, hint] of Object.entries(cases)) {
    assertThrows(() => parseKey(text), UsageError, hint);
  }
});
