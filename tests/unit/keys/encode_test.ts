import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { isChord, keystrokeOf, META, parseKey } from "../../../src/keys/chord.ts";
import { encodeKey, encodePaste, encodeText } from "../../../src/keys/encode.ts";
import { encodeFixed } from "../../../src/keys/fixed_encoding.ts";
import { decodeKeyRecord } from "../../../src/keys/key_record.ts";
import { ALL_KEYS } from "./all_keys.ts";

const PLAIN = { kittyFlags: 0, modifyOtherKeys: 0 };

function assertKeys(modes, cases) {
  const sent = Object.keys(cases).map((
    key,
  ) => [key, encodeKey(parseKey(key), { ...PLAIN, ...modes })]);
  assertEquals(Object.fromEntries(sent), cases);
}

Deno.test("encodeKey() agrees with the fixed encoding while no mode is set", () => {
  for (const chord of ALL_KEYS.filter((key) => isChord(key) && encodeFixed(key) !== undefined)) {
    assertEquals(encodeKey(chord, PLAIN), encodeFixed(chord));
  }
});

Deno.test("encodeKey() sends what xterm does for the keys that the fixed encoding lacks", () => {
  assertKeys({}, {
    "q": "q",
    "G": "G",
    "Space": " ",
    "shift+1": "!",
    "ctrl+space": "\x00",
    "ctrl+\\": "\x1c",
    "ctrl+/": "\x1f",
    "ctrl+1": "1",
    "ctrl+backspace": "\b",
    "shift+enter": "\r",
    "alt+shift+a": "\x1bA",
    "meta+s": "\x1b[115;9u",
  });
});

Deno.test("encodeKey() follows application cursor mode for unmodified cursor keys", () => {
  assertKeys({ applicationCursorKeys: true }, {
    "up": "\x1bOA",
    "home": "\x1bOH",
    "ctrl+up": "\x1b[1;5A",
    "pgup": "\x1b[5~",
  });
});

Deno.test("encodeKey() follows each kitty flag", () => {
  assertKeys({ kittyFlags: 1, applicationCursorKeys: true }, {
    "esc": "\x1b[27u",
    "ctrl+c": "\x1b[99;5u",
    "ctrl+_": "\x1b[45;6u",
    "shift+enter": "\x1b[13;2u",
    "shift+tab": "\x1b[9;2u",
    "enter": "\r",
    "G": "G",
    "up": "\x1b[A",
    "f1": "\x1b[P",
    "ctrl+f3": "\x1b[13;5~",
  });
  assertKeys({ kittyFlags: 3 }, {
    "up": "\x1b[A\x1b[1;1:3A",
    "q": "q\x1b[113;1:3u",
    "enter": "\r",
  });
  assertKeys({ kittyFlags: 5 }, { "ctrl+shift+a": "\x1b[97:65;6u" });
  assertKeys({ kittyFlags: 8 }, { "enter": "\x1b[13u", "G": "\x1b[103;2u" });
  assertKeys({ kittyFlags: 24 }, { "q": "\x1b[113;;113u", "G": "\x1b[103;2;71u" });
});

Deno.test("encodeKey() follows both levels of modifyOtherKeys", () => {
  const both = {
    "shift+enter": "\x1b[27;2;13~",
    "ctrl+1": "\x1b[27;5;49~",
    "G": "G",
    "esc": "\x1b",
  };
  assertKeys({ modifyOtherKeys: 1 }, { ...both, "ctrl+c": "\x03", "alt+x": "\x1bx" });
  assertKeys({ modifyOtherKeys: 2 }, {
    ...both,
    "ctrl+c": "\x1b[27;5;99~",
    "ctrl+up": "\x1b[1;5A",
  });
});

Deno.test("encodeKey() gives a console host key records, unless the app asked for a protocol", () => {
  assertKeys({ win32Input: true }, {
    "ctrl+c": "\x1b[67;46;3;1;8;1_\x1b[67;46;3;0;8;1_",
    "ctrl+\\": "\x1b[220;43;28;1;8;1_\x1b[220;43;28;0;8;1_",
    "up": "\x1b[38;72;0;1;256;1_\x1b[38;72;0;0;256;1_",
    "?": "\x1b[191;53;63;1;16;1_\x1b[191;53;63;0;16;1_",
    "f12": "\x1b[123;88;0;1;0;1_\x1b[123;88;0;0;0;1_",
  });
  assertKeys({ win32Input: true, kittyFlags: 1 }, { "shift+enter": "\x1b[13;2u" });
});

Deno.test("every key without Meta becomes a press and a release that keep its modifiers", () => {
  for (const key of ALL_KEYS.filter((key) => !(keystrokeOf(key).modifiers & META))) {
    const [down, up] = encodeKey(key, { ...PLAIN, win32Input: true }).split(/(?<=_)/)
      .map(decodeKeyRecord);
    const { modifiers } = keystrokeOf(key);
    assert(down.down && down.virtualKey > 0 && (down.modifiers & modifiers) === modifiers);
    assertEquals(up, { ...down, down: false });
  }
});

Deno.test("encodeText() types each kind of line end as one CR", () => {
  assertEquals(encodeText("a\nb\r\nc\rd\n\n", PLAIN), "a\rb\rc\rd\r\r");
});

Deno.test("encodeText() never leaves a console host waiting after an ESC", () => {
  const modes = { ...PLAIN, win32Input: true };
  assertEquals(encodeText("\x1b[Ai\x1b", modes), `\x1b[Ai${encodeKey(["Escape"], modes)}`);
});

Deno.test("a last Alt chord that could open a sequence is sent as the key", () => {
  const modes = { win32Input: true, kittyFlags: 0, modifyOtherKeys: 0 };
  for (const key of "[]OP_^X") {
    const expected = encodeKey(["Escape"], modes) + encodeKey(["Alt", key], modes);
    assertEquals(encodeText(`a\x1b\x1b${key}`, modes), `a${expected}`);
  }
  assertEquals(encodeText("\x1bx", modes), "\x1bx");
});

Deno.test("encodePaste() adds markers only if the app asked for them", () => {
  assertEquals(encodePaste("a\r\nb", PLAIN), "a\rb");
  assertEquals(encodePaste("a\r\nb", { bracketedPaste: true }), "\x1b[200~a\rb\x1b[201~");
});

Deno.test("no text can end a bracketed paste early", async () => {
  const part = fc.constantFrom("\x1b[201~", "\x1b[20", "1~", "\x9b201~", "\x1b", "[0201~", "x");
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      const inside = encodePaste(parts.join(""), { bracketedPaste: true }).slice(6, -6);
      return !inside.includes("\x1b") && !inside.includes("\x9b");
    }),
    { seed: 1 },
  );
});
