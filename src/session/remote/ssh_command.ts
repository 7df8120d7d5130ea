// The arguments that ssh is started with. Of what the user typed, only dure's path reaches a shell.

import { UsageError } from "../../support/errors.ts";
import { FAR_END_ROLE } from "./wire.ts";

export interface SshTarget {
  readonly destination: string;
  /** The user's own arguments for ssh. */
  readonly sshArgs: readonly string[];
  /** dure's name or path on the other machine. */
  readonly remoteDure: string;
}

/** `farewell` is a login whose only purpose is to stop a command that the user has interrupted. */
export type LoginKind = "first" | "again" | "farewell";

/** ssh takes the first value that it is given for an option, so the user's arguments win. */
const OPTIONS = [
  // A config file's own command for this host would be refused beside ours.
  "RemoteCommand=none",
  // These end a login that stalls. Once dure runs, its own heartbeats notice sooner.
  "ConnectTimeout=15",
  "ServerAliveInterval=10",
  "ServerAliveCountMax=3",
];

const OPTIONS_BY_KIND: Readonly<Record<LoginKind, readonly string[]>> = {
  first: [],
  again: [
    // A shared connection is as dead as the link that ran over it, and may not know yet.
    "ControlPath=none",
    // Whether to go on trying is read from ssh's messages, which a config file may have turned off.
    "LogLevel=INFO",
  ],
  farewell: ["BatchMode=yes"],
};

/** @throws {UsageError} */
export function sshArguments(target: SshTarget, kind: LoginKind): string[] {
  const { destination, sshArgs, remoteDure } = target;
  if (!/^[^\s\p{Cc}-][^\s\p{Cc}]*$/u.test(destination)) {
    throw new UsageError(
      `${JSON.stringify(destination)} is not a destination\n` +
        "Give HOST, USER@HOST or ssh://USER@HOST:PORT. Options for ssh go after --ssh-arg",
    );
  }
  const options = [...OPTIONS, ...OPTIONS_BY_KIND[kind]].map((option) => `-o${option}`);
  // -T: with a terminal, sshd would put its console host in the way, which rewrites every byte.
  return [...sshArgs, ...options, "-T", "--", destination, `${spell(remoteDure)} ${FAR_END_ROLE}`];
}

/**
 * Spells a program's path so that cmd, PowerShell and bash all run it. PowerShell takes a word that
 * starts with a quote for a string, so the first character stays outside.
 */
function spell(path: string): string {
  if (/^\w[\w.-]*$/.test(path)) return path;
  if (/^[\w./][^\p{Cc}"“”„`$%!]*$/u.test(path) && !/\\\\|\\$/.test(path)) {
    return `${path[0]}"${path.slice(1)}"`;
  }
  throw new UsageError(
    `--remote-dure cannot be ${JSON.stringify(path)}, which login shells would read differently\n` +
      'Give a full path on a drive, with none of " ` $ % !',
  );
}
