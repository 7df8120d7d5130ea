// `dure --host`: the local end, wired to this machine's ssh and terminal.

import { sizeOf } from "../../src/console/console_checks.ts";
import type { ChildProcess } from "../../src/ports/child_process.ts";
import { systemClock } from "../../src/ports/clock.ts";
import type { Console } from "../../src/ports/console.ts";
import { SESSION_ADDRESS_VARIABLE } from "../../src/session/protocol/variables.ts";
import { LocalEnd } from "../../src/session/remote/local_end.ts";
import { DureError, messageOf } from "../../src/support/errors.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import { reportFailure } from "../dispatch.ts";
import { commandHelp } from "../help.ts";
import { readInputText } from "../input_text.ts";
import { interruptibly } from "../interruption.ts";
import { escapeControls, reportDetail, reportWarning, stderr, stdout } from "../output.ts";
import { keepOnlyFfi } from "../roles/own_command.ts";
import { HOST_COMMAND, type HostOptions, hostOptionsOf } from "./host_options.ts";
import { localStream } from "./own_streams.ts";

interface Platform {
  readonly console: Console;
  readonly startChild: (command: readonly string[]) => ChildProcess;
  /** The address of the session that this process runs in. */
  readonly within?: string;
}

/** Carries out a command line that begins with `--host`, and gives its exit status. */
export async function runOnHost(args: readonly string[]): Promise<number> {
  try {
    const options = hostOptionsOf(args);
    if (options) return exitStatus(await run(options, await loadPlatform()));
    stdout.line(commandHelp(stdout, HOST_COMMAND));
    return 0;
  } catch (error) {
    return reportFailure(error);
  }
}

/** Other systems keep only the low byte of a Windows status, which would make a success of 256. */
function exitStatus(status: number): number {
  return Deno.build.os === "windows" ? status : Math.min(status >>> 0, 255);
}

async function loadPlatform(): Promise<Platform> {
  keepOnlyFfi();
  if (Deno.build.os === "windows") {
    const { windowsConsole } = await import("../../ffi/win32/console.ts");
    const { startWindowsChild } = await import("../../ffi/win32/child_process.ts");
    const { ownVariable } = await import("../../ffi/win32/environment.ts");
    const within = ownVariable(SESSION_ADDRESS_VARIABLE);
    return { console: windowsConsole, startChild: startWindowsChild, within };
  }
  Deno.permissions.revokeSync({ name: "ffi" });
  const { unixConsole } = await import("./unix_console.ts");
  const { startUnixChild } = await import("./unix_child.ts");
  return { console: unixConsole, startChild: startUnixChild };
}

async function run(
  options: HostOptions,
  { console, startChild, within }: Platform,
): Promise<number> {
  const { target, args, prefix, reconnectMs, readsInput, timeoutMs } = options;
  // All of it before the login, at which ssh may ask the same terminal for a password.
  const input = readsInput ? await readInputText() : undefined;
  const isTerminal = { stdout: stdout.isTerminal, stderr: stderr.isTerminal };
  const hasTerminal = isTerminal.stdout || isTerminal.stderr;
  const isInteractive = console.isInteractive();
  const size = hasTerminal ? sizeOf({ size: Deno.consoleSize }) : undefined;
  const { noColor } = Deno;

  const startSsh = (sshArgs: readonly string[]) => {
    const command = ["ssh", ...sshArgs];
    if (args[0] === "--verbose") reportDetail(`login: ${quoteCommand(command)}`);
    try {
      return startChild(command);
    } catch (cause) {
      const [reason] = messageOf(cause).split("\n");
      throw new DureError(`${reason}\n--host needs the OpenSSH client`, { cause });
    }
  };
  let end: LocalEnd | undefined;
  return await interruptibly((signal) => {
    end = new LocalEnd({
      ...{ clock: systemClock, console, target, startSsh, timeoutMs, signal },
      start: {
        type: "start",
        ...{ args, input, prefix, reconnectMs, size, isInteractive, isTerminal, noColor, within },
      },
      stdout: localStream(Deno.stdout),
      stderr: localStream(Deno.stderr),
      onSshLine: (line) => stderr.line(escapeControls(line)),
      onWarning: reportWarning,
    });
    return end.run();
  }, {
    // nohup has moved the output off the terminal, and a listener would undo what it is for.
    onHangUp: hasTerminal,
    // Windows' console passes such a signal on as the key that causes it.
    isKey: () => Deno.build.os === "windows" && end?.isTakingKeys === true,
  });
}
