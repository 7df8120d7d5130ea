// The command line where there is no Windows. Like every end-to-end test, it needs the bundle.

import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { VERSION } from "../../cli/version.ts";
import { DURE } from "../support/dure.ts";
import { linuxTest } from "../support/linux.ts";

async function run(program, ...args) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args }).output();
  return {
    code,
    stdout: new TextDecoder().decode(stdout),
    stderr: new TextDecoder().decode(stderr),
  };
}

const dure = (...args) => run(...DURE, ...args);

linuxTest("session commands say how to reach a Windows machine", async () => {
  const lines = ["run x", "resume", "list", "kill 1", "send 1 x", "peek 1", "watch", "doctor"];

  for (const result of await Promise.all(lines.map((line) => dure(...line.split(" "))))) {
    assertEquals(result, {
      code: 1,
      stdout: "",
      stderr: "error: Sessions need Windows, and this is linux\n" +
        "  To reach those of a Windows machine: dure --host USER@MACHINE COMMAND\n",
    });
  }
});

linuxTest("help and the version go to stdout, and a missing command is a usage error", async () => {
  assertEquals(await dure("--version"), { code: 0, stdout: `dure ${VERSION}\n`, stderr: "" });
  const [help, none] = [await dure("--help"), await dure()];
  assertMatch(help.stdout, /^ {2}resume +Take/m);
  assertEquals([help.code, none.code, none.stdout, none.stderr], [0, 2, "", help.stdout]);
  assertEquals(await dure("help", "send"), await dure("send", "--help"));
});

linuxTest("a mistyped command gets a suggestion", async () => {
  for (
    const [typed, meant] of [["resmue", "resume"], ["stop", "kill"], ["--verison", "--version"]]
  ) {
    const { code, stderr } = await dure(typed);
    assertEquals(code, 2);
    assertStringIncludes(stderr, `Did you mean "dure ${meant}"?`);
  }
});

linuxTest("bash completes a session's name without running what is in it", async () => {
  const script = `
    dure() { printf '%s\\n' build 'b $(echo ran)' other; }
    ${(await dure("completions", "bash")).stdout}
    COMP_WORDS=(dure resume B) COMP_CWORD=2
    _dure
    printf '%s\\n' "\${COMPREPLY[@]}"`;

  assertEquals((await run("bash", "-c", script)).stdout, "build\nb\\ \\$\\(echo\\ ran\\)\n");
});
