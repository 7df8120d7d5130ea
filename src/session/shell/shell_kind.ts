// Which shell a command names.

import type { Processes } from "../../ports/processes.ts";
import type { Environment } from "../../ports/pseudoconsole.ts";
import { UsageError } from "../../support/errors.ts";
import type { ShellKind } from "../protocol/exec.ts";
import { DIALECTS } from "./shell_start.ts";

const KINDS: Readonly<Record<string, ShellKind>> = {
  "pwsh": "powershell",
  "powershell": "powershell",
  "cmd": "cmd",
  "bash": "bash",
};

/** The bash.exe of these folders starts a shell in WSL, which would get none of dure's set-up. */
const WSL_LAUNCHER = /\\(system32|windowsapps)\\bash\.exe$/i;

/**
 * The shell to start for `command`. With none, that is PowerShell 7 if it is installed, or else 5.1.
 *
 * @throws {UsageError} For a program that is not one of the shells that dure knows, and for
 * arguments with which it would show no prompt.
 */
export function chooseShell(
  processes: Pick<Processes, "locate">,
  command: readonly string[],
  place: { directory: string; environment: Environment },
): { command: readonly string[]; kind: ShellKind } {
  const shell = findShell(processes, command, place);
  DIALECTS[shell.kind].checkArguments(shell.command.slice(1));
  return shell;
}

function findShell(
  processes: Pick<Processes, "locate">,
  command: readonly string[],
  { directory, environment }: { directory: string; environment: Environment },
): { command: readonly string[]; kind: ShellKind } {
  const imageOf = (name: string): string | undefined => {
    try {
      return processes.locate(name, directory, environment).image;
    } catch {
      return undefined;
    }
  };
  const [, programs] = Object.entries(environment).find(([name]) => /^programfiles$/i.test(name)) ??
    [];
  const installed = (path: string) => programs ? [`${programs}\\${path}`] : [];

  const [program, ...args] = command;
  if (program === undefined) {
    const best = ["pwsh", ...installed("PowerShell\\7\\pwsh.exe")].find(imageOf);
    return { command: [best ?? "powershell"], kind: "powershell" };
  }
  const name = /([^\\/]*?)(\.exe)?$/i.exec(program)![1].toLowerCase();
  if (!Object.hasOwn(KINDS, name)) {
    throw new UsageError(
      `${JSON.stringify(program)} is not a shell that dure can make report its prompts\n` +
        'Name pwsh, powershell, cmd or bash, or start it with "dure run"',
    );
  }
  if (name !== "bash") return { command, kind: KINDS[name] };
  // Git's installer puts git on PATH by default, and not its bash.
  const ofGit = imageOf("git")?.replace(/cmd\\git\.exe$/i, "bin\\bash.exe") ?? "";
  const others = /[\\/]/.test(program) ? [] : [ofGit, ...installed("Git\\bin\\bash.exe")];
  const found = [program, ...others.filter((path) => path.endsWith("bash.exe"))]
    .find((path) => !WSL_LAUNCHER.test(imageOf(path) ?? "\\system32\\bash.exe"));
  if (found) return { command: [found, ...args], kind: "bash" };
  throw new UsageError(
    `Git Bash was not found as ${JSON.stringify(program)}\n` +
      'Give the path of its bash.exe. For WSL, use "dure run wsl"',
  );
}
