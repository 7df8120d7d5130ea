import { assert, assertEquals } from "@std/assert";
import { parseKey } from "../../src/keys/chord.ts";
import { encodeKey, PASTE_END, PASTE_START } from "../../src/keys/encode.ts";
import { countFrom, realWindowsTest, windowsTest } from "../support/dure.ts";
import { eventually } from "../support/processes.ts";
import { caughtUp, range, Stage } from "../support/puppet.ts";

const APP_MODES = "\x1b[?1003;1006h\x1b[?1004h\x1b[?2004h\x1b[>1u";
const MODIFIER_RECORD = /^(down|up) 1[678],/;

const asRecords = (key) =>
  encodeKey(parseKey(key), { win32Input: true, kittyFlags: 0, modifyOtherKeys: 0 });

/** What every terminal sends as VT. */
const SEQUENCES = {
  text: "aZé😀中",
  mouse: "\x1b[<0;3;4M\x1b[<0;3;4m",
  focus: "\x1b[O\x1b[I",
  "kitty Shift+Enter": "\x1b[13;2u",
  paste: `${PASTE_START}a\rB😀${PASTE_END}`,
};

// A key in brackets could open a sequence, so nothing may follow it until it has arrived.
const PLAIN_KEYS = {
  "Ctrl+C": "\x03",
  "Ctrl+Z": "\x1a",
  "Ctrl+Space": "\0",
  "Alt+x": "\x1bx",
  "Alt+Enter": "\x1b\r",
  "Ctrl+Alt+a": "\x1b\x01",
  Escape: ["\x1b"],
  "Alt+[": ["\x1b["],
  "Alt+Shift+P": ["\x1bP"],
  "Alt+_": ["\x1b_"],
  editing: "\x7f\b\t\x1b[Z\r\n",
  navigation: "\x1b[A\x1b[1;5D\x1bOP\x1b[3~",
  ...SEQUENCES,
};

const RECORD_KEYS = {
  ...Object.fromEntries(
    ["ctrl+c", "ctrl+z", "ctrl+space", "shift+enter", "alt+x", "ctrl+alt+a", "esc", "up", "f5"]
      .map((key) => [key, asRecords(key)]),
  ),
  emoji: [0xd83d, 0xde00].map((unit) => `\x1b[0;0;${unit};1;0;1_\x1b[0;0;${unit};0;0;1_`).join(""),
  ...SEQUENCES,
};

/** What the app reads for each key, first as text and then as input records. */
async function readKeys({ app, terminal }, keys, fullStop) {
  const read = {};
  for (const [style, reader] of [["vt", "readText"], ["mouse", "readRecords"]]) {
    await app.call("setInput", style);
    await caughtUp({ app, terminal }, style === "vt" ? APP_MODES : "");
    // A host may report the focus when it is asked to follow it.
    terminal.write(fullStop);
    await app.call(reader, ".");
    for (const [name, key] of Object.entries(keys)) {
      const isOpen = Array.isArray(key);
      terminal.write(isOpen ? key[0] : key + fullStop);
      const result = await app.call(reader, isOpen ? key[0].at(-1) : ".");
      read[`${name} (${style})`] = style === "vt"
        ? result
        : result.filter((record) => !MODIFIER_RECORD.test(record));
    }
  }
  return read;
}

async function assertSameKeys(keys, fullStop) {
  await using stage = new Stage();
  // Hosts differ in the records that they make of a key, so the bare app runs on the session's.
  const onSameHost = stage.bare({ launch: { consoleHost: undefined } });
  const [bare, relayed] = await Promise.all(
    [onSameHost, stage.attached()].map((pair) => readKeys(pair, keys, fullStop)),
  );
  assertEquals(relayed, bare);
  for (const name of ["text", "mouse", "kitty Shift+Enter", "paste"]) {
    assertEquals(relayed[`${name} (vt)`], SEQUENCES[name]);
  }
  return relayed;
}

windowsTest("keys from a terminal that sends plain VT arrive as they do without dure", async () => {
  const read = await assertSameKeys(PLAIN_KEYS, ".");
  assertEquals(read["Ctrl+Space (vt)"], "\0");
});

windowsTest("keys from a terminal that sends records arrive as they do without dure", async () => {
  const read = await assertSameKeys(RECORD_KEYS, asRecords("."));
  assert(read["shift+enter (mouse)"].includes("down 13,28,13,16,1"));
});

windowsTest("a key that comes as the client turns to read waits for no other key", async () => {
  await using stage = new Stage();
  // The rig then makes this race of old hosts likely, where on Windows it is rare.
  Deno.env.set("WINRIG_READ_RACE", "1");
  const { app, terminal } = stage.attached();
  Deno.env.delete("WINRIG_READ_RACE");
  await app.call("setInput", "vt");
  await caughtUp({ app, terminal });

  for (const number of range(1, 20)) {
    terminal.write(`${number}.`);
    assertEquals(await app.call("readText", "."), String(number));
  }
});

async function assertInterrupts(key, signal) {
  await using stage = new Stage();
  const { app, terminal } = stage.attached();
  await app.call("setInput", "cooked");
  const raised = app.start("awaitSignal", signal);
  await caughtUp({ app, terminal });

  terminal.write(key);
  await terminal.inTime(signal, raised);

  app.start("exit", 7);
  assertEquals(await terminal.exit(), 7);
}

windowsTest("Ctrl+C interrupts a cooked app, and the client stays", async () => {
  await Promise.all(["\x03", asRecords("ctrl+c")].map((key) => assertInterrupts(key, "SIGINT")));
});

realWindowsTest(
  "Ctrl+Break interrupts the app, and the client stays",
  "a Ctrl+Break signal",
  () => assertInterrupts("\x1b[3;70;0;1;264;1_\x1b[3;70;0;0;264;1_", "SIGBREAK"),
);

windowsTest("sent keys follow the cursor key mode, and a typed Escape still works", async () => {
  await using stage = new Stage();
  const { app, terminal } = stage.attached();
  await app.call("setInput", "vt");
  await caughtUp({ app, terminal });
  const session = await stage.open(1);

  for (const [mode, expected] of [["\x1b[?1h", "\x1bOA"], ["\x1b[?1l", "\x1b[A"]]) {
    await caughtUp({ app, terminal }, mode);
    await session.send("", { keys: ["up", "."] });
    assertEquals(await app.call("readText", "."), expected);
  }
  terminal.write("\x1b");
  assertEquals(await app.call("readText", "\x1b"), "");
});

windowsTest("sent text and Enter submit in an app that takes a burst for a paste", async () => {
  await using stage = new Stage();
  const { app, session } = await stage.detached();
  await app.call("setInput", "vt");

  for (const text of ["short", "long ".repeat(800)]) {
    const [{ line, pause }] = await Promise.all([
      app.call("readTimedLine"),
      session.send(text, { keys: ["Enter"] }),
    ]);
    assertEquals(line, text);
    assert(pause > 120, `Enter came ${pause} ms after the text`);
  }
});

windowsTest("each encoding of the detach key detaches, and none reaches the app", async () => {
  await using stage = new Stage();
  const { app } = await stage.detached();
  await app.call("setInput", "vt");
  await app.call("print", "\x1b[?2004hready");
  const paste = `${PASTE_START}\x1c${PASTE_END}`;

  for (const key of ["\x1c", "\x1b[92;5u", "\x1b[27;5;92~", "\x1b[220;43;28;1;8;1_"]) {
    const terminal = stage.dureOnTerminal(["resume", "--detach-key", "ctrl+\\"]);
    await terminal.waitFor("ready");
    terminal.write(`${paste}.${key}`);

    assertEquals(await terminal.exit(), 0);
    assertEquals(await app.call("readText", "."), paste);
  }
});

const PASTE = range(1, countFrom("DURE_PASTE_KIB", 1024) * 16)
  .map((number) => `Line ${number} é😀 `.padEnd(60, "x") + "\r").join("");

windowsTest("a large paste reaches an echoing app whole, and keys are records again", async () => {
  await using stage = new Stage();
  const { app, terminal } = stage.attached();
  await app.call("setInput", "vt");
  await caughtUp({ app, terminal }, "\x1b[?2004h");

  terminal.write(`${PASTE_START}${PASTE}.`);
  const read = await app.call("readText", ".", true);
  assert(read === PASTE_START + PASTE, `${read.length} characters arrived, and they differ`);
  // On its own, since an old host drops the start of a sequence that spans two of its reads.
  terminal.write(`${PASTE_END}.`);
  assertEquals(await app.call("readText", "."), PASTE_END);

  await app.call("setInput", "records");
  await eventually("key records", async () => {
    terminal.write(`${asRecords("shift+enter")}.`);
    return (await app.call("readRecords", ".")).includes("down 13,28,13,16,1");
  });
});

windowsTest("a large paste that the app never reads holds up no command", async () => {
  await using stage = new Stage();
  const { app, terminal } = stage.attached();
  await app.call("setInput", "vt");
  await caughtUp({ app, terminal }, "ready");
  await terminal.inTime("the paste", terminal.write(PASTE));

  assertEquals(JSON.parse(await stage.output(["list", "--json"]))[0].state, "attached");
  const second = stage.dureOnTerminal(["resume", "1"]);
  await second.waitFor("ready");
  assertEquals(await terminal.exit(), 1);
  await stage.output(["kill", "1"]);
  await second.exit();
  assertEquals(await stage.records(), []);
});
