// exec in a real bash on a pty, against `bash -c`. DURE_COMMANDS=200 runs every command.

import { assertEquals, assertRejects } from "@std/assert";
import { PosixPtyBinding } from "../../ffi/linux/pseudoconsole.ts";
import { systemClock as clock } from "../../src/ports/clock.ts";
import { Shell } from "../../src/session/shell/shell.ts";
import { planShell } from "../../src/session/shell/shell_start.ts";
import { DureError } from "../../src/support/errors.ts";
import { ScreenModel } from "../../src/terminal/screen_model.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { asRead, chooseCommands, PRINTER } from "../support/exec_commands.ts";
import { linuxTestWith } from "../support/linux.ts";

const timeoutMs = 60_000;

async function startBash(bashrc = "", flags = []) {
  const home = Deno.makeTempDirSync();
  Deno.writeTextFileSync(`${home}/.bashrc`, bashrc);
  Deno.writeTextFileSync(`${home}/.profile`, "READ=profile");
  Deno.writeTextFileSync(`${home}/print.js`, PRINTER);
  const { command, variables, dialect, signature } = planShell("bash", ["bash", ...flags]);
  const size = { columns: 120, rows: 30 };
  const env = { HOME: home, TERM: "xterm-256color", LANG: "C.UTF-8" };
  const app = new PosixPtyBinding()
    .spawn({ command, directory: home, variables: { ...env, ...variables }, size });
  const model = new ScreenModel({ size, scrollback: 0 });
  const terminal = new Terminal({ app, model, clock, markSignature: signature });
  const shell = new Shell(terminal, dialect);
  await model.ready();
  terminal.start();
  return {
    home,
    env,
    terminal,
    async exec(command, options) {
      let output = "";
      const onOutput = (text) => void (output += text);
      const { exitCode } = await shell.exec({ command, timeoutMs, onOutput, ...options });
      return { exitCode, output };
    },
    send: (text, until) =>
      terminal.perform({ inputs: [{ text }], until: [until], timeoutMs }, ({ kind }) => {
        assertEquals(kind, "met", model.screen.text());
        return terminal.prompts.exitCode;
      }),
    async [Symbol.asyncDispose]() {
      await terminal.close();
      Deno.removeSync(home, { recursive: true });
    },
  };
}

linuxTestWith("bash", "exec gives the output and status that bash -c gives", async () => {
  await using bash = await startBash();
  for (const command of chooseCommands("bash", `'${Deno.execPath()}' run print.js`)) {
    const args = ["-c", `exec 2>&1\n${command}`];
    const [result, { code, stdout }] = await Promise.all([
      bash.exec(command),
      new Deno.Command("bash", { args, cwd: bash.home, env: bash.env }).output(),
    ]);
    const output = asRead(new TextDecoder().decode(stdout));
    assertEquals(result, { exitCode: code, output }, command);
  }
});

linuxTestWith("bash", "the user's prompt and PROMPT_COMMAND are kept, and see $?", async () => {
  await using bash = await startBash(`PROMPT_COMMAND='PS1="last $? > "; echo noise'`);
  assertEquals(await bash.exec("(exit 4)"), { exitCode: 4, output: "" });
  assertEquals(await bash.exec("echo $?"), { exitCode: 0, output: "4\n" });
  assertEquals(bash.terminal.model.screen.text().includes("last 4 > eval"), true);
});

linuxTestWith("bash", "bash reads the files that its arguments ask for", async () => {
  for (const [flags, read] of [[[], "rc"], [["--login"], "profile"], [["--norc"], ""]]) {
    await using bash = await startBash("READ=rc", flags);
    assertEquals((await bash.exec("echo $READ$DURE_SHELL_SETUP")).output, `${read}\n`);
  }
});

linuxTestWith("bash", "exec outlasts what a command does to the shell's settings", async () => {
  await using bash = await startBash();
  for (
    const command of [
      "PS1='> '",
      "PROMPT_COMMAND=true",
      "set -u",
      "set -o vi",
      "IFS=1",
      "bash -c :",
    ]
  ) {
    assertEquals(await bash.exec(command), { exitCode: 0, output: "" }, command);
    assertEquals(await bash.exec("echo a; (exit 13)"), { exitCode: 13, output: "a\n" }, command);
  }
  assertEquals((await bash.exec("if true")).exitCode, 2);
  assertEquals((await bash.exec("echo 'open")).exitCode, 2);
  assertEquals(await bash.exec("echo fine"), { exitCode: 0, output: "fine\n" });
});

linuxTestWith("bash", "exec keeps out of a half-typed line and of a question", async () => {
  await using bash = await startBash();
  await bash.exec("true");
  await bash.send("rm -", { idleMs: 50 });
  await assertRejects(() => bash.exec("true"), DureError, "line is not empty");
  await bash.send("\x03", { prompt: true });
  await bash.send("read -p $((6*7))? n; (exit $n)\n", { text: "42?" });
  await assertRejects(() => bash.exec("true"), DureError, 'is running a command, and shows: "42?"');
  assertEquals(await bash.send("5\n", { prompt: true }), 5);
  assertEquals(await bash.send("true\nsleep 0.3; (exit 6)\n", { prompt: true }), 6);
});
