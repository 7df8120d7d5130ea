// Windows consoles have no foreground process group, so this goes by who has started whom.

import type { ListedProcess, Owner } from "../../ports/processes.ts";

const SHELL = /^(cmd|pwsh|powershell|bash|sh|zsh|nu)$/i;
/** A program that wants a console of its own gets one of these as a child. */
const CONSOLE_HOST = /^(conhost|OpenConsole)$/i;

/** Such as `node`, for `C:\nodejs\node.exe`. */
export function programName(path: string): string {
  return path.replace(/^.*[\\/]/s, "").replace(/\.exe$/i, "");
}

export function isShellName(name: string): boolean {
  return SHELL.test(name);
}

/**
 * Follows a shell to its newest child, as far as the first program that is no shell. That one's own
 * children, such as an agent's language servers, are not what the user has started.
 */
export function programRunBy(shell: Owner, table: readonly ListedProcess[]): string | undefined {
  const [child] = table.filter(({ pid, parentPid, createdAt, name }) =>
    // An older process was started by an earlier holder of the same pid.
    parentPid === shell.pid && pid !== shell.pid && createdAt >= shell.createdAt &&
    !CONSOLE_HOST.test(programName(name))
  ).sort((a, b) => Number(b.createdAt - a.createdAt));
  if (!child) return undefined;
  const name = programName(child.name);
  if (!isShellName(name)) return name;
  return programRunBy(child, table.filter((other) => other !== child)) ?? name;
}
