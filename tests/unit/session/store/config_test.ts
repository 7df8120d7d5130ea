import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { parseConfig } from "../../../../src/session/store/config.ts";
import { DEFAULT_SETTINGS } from "../../../../src/session/store/settings.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { World } from "../../../support/memory_sessions.ts";

const parse = (text) => ({ ...DEFAULT_SETTINGS, ...parseConfig(text, "config.jsonc") });

Deno.test("a config reads the same however an editor saved it", () => {
  const expected = { detachKey: ["Control", "b"], scrollback: 5, lingerHours: 168 };
  for (
    const text of [
      '{"detachKey":"Control+b","scrollback":5}',
      '\uFEFF{\r\n\t"detachKey": "CTRL+B", // mine\r\n\t"scrollback": 5,\r\n}\r\n',
      '/* top */ {"scrollback": 5.0, "detachKey": "ctrl+b"} // no line end',
    ]
  ) assertEquals(parse(text), expected);
});

Deno.test("a config with nothing in it gives the defaults", () => {
  for (
    const text of [
      "",
      "\uFEFF\r\n",
      '// {"scrollback": 1}\r\n/* x\n */',
      '{"detachKey":null}',
      '{"detachKey":"None"}',
    ]
  ) {
    assertEquals({ detachKey: undefined, ...parse(text) }, {
      detachKey: undefined,
      ...DEFAULT_SETTINGS,
    });
  }
});

Deno.test("a setting's value may be in any letter case", () => {
  const { consoleHost, switchKey } = parse('{"consoleHost": "System", "switchKey": "f12"}');
  assertEquals([consoleHost, switchKey], ["system", ["F12"]]);
});

Deno.test("a wrong config names the file, the line, the key and the fix", () => {
  for (
    const [text, words] of [
      ['{\n"scrolback": 1}', 'config.jsonc:2: "scrolback" is not a known key\nDid you mean'],
      ['{"scrollback": "9"}', '"scrollback" must be a number'],
      ['{"lingerHours": -1}', "must be at least 0"],
      ['{"detachKey": "ctrl+nope"}', '"detachKey" is wrong'],
      ['{"switchKey": "a"}', '"switchKey" is wrong'],
      ['{"detachKey": "ctrl+]",\n"switchKey": "C-]"}', ':2: "switchKey" is the same key as'],
      ["{\0}\0", "Save it as UTF-8"],
      ["/* ".repeat(300_000), "config.jsonc"],
    ]
  ) assertThrows(() => parse(text), UsageError, words);
});

Deno.test("a start takes its settings from the config, unless it is given them", async () => {
  const world = new World();
  world.setFile("config.jsonc", '{"scrollback": 1}');
  for (const [scrollback, expected] of [[undefined, "b\nc"], [2, "a\nb\nc"]]) {
    // Awaited for real, since reading a config loads a module.
    const handle = world.open(await world.launch({ scrollback, size: { columns: 9, rows: 1 } }));
    await world.print(world.apps.at(-1), "a\r\nb\r\nc");
    assertEquals(await handle.peek({ scrollback: true }), expected);
  }
});

Deno.test("a broken config stops a start, but not a list, a resume or a kill", async () => {
  const world = new World();
  const { handle } = await world.start();
  world.setFile("config.jsonc", "{");
  await assertRejects(() => world.launch(), UsageError, "config.jsonc");
  await world.resume();
  assertEquals(await world.states(), ["attached"]);
  await world.finish(handle.kill());
  assertEquals(world.supervisors.map(({ alive }) => alive), [false, false]);
});
