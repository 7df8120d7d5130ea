// deno-lint-ignore-file no-control-regex
// Whatever a parser is given, it gives a result or an error that is meant for users.
// DURE_FUZZ_RUNS and DURE_FUZZ_SEED make a long run.

import { assert, assertEquals, assertInstanceOf } from "@std/assert";
import * as fc from "fast-check";
import { flagsOf } from "../../cli/command.ts";
import { COMMANDS } from "../../cli/commands.ts";
import { Invocation } from "../../cli/invocation.ts";
import { Screen } from "../../src/screen/screen.ts";
import { cmdCommands } from "../../src/session/shell/cmd_lines.ts";
import { parseConfig } from "../../src/session/store/config.ts";
import { parseDuration } from "../../src/support/duration.ts";
import { DureError } from "../../src/support/errors.ts";
import { InputDecoder } from "../../src/verify/record/input_decoder.ts";
import { loadScenario } from "../../src/verify/scenario/load.ts";
import { matchesSnapshot, parseSnapshot } from "../../src/verify/scenario/snapshot.ts";
import { countFrom, projectPath } from "../support/dure.ts";
import { MemoryFiles } from "../support/memory_files.ts";

const OPTIONS = { numRuns: countFrom("DURE_FUZZ_RUNS", 200), seed: countFrom("DURE_FUZZ_SEED", 1) };
const SIZE = { columns: 12, rows: 3 };
const ODD = ["", " ", "0", "1", "-1", "1e9", "4294967296", "é", "😀", "\ud800", "\0", "__proto__"];

/** Strings that are made of a format's own words, and so get past its first checks. */
function soup(...words) {
  const word = fc.oneof(
    { arbitrary: fc.constantFrom(...words), weight: 6 },
    { arbitrary: fc.constantFrom(...ODD), weight: 2 },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  return fc.array(word, { maxLength: 14, size: "max" }).map((all) => all.join(""));
}

/** The result of `parse`, or undefined if it has refused. */
async function refusalOr(parse) {
  try {
    return await parse();
  } catch (error) {
    assertInstanceOf(error, DureError, error.stack);
  }
}

const fuzz = (name, ...property) =>
  Deno.test(name, () => fc.assert(fc.asyncProperty(...property), OPTIONS));

const REPORT = fc.tuple(
  fc.constantFrom("7501;", "99;", "777;notify;", "9;", "9;4;", "9;9;", "7;file://", "133;", "633;"),
  soup(
    ..."; : = / % ? A B C D d=0 e=1 i= p=body id= msg= title= aGk= progress=".split(" ").concat(
      ["state=blocked", "state=clear", "state=done", "kind=auth", "%zz", "C:\\"],
    ),
  ),
).map(([opening, body]) => `\x1b]${opening}${body.replace(/[\x00-\x1f\x80-\x9f]/g, "")}\x1b\\`);

fuzz("no report of an app shows on the screen, or in a restore's", fc.array(REPORT), (reports) => {
  using screen = new Screen({ size: SIZE, scrollback: 5 });
  using copy = new Screen({ size: SIZE, scrollback: 5 });
  screen.write(new TextEncoder().encode(`a${reports.join("")}b`));
  copy.write(screen.restore());

  assertEquals([screen.text(), copy.text()], ["ab", "ab"]);
  assertEquals([copy.programStatus, copy.directory], [screen.programStatus, screen.directory]);
});

fuzz("an image leaves the cursor on the screen", soup(...'"#!-$;~?9'), (image) => {
  using screen = new Screen({ size: SIZE, scrollback: 5 });
  screen.write(`\x1bPq${image}\x1b\\`);

  assert(screen.cursor.row < SIZE.rows && screen.cursor.column < SIZE.columns);
});

fuzz(
  "a text is cut into cmd's commands with nothing lost, or is refused",
  soup(...'()^"&|>\n ', "if a==b ", "for %i in ", "do ", "else ", "rem ", "rd x", "echo off"),
  async (text) => {
    const commands = await refusalOr(() => cmdCommands(text));
    const words = (lines) => lines.replaceAll("||rem", "").replace(/\s/g, "");

    if (commands) assertEquals(words(commands.flat().join("")), words(text));
  },
);

fuzz(
  "a recording of any input is well-formed text",
  fc.array(soup("\x1b", "\x1b[", "\x1b[<", "\x1b[200~", "\x1b[201~", "55357", ..."0;:_uM~\r")),
  (pieces) => {
    const decoder = new InputDecoder();
    for (const input of pieces.flatMap((piece) => [...decoder.push(piece)])) {
      assert((input.text ?? input.paste ?? "").isWellFormed());
      assert(input.key?.every((name) => typeof name === "string") ?? true);
    }
  },
);

fuzz(
  "no damaged line of styles lets a snapshot match another colour",
  fc.array(
    soup(
      "0 0-1 ",
      "fg=",
      "text",
      "width",
      "green",
      "bold",
      "link=",
      '"',
      ' "ab"',
      "\\",
      "9999999999-",
    ),
  ),
  (lines) => {
    using screen = new Screen({ size: SIZE, scrollback: 0 });
    screen.write("\x1b[35mab");
    const text = ["ab", "", "--- styles: row, columns, style, text ---", ...lines].join("\n");

    assertEquals(matchesSnapshot(screen.frame().rows, parseSnapshot(text, true)), false);
  },
);

/** JSON whose keys are those of the scenario format. */
function scenarioValues() {
  const schema = Deno.readTextFileSync(projectPath("docs/scenario.schema.json"));
  const words = new Set(schema.match(/(?<=")[a-zA-Z]+(?=")/g));
  const word = fc.constantFrom(...words, ...ODD, "a.jsonc", "Enter", "80x24", "(", "..");
  return fc.letrec((tie) => ({
    object: fc.dictionary(word, tie("value"), { maxKeys: 2 }),
    value: fc.oneof(
      { maxDepth: 3 },
      ...[word, word, fc.integer({ min: -2, max: 3000 }), fc.constantFrom(true, null, 0.5)],
      fc.array(tie("value"), { maxLength: 2 }),
      tie("object"),
    ),
  })).object;
}

const STEP = fc.constantFrom({}, { expect: "a" }, { key: "a" }, { click: "a" }, { snapshot: "a" });

fuzz(
  "a scenario loads or is refused",
  STEP,
  scenarioValues(),
  fc.boolean(),
  (step, extra, inStep) => {
    const scenario = inStep
      ? { steps: [{ ...step, ...extra }] }
      : { steps: [{ exit: 0 }], ...extra };
    const files = new MemoryFiles({ "a.jsonc": JSON.stringify({ command: ["app"], ...scenario }) });
    return refusalOr(() => loadScenario(files, { path: "a.jsonc", name: "a" }, "linux")).then(
      () => {},
    );
  },
);

fuzz(
  "a config is read or refused",
  soup(...'{}[]:,"\n', '{"scrollback":', '{"detachKey":"', '{"switchKey":"', "Ctrl+", "/*", "//"),
  (text) => refusalOr(() => parseConfig(text, "config.jsonc")).then(() => {}),
);

fuzz("a duration is no negative number", soup("ms", "s", "m", "H", ".", "5"), (text) => {
  assert((parseDuration(text) ?? 0) >= 0);
});

fuzz(
  "a command line is read or refused",
  fc.constantFrom(...COMMANDS).chain((command) => {
    const flags = Object.keys(flagsOf(command)).map((name) => `--${name}`);
    const word = fc.oneof(fc.constantFrom(...flags, ...ODD), soup("-", "--", "=", ".", ...flags));
    return fc.tuple(fc.constant(command), fc.array(word));
  }),
  ([command, words]) => refusalOr(() => new Invocation(command, words, "")).then(() => {}),
);
