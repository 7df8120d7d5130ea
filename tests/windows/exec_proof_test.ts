// exec against the same shell run without a terminal. cmd.exe always runs; DURE_PWSH names
// PowerShell 7. DURE_COMMANDS=200 runs every command. tests/linux has the same for bash.

import { assertEquals } from "@std/assert";
import { DEADLINE_MS, Sandbox, windowsTest } from "../support/dure.ts";
import { asRead, chooseCommands, PRINTER } from "../support/exec_commands.ts";

/** Each shell's arguments for a session, and how it runs a command with no terminal. */
const SHELLS = {
  cmd: {
    args: ["/d"],
    print: `"${Deno.execPath()}" run print.js`,
    // A batch file, which reads % in its own way and would not end at a call of another.
    async bare(sandbox, program, command) {
      // A batch file and its output are in a code page, so other letters go in and out as UTF-16.
      const [WORD] = /\P{ASCII}(.*\P{ASCII})?/u.exec(command) ?? [];
      const lines = (WORD ? command.replace(WORD, "%WORD%") : command.replace(/%(?=i\b| )/g, "%%"))
        .replace(/^quiet/, "call quiet");
      const echo = command.includes("loud") ? "@echo on\n@" : "";
      const batch = `@echo off\n${echo}${lines}\n@exit %errorlevel%\n`;
      sandbox.write("bare.cmd", batch.replaceAll("\n", "\r\n"));
      const args = ["/d", WORD ? "/u" : "/a", "/c", "bare.cmd >bare.txt 2>&1"];
      const { code } = await sandbox.run([program, ...args], { env: { WORD: WORD ?? "" } });
      const bytes = Deno.readFileSync(`${sandbox.folder}/bare.txt`);
      return { exitCode: code, output: new TextDecoder(WORD ? "utf-16le" : "utf-8").decode(bytes) };
    },
  },
  pwsh: {
    args: ["-NoProfile"],
    print: `'${Deno.execPath()}' run print.js`,
    async bare(sandbox, program, command) {
      // -Command turns each failure into 1, so a last failed program's own status is asked for.
      const isProgramLast = /(exit -?\d+( && .*)?|\.ps1 \d+|print\.js.*)$/.test(command);
      const script =
        `[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); $ProgressPreference = 'Ignore'; ` +
        command + (isProgramLast ? "\nexit $LASTEXITCODE" : "");
      const encoded = new Uint8Array(
        Uint16Array.from(script.split(""), (unit) => unit.charCodeAt(0)).buffer,
      );
      const line =
        `"${program}" -NoProfile -OutputFormat Text -EncodedCommand ${encoded.toBase64()}`;
      sandbox.write("bare.cmd", `@${line} <nul >bare.txt 2>&1\r\n@exit %errorlevel%\r\n`);
      // It needs a console to start on Wine, but none of its streams is that console.
      const terminal = sandbox.terminal(["cmd", "/d", "/c", "bare.cmd"]);
      const exitCode = await terminal.exit();
      await terminal.close();
      return { exitCode, output: Deno.readTextFileSync(`${sandbox.folder}/bare.txt`) };
    },
  },
};

async function prove(name, program) {
  const { args, print, bare } = SHELLS[name];
  await using sandbox = new Sandbox();
  sandbox.write("print.js", PRINTER);
  sandbox.write("quiet.bat", "@echo off\r\necho quiet\r\nexit /b %1\r\n");
  sandbox.write("loud.bat", "echo loud\r\nexit /b %1\r\n");
  sandbox.write("script.ps1", "'script'\nexit $args[0]\n");
  const id = await sandbox.output([
    "shell",
    "--detach",
    "--console-host",
    "bundled",
    "--scrollback",
    "0",
    program,
    ...args,
  ]);
  const session = await sandbox.open(Number(id));

  const commands = chooseCommands(name, print);
  const faults = [];
  for (const command of commands) {
    const [{ exitCode, output }, expected] = await Promise.all([
      session.exec(command, { timeoutMs: DEADLINE_MS }),
      bare(sandbox, program, command),
    ]);
    try {
      assertEquals({ exitCode, output }, { ...expected, output: asRead(expected.output) });
    } catch (error) {
      faults.push(command);
      console.log(command, error.message.slice(0, 1000));
    }
  }
  console.log(`${commands.length - faults.length} of ${commands.length} agree`);
  assertEquals(faults, []);
}

for (const name of Object.keys(SHELLS)) {
  const variable = `DURE_${name.toUpperCase()}`;
  const program = name === "cmd" ? name : Deno.env.get(variable);
  const title = `exec gives the output and status that ${name} gives without a terminal`;
  if (program) windowsTest(title, () => prove(name, program));
  else Deno.test({ name: `${title} (needs ${variable})`, ignore: true, fn: () => prove(name) });
}
