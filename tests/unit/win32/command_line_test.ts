import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import {
  batchCommandLine,
  checkBatchDirectory,
  isBatchFile,
  programCommandLine,
} from "../../../ffi/win32/command_line.ts";
import { DureError } from "../../../src/support/errors.ts";

const { raw } = String;
const CMD = raw`C:\Windows\System32\cmd.exe`;
const SWITCHES = `${CMD} /e:ON /v:OFF /d /c `;

/** Splits arguments by the C runtime's documented rules, a character at a time. */
function split(line) {
  const args = [];
  let [current, isQuoted] = [undefined, false];
  for (let at = 0; at < line.length; at++) {
    if (!isQuoted && " \t".includes(line[at])) {
      if (current !== undefined) args.push(current);
      current = undefined;
      continue;
    }
    current ??= "";
    let slashes = 0;
    while (line[at + slashes] === "\\") slashes++;
    if (line[at + slashes] !== '"') {
      current += slashes > 0 ? "\\".repeat(slashes) : line[at];
      at += Math.max(0, slashes - 1);
      continue;
    }
    current += "\\".repeat(slashes >> 1);
    at += slashes;
    if (slashes % 2 === 1) current += '"';
    else if (isQuoted && line[at + 1] === '"') current += line[++at];
    else isQuoted = !isQuoted;
  }
  return current === undefined ? args : [...args, current];
}

/** Expands variables as cmd.exe does on a command line, where an unknown name stays as it is. */
function expand(line) {
  return line.replace(/%cd:~,%|%OS%/gi, (name) => /cd/.test(name) ? "" : "Windows_NT");
}

function argumentsOf(pieces) {
  return fc.array(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 }), { maxLength: 5 });
}

const PIECES = [...' \t"\\a&|<>^()!%=,;é😀', "%OS%", "%cd:~,%"];

Deno.test("programCommandLine() gives a line that splits into the same arguments", async () => {
  await fc.assert(
    fc.property(argumentsOf([...PIECES, "\r", "\n"]), (args) => {
      const image = raw`C:\a b\x.exe`;
      assertEquals(split(programCommandLine(image, args)), [image, ...args]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("batchCommandLine() leaves cmd.exe nothing to act on, and loses nothing", async () => {
  await fc.assert(
    fc.property(argumentsOf(PIECES), (args) => {
      const script = raw`C:\a & %OS%\x.cmd`;
      const line = batchCommandLine(CMD, script, args);
      assert(line.startsWith(`${SWITCHES}"`) && line.endsWith('"'));
      const command = expand(line.slice(SWITCHES.length + 1, -1));

      assertEquals(command.replace(/"[^"]*"/g, "").match(/["&|<>^()=,;]/g), null);
      assertEquals(split(command), [script, ...args]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("batchCommandLine() quotes only what needs it, since scripts compare %1", () => {
  assertEquals(
    batchCommandLine(CMD, raw`C:\x.cmd`, ["--fix", "src/é.ts", "", "a=b", "C:\\y\\", 'q"r', "5%"]),
    SWITCHES + raw`""C:\x.cmd" --fix src/é.ts "" "a=b" "C:\y\\" "q""r" "5%%cd:~,%""`,
  );
});

Deno.test("a character that cannot be carried is refused, naming its argument", () => {
  assertThrows(() => programCommandLine("x", ["a", "b\0"]), DureError, "argument 2 holds a NUL");
  for (const text of ["1\n2", "1\r2", "1\x002"]) {
    assertThrows(
      () => batchCommandLine(CMD, "x.cmd", [text]),
      DureError,
      "argument 1 holds a line",
    );
  }
});

Deno.test("a line of the greatest length is taken, and a longer one is refused", () => {
  const overhead = batchCommandLine(CMD, "x.cmd", ["a"]).length - 1;
  const program = (length) => programCommandLine("x", ["a".repeat(length - 2)]);
  const batch = (length) => batchCommandLine(CMD, "x.cmd", ["a".repeat(length - overhead)]);

  assertEquals([program(32_766).length, batch(8191).length], [32_766, 8191]);
  assertThrows(() => program(32_767), DureError, "Windows takes 32766");
  assertThrows(() => batch(8192), DureError, "cmd.exe takes 8191");
  assertThrows(() => batchCommandLine(CMD, "x.cmd", ["\\".repeat(1e6) + " "]), DureError, "8191");
});

Deno.test("isBatchFile() goes by the last extension, in any case", () => {
  assertEquals(["a.CMD", "a.Bat", "a.cmd.exe", "cmd"].map(isBatchFile), [true, true, false, false]);
});

Deno.test("a batch file is refused in a network directory, but not on a drive", () => {
  checkBatchDirectory("npm.cmd", raw`N:\project`);
  const refusal = () => checkBatchDirectory("npm.cmd", raw`\\host\share\project`);
  assertThrows(refusal, DureError, raw`Cannot run npm.cmd in \\host\share\project`);
});
