import { assertEquals } from "@std/assert";
import { Output } from "../../../cli/output.ts";
import { formatAge, sessionTable } from "../../../cli/session_table.ts";
import { displayPath } from "../../../src/support/display_path.ts";

const NOW = 1_700_000_000_000;
const file = new Output({ isTerminal: () => false });

function session(changes) {
  return {
    id: 1,
    name: null,
    state: "detached",
    exitCode: null,
    pid: 4120,
    startedAt: new Date(NOW - 45_000),
    directory: "C:\\src",
    command: ["pwsh"],
    warnings: [],
    ...changes,
  };
}

Deno.test("an empty list is its headings", async () => {
  assertEquals(await sessionTable([], NOW, file), "ID  NAME  STATE  PID  AGE  DIRECTORY  COMMAND");
});

Deno.test("columns line up in terminal cells, and nothing is cut or padded at the end", async () => {
  const table = await sessionTable(
    [
      session({ name: "日本語", directory: "C:\\cafe\u0301" }),
      session({ id: 12, state: "exited", exitCode: 3, command: ["node", "a b", ""], name: "👍🏽" }),
    ],
    NOW,
    file,
  );

  assertEquals(table.split("\n"), [
    "ID  NAME    STATE     PID   AGE  DIRECTORY  COMMAND",
    "1   日本語  detached  4120  45s  C:\\cafe\u0301    pwsh",
    '12  👍🏽      exited 3  4120  45s  C:\\src     node "a b" ""',
  ]);
});

Deno.test("a command cannot act on the terminal that lists it", async () => {
  const table = await sessionTable([session({ command: ["x\x1b[2J\u202e", "1\n2"] })], NOW, file);

  assertEquals(table.slice(table.indexOf("x\\")), 'x\\u{1b}[2J\\u{202e} "1\\n2"');
});

Deno.test("an age is rounded down, and is zero if it lies ahead", () => {
  const seconds = [-5, 0, 59.9, 60, 3599, 3600, 11_220, 86_399, 190_800];

  assertEquals(
    seconds.map((age) => formatAge(age * 1000)),
    ["0s", "0s", "59s", "1m", "59m", "1h00m", "3h07m", "23h59m", "2d05h"],
  );
});

Deno.test("a directory is shown without its long-path prefix", () => {
  assertEquals(displayPath("\\\\?\\C:\\src"), "C:\\src");
  assertEquals(displayPath("\\\\?\\UNC\\host\\share"), "\\\\host\\share");
});
