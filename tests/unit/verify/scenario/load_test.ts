import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { UsageError } from "../../../../src/support/errors.ts";
import { loadScenario } from "../../../../src/verify/scenario/load.ts";
import { MemoryFiles } from "../../../support/memory_files.ts";
import { scenario } from "./harness.ts";

async function load(content) {
  const files = new MemoryFiles({ "t/a.jsonc": content, "t/data/file": "" });
  return (await loadScenario(files, { path: "t/a.jsonc", name: "a" }, "linux"))[0];
}

async function assertInvalid(content, expected) {
  const { message } = await assertRejects(() => load(content), UsageError, "t/a.jsonc");
  assertStringIncludes(message, expected);
}

Deno.test("a scenario needs only a command and steps", async () => {
  const { mode, deadlineMs, config, root, directory } = await load(
    '{ "command": ["app"], "steps": [{ "exit": 0 }] }',
  );

  assertEquals([mode, deadlineMs, root, directory], ["unmodified", 10_000, "t", "t"]);
  assertEquals(config.terminal, { columns: 80, rows: 24, capabilities: [] });
});

Deno.test("constraints reach the config, and folders count from the scenario's", async () => {
  const constraints = { seed: 7, clock: 5, locale: "de-CH", root: "data" };

  const { config, root, directory } = await load(scenario([{ exit: 0 }], { constraints }));

  assertEquals([config.seed, config.clock.initial_ms, config.locale], ["7", 5, "de-CH"]);
  assertEquals([root, directory], [join("t", "data"), "t"]);
});

Deno.test("a scenario reads the same with a BOM, CRLF and comments", async () => {
  const clean = scenario([{ key: "ctrl+S", untilIdle: 0.2 }, { exit: -1073741819 }]);

  const loaded = await load(`\uFEFF// note\r\n${clean.replaceAll(",", ",\r\n")}\r\n`);

  assertEquals(loaded, await load(clean));
  assertEquals(loaded.steps[0].input, { key: ["Control", "s"] });
  assertEquals(loaded.steps[0].until, { idleMs: 200 });
  assertEquals(loaded.steps[1].code, 0xc0000005);
});

Deno.test("an invalid step is named by its number and key, with the fix", async () => {
  for (
    const [step, expected] of [
      [{ expct: "a" }, 'step 2: "expct" is not a known key\nDid you mean "expect"?'],
      [{ key: "Entr" }, 'step 2: "key" is wrong: "Entr" is not a key\nDid you mean Enter?'],
      [{ text: 5 }, 'step 2: "text" must be text in double quotes, not 5'],
      [{ text: "\ud800" }, 'step 2: "text" must not hold half'],
      [{ expect: " " }, 'step 2: "expect" must not be blank'],
      [{ resize: "0x5" }, 'step 2: "resize" is wrong'],
      [{ expectRegex: "(a)\\1" }, 'step 2: "expectRegex" is wrong: Cannot use'],
      [{ text: "a", untilRegex: "(" }, 'step 2: "untilRegex" is wrong'],
      [{ text: "a", untilIdle: 200 }, 'step 2: "untilIdle" is 200 seconds'],
      [{ cursor: { row: -1 } }, 'step 2: "cursor.row" must be at least 0'],
      [{ cursor: {} }, 'step 2: "cursor" needs'],
      [{ snapshot: "../up" }, 'step 2: "snapshot" needs a name'],
      [{ snapshot: "FIRST" }, 'step 2: "snapshot" repeats'],
      [{}, "step 2 does nothing"],
      ["Enter", "step 2 must be an object"],
      [{ text: "a", expect: "b" }, 'step 2 has "text" and "expect"\nMake each a step'],
      [{ text: "a", until: "b", untilGone: "c" }, 'step 2 has "until" and "untilGone"'],
      [{ until: "a" }, 'step 2 has "until" but no input'],
      [{ expect: "a", styles: true }, 'step 2 has "styles" but no "snapshot"'],
    ]
  ) await assertInvalid(scenario([{ snapshot: "first" }, step]), expected);
  await assertInvalid(scenario([{ exit: 0 }, { text: "a" }]), 'step 2 comes after "exit"');
  await assertInvalid(scenario([{ key: "Control+Enter" }], { ready: "marker" }), "no fixed bytes");
});

Deno.test("an invalid setting is named by its key, with the fix", async () => {
  for (
    const [settings, expected] of [
      [{ command: "app --demo" }, '"command" must be a list of the program and its arguments'],
      [{ command: [] }, '"command" must'],
      [{ steps: [] }, '"steps" must not be empty'],
      [{ ready: "markers" }, '"ready" must be "marker", or one wait'],
      [{ ready: {} }, '"ready" must be "marker", or one wait'],
      [{ deadlineMs: 0 }, '"deadlineMs" must be at least 1'],
      [{ cwd: "nowhere" }, '"cwd" is not a folder'],
      [{ env: { A: 1 } }, '"env.A" must be text'],
      [{ env: { "A=B": "" } }, '"env.A=B" is not a name'],
      [{ env: { tz: "CET" } }, '"env.tz" is set by dure'],
      [{ constraints: { seed: "07" } }, '"constraints.seed" is wrong'],
      [{ constraints: { locale: "en_US" } }, '"constraints.locale" must be'],
    ]
  ) await assertInvalid(scenario([{ exit: 0 }], settings), expected);
});

Deno.test("a file that is too large, or not UTF-8, is refused", async () => {
  await assertInvalid(new Uint8Array(8 * 1024 * 1024 + 1), "over the limit of 8 MiB");
  await assertInvalid(new Uint8Array([0x22, 0xe9, 0x22]), "Save it as UTF-8");
});
