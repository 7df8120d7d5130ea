import { assertEquals } from "@std/assert";
import { chordOf, formatKey, isChord, KEY_NAMES } from "../../../src/keys/chord.ts";
import { encodeKey } from "../../../src/keys/encode.ts";
import { InputDecoder } from "../../../src/verify/record/input_decoder.ts";

const PLAIN = { kittyFlags: 0, modifyOtherKeys: 0 };
const decode = (text) => [...new InputDecoder().push(text)];
const names = (text) => decode(text).map((each) => each.key ? formatKey(each.key) : each.text);

Deno.test("every chord, in every encoding, is read as one input that is sent the same way", () => {
  const chords = KEY_NAMES.flatMap((key) => [0, 1, 2, 3, 4, 5].map((held) => chordOf(key, held)));
  const encodings = [
    {},
    { applicationCursorKeys: true },
    { win32Input: true },
    { modifyOtherKeys: 2 },
    { kittyFlags: 1 },
    { kittyFlags: 31 },
  ];
  for (const modes of encodings.map((each) => ({ ...PLAIN, ...each }))) {
    for (const chord of chords.filter(isChord)) {
      const sent = encodeKey(chord, modes);
      // These are Escape and another key too, or the start of a longer sequence.
      if (sent.startsWith("\x1b\x1b") || sent === "\x1b[" || /^.[\]OPX^_]$/.test(sent)) continue;
      const again = decode(sent).map(({ key, text }) => key ? encodeKey(key, modes) : text);
      assertEquals(again, [sent], `${chord} under ${JSON.stringify(modes)}`);
    }
  }
});

Deno.test("a key has the same name in plain VT, the kitty protocol and key records", () => {
  for (const modes of [{}, { kittyFlags: 31 }, { win32Input: true }]) {
    const keys = [["Control", "c"], ["Alt", "x"], ["Shift", "Tab"], ["F5"], ["Enter"], ["Home"]];
    const sent = [...keys, ["Shift", "a"], ["!"]].map((key) =>
      encodeKey(key, { ...PLAIN, ...modes })
    );

    assertEquals(names(sent.join("")), [...keys.map(formatKey), "A", "!"]);
  }
});

Deno.test("key records give AltGr, emoji and repeats as text, and modifiers and dead keys as nothing", () => {
  const records = ["16;42;0;1;16;1", "81;16;64;1;9;1", "221;13;0;1;0;1", "65;30;97;1;0;2"];
  records.push("231;0;55357;1;0;1", "231;0;56832;1;0;1", "18;56;233;0;0;1");

  assertEquals(names(records.map((each) => `\x1b[${each}_`).join("")), ["@", "a", "a", "😀", "é"]);
});

Deno.test("a key with no name keeps its sequence, and a paste stays whole", () => {
  assertEquals(names("\x1b[25~\x1b[57441;2u\x1b[57400u"), ["\x1b[25~", "1"]);
  assertEquals(decode("\x1b[200~a\r\x1b[66;48;98;1;0;1_\x1b[66;48;98;0;0;1_\x1b[201~"), [
    { paste: "a\nb" },
  ]);
});
