import { assert, assertEquals } from "@std/assert";
import { COMMANDS } from "../../../cli/commands.ts";
import { completionsAfter } from "../../../cli/complete.ts";
import { commandHelp, overview } from "../../../cli/help.ts";
import { Invocation } from "../../../cli/invocation.ts";
import { Output } from "../../../cli/output.ts";

const file = new Output({ isTerminal: () => false });

Deno.test("every example in help is a command line that dure accepts", () => {
  for (const command of COMMANDS) {
    assert(command.examples.length > 0, command.name);
    for (const [, line] of command.examples) {
      const [, own] = new RegExp(`dure ${command.name}([^|>)]*)`).exec(line);
      const args = (own.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
      assertEquals(new Invocation(command, args).has("help"), false);
    }
  }
});

Deno.test("help fits 100 columns, and has no colour in a file", () => {
  const pages = [overview(file), ...COMMANDS.map((command) => commandHelp(file, command))];
  const lines = pages.flatMap((page) => page.split("\n"));

  assertEquals(lines.filter((line) => line.length > 100 || line.includes("\x1b")), []);
});

Deno.test("completion offers what may come next", async () => {
  const after = (line, wantsFlag = false) =>
    completionsAfter(
      line.match(/\S+/g) ?? [],
      wantsFlag,
      () => Promise.resolve({ live: ["build", "2"], interrupted: ["old"] }),
    );

  assertEquals(await after(""), COMMANDS.map(({ name }) => name));
  assertEquals(await after("--verbose resume"), ["build", "2"]);
  assertEquals(await after("wait --timeout 5"), ["build", "2"]);
  assertEquals(await after("peek -t"), ["build", "2"]);
  assertEquals(await after("kill build"), ["2", "old"]);
  assertEquals(await after("kill --all"), []);
  assertEquals(await after("restart -y"), ["old"]);
  assertEquals(await after("rename build"), []);
  assertEquals(await after("attach"), ["build", "2", "old"]);
  assertEquals((await after("attach main", true)).includes("--cwd"), true);
  assertEquals(await after("attach main node", true), []);
  assertEquals(await after("peek 1 --format"), ["text", "ansi", "json", "svg"]);
  assertEquals(await after("completions"), ["powershell", "bash"]);
  assertEquals(await after("list", true), ["--all", "--json", "--verbose", "--help"]);
  assertEquals(await after("run node", true), []);
  assertEquals(await after("nonsense"), []);
});
