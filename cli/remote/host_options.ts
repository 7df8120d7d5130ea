// `dure --host DESTINATION [OPTION…] COMMAND…`, up to the command, which is the other machine's.

import { sshArguments, type SshTarget } from "../../src/session/remote/ssh_command.ts";
import { UsageError } from "../../src/support/errors.ts";
import type { Command } from "../command.ts";
import { commandNamed } from "../commands.ts";
import { Invocation } from "../invocation.ts";

const WEEK_MS = 7 * 86_400_000;

/** It is not in the table of commands, but is parsed and described as they are. */
export const HOST_COMMAND: Command = {
  name: "--host DESTINATION",
  group: "Keep",
  summary: "Run a session command on a Windows machine, over your own ssh",
  details: `It logs in again by itself when the link is lost, and the command goes on where it was.
That machine needs OpenSSH Server and dure.`,
  takesProgram: true,
  flags: {
    host: { value: "DESTINATION", help: "The machine, as ssh takes it" },
    "ssh-arg": { value: "ARG", repeats: true, help: "One more argument for ssh" },
    "remote-dure": { value: "PATH", help: "Where dure is there, if it is not on PATH" },
    reconnect: { value: "TIME", help: "How long to try after a lost link: a week, or 0 for never" },
    version: { help: "Show the version of dure there" },
  },
  examples: [
    ["Start a shell there, or go back to it", "dure --host me@box attach work"],
    ["Use another port", "dure --host me@box --ssh-arg=-p2222 list"],
  ],
  load: () => Promise.reject(new Error("--host has no action of its own")),
};

export interface HostOptions {
  readonly target: SshTarget;
  /** The command line for the other machine. */
  readonly args: string[];
  /** How the user would begin another command for that machine. */
  readonly prefix: string;
  readonly reconnectMs: number;
  /** Whether the command line has `-` for standard input. */
  readonly readsInput: boolean;
  readonly timeoutMs?: number;
}

/**
 * Undefined if help is asked for.
 *
 * @throws {UsageError}
 */
export function hostOptionsOf(given: readonly string[]): HostOptions | undefined {
  // As for a shell, the program may be missing: `--version` stands in for it.
  const command = { ...HOST_COMMAND, takesShell: true };
  const invocation = new Invocation(command, given);
  const destination = invocation.text("host");
  if (invocation.has("help") || destination === "--help" || destination === "-h") return undefined;
  if (destination === undefined) throw invocation.fault("--host is missing");
  const args = invocation.has("version") ? ["--version"] : invocation.program;
  if (args.length === 0) {
    throw invocation.fault("COMMAND is missing", `For example: dure --host ${destination} list`);
  }
  const remoteDure = invocation.text("remote-dure") ?? "dure";
  const target = { destination, sshArgs: invocation.all("ssh-arg"), remoteDure };
  // A mistake is reported before standard input is read, which may take for ever.
  sshArguments(target, "first");
  // The other machine is sent the prefix, and has no business with ssh's arguments.
  const more = invocation.has("ssh-arg") || invocation.has("remote-dure") ? " …" : "";
  return {
    target,
    args: invocation.has("verbose") ? ["--verbose", ...args] : args,
    prefix: `dure --host ${destination}${more}`,
    reconnectMs: invocation.duration("reconnect") ?? WEEK_MS,
    ...needsOf(args),
  };
}

/** Only the user's own command line decides whether standard input is read, never the other machine. */
function needsOf(
  [name, ...rest]: readonly string[],
): Pick<HostOptions, "readsInput" | "timeoutMs"> {
  const command = commandNamed(name);
  try {
    const invocation = command && new Invocation(command, rest);
    return {
      readsInput: invocation?.operands.includes("-") ?? false,
      timeoutMs: invocation?.duration("timeout"),
    };
  } catch (error) {
    // The dure there may be newer, and is the one to judge it.
    if (error instanceof UsageError) return { readsInput: false };
    throw error;
  }
}
