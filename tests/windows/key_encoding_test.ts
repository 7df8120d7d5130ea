import { assert, assertEquals } from "@std/assert";
import { encodePaste } from "../../src/keys/encode.ts";
import { windowsTest } from "../support/dure.ts";
import { inputFixture } from "../support/puppet.ts";
import { TestTerminal } from "../support/terminal.ts";

/** Asserts what the fixture reads for each key, or for the text of each `type …` or `paste …`. */
async function assertReads(args, expected) {
  await using app = new TestTerminal({ command: inputFixture("key_log.ts", ...args) });
  await app.waitFor("ready");
  const steps = Object.keys(expected);
  for (const step of steps) {
    const [, verb, text] = /^(?:(type|paste) )?(.*)$/s.exec(step);
    if (verb === "paste") await app.write(encodePaste(text, app.screen.modes));
    else await (verb ? app.send(text) : app.send("", text));
    await app.send("", ".");
  }
  await app.waitFor(() => app.screen.text().match(/^read .*;$/gm)?.length === steps.length);

  const read = app.screen.text().match(/(?<=^read ).*(?=;)/gm).map((json) => JSON.parse(json));
  assertEquals(Object.fromEntries(steps.map((step, i) => [step, read[i]])), expected);
}

windowsTest(
  "an app that reads key records gets each key with its modifiers",
  () =>
    assertReads(["records"], {
      "shift+enter": "13,13,16",
      "ctrl+space": "32,32,8",
      "ctrl+left": "37,0,264",
      "alt+x": "88,120,2",
      "esc": "27,27,0",
      "G": "71,71,16",
      "f5": "116,0,0",
    }),
);

windowsTest(
  "an app that reads VT gets what a terminal sends, a lone Escape included",
  () =>
    assertReads(["vt"], {
      "up": "\x1b[A",
      "esc": "\x1b",
      "type \x1b": "\x1b",
      "type Aé\n": "Aé\r",
      "ctrl+c": "\x03",
      "ctrl+space": "\x00",
      "ctrl+alt+a": "\x1b\x01",
      "shift+tab": "\x1b[Z",
      "backspace": "\x7f",
      "paste a\nb": "a\rb",
    }),
);

windowsTest("keys and pastes follow the modes that the app sets", async () => {
  await assertReads(["vt", "\\e[?1h\\e[?2004h\\e[>4;2m"], {
    "up": "\x1bOA",
    "shift+enter": "\x1b[27;2;13~",
    "paste a\nb": "\x1b[200~a\rb\x1b[201~",
  });
  await assertReads(["vt", "\\e[>1u"], { "shift+enter": "\x1b[13;2u", "esc": "\x1b[27u" });
});

windowsTest("the scanner undoes what a host does to input in win32-input-mode", async () => {
  await using app = new TestTerminal({ command: inputFixture("piece_log.ts") }, {
    size: { columns: 400, rows: 5 },
    scrollback: 10,
  });
  await app.waitFor("ready");

  await app.send("\x1b[<0;3;4M\x1b[0n\x1b[200~", "ctrl+\\");
  await app.send("\x1b[201~", "ctrl+\\");
  await app.waitFor("detached");

  const { input, reply } = JSON.parse(app.screen.text().match(/\{.*\}/)[0]);
  assertEquals(reply, "\x1b[0n");
  assert(
    input.startsWith("\x1b[<0;3;4M\x1b[200~") && input.endsWith("\x1b[201~"),
    JSON.stringify(input),
  );
});
