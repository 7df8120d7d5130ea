import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { Output } from "../../../cli/output.ts";
import { formatAge, sessionTable } from "../../../cli/session_table.ts";
import { displayPath } from "../../../src/support/display_path.ts";

const output = new Output({ isTerminal: () => false });

function session(changes) {
  return {
    ...{ id: 1, name: null, state: "detached", exitCode: null },
    ...{ directory: "C:\\src", command: ["pwsh"], currentDirectory: null, foreground: null },
    ...{ title: null, activity: "unknown", detail: null, notice: null, idleSeconds: null },
    ...changes,
  };
}

const tableOf = (changes, options) =>
  sessionTable(changes.map(session), { output, showsCalls: true, ...options });

Deno.test("an empty list is its headings", async () => {
  assertEquals(await tableOf([]), ["ID  NAME  STATE  ACTIVITY  QUIET  DIRECTORY  PROGRAM  TITLE"]);
});

Deno.test("a session that needs the user stands out, with what it wants", async () => {
  const table = await tableOf([
    {
      ...{ name: "agent", activity: "blocked", detail: "Run npm test?", idleSeconds: 250 },
      ...{
        command: ["C:\\bin\\node.exe", "a.js"],
        foreground: "node",
        title: "Fix the login page",
      },
      currentDirectory: "C:\\Users\\ada\\src\\shop",
    },
    { id: 2, name: "日本語", activity: "working", foreground: "cargo", idleSeconds: 0 },
    { id: 12, state: "exited", exitCode: 3, activity: "done", notice: "Built", idleSeconds: 9 },
  ]);

  assertEquals(table, [
    "ID  NAME    STATE     ACTIVITY  QUIET  DIRECTORY       PROGRAM    TITLE",
    "1   agent   detached  blocked!  4m     …\\ada\\src\\shop  node a.js  Fix the login…",
    "    ! Run npm test?",
    "2   日本語  detached  working   0s     C:\\src          cargo      -",
    "12  -       exited 3  done!     9s     C:\\src          pwsh       -",
    "    ! Built",
  ]);
});

Deno.test("a narrow table keeps the name, which is what one types", async () => {
  const [, row] = await tableOf([{ name: "agent-frontend", title: "a title" }], { width: 48 });
  assertEquals(row, "1   agent-frontend  detached  unknown   -      …");
});

Deno.test("whatever apps report, each line fits and none can act on the terminal", async () => {
  const unit = fc.constantFrom(..."a \n\x1b\x9b\u202e漢", "e\u0301", "👍🏽");
  const text = fc.string({ unit, maxLength: 90, size: "max" });
  const changes = fc.record({
    ...{ id: fc.nat(), name: text, title: text, notice: text, currentDirectory: text },
    ...{ command: fc.array(text), state: fc.constant("exited"), exitCode: fc.nat() },
  });
  const widths = fc.option(fc.integer({ min: 1, max: 200 }), { nil: undefined });
  await fc.assert(
    fc.asyncProperty(fc.array(changes, { maxLength: 3 }), widths, async (changes, width) => {
      for (const line of await tableOf(changes, { width })) {
        assert(stringWidth(line) <= (width ?? 80) && !/[\p{Cc}\u202e]/u.test(line), line);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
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
