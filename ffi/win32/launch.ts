// From a launch as users state it to the process that Windows is asked for, and back from
// Windows' refusals to what users can do about them.

import type { Program } from "../../src/ports/processes.ts";
import type { Environment, Launch } from "../../src/ports/pseudoconsole.ts";
import { displayPath } from "../../src/support/display_path.ts";
import { DureError, UsageError } from "../../src/support/errors.ts";
import {
  batchCommandLine,
  checkBatchDirectory,
  isBatchFile,
  programCommandLine,
} from "./command_line.ts";
import type { ProcessOptions } from "./create_process.ts";
import { helperEnvironment, overlay, userEnvironment, variable } from "./environment.ts";
import {
  describe,
  ERROR_BAD_EXE_FORMAT,
  ERROR_CANT_ACCESS_FILE,
  ERROR_ELEVATION_REQUIRED,
  ERROR_EXE_MACHINE_TYPE_MISMATCH,
  ERROR_UNTRUSTED_MOUNT_POINT,
  Win32Error,
} from "./error.ts";
import { behindUntrustedLink, findProgram, notAProgram } from "./find_program.ts";
import { absolutePath, kindOf, systemDirectory } from "./paths.ts";

/** MAX_PATH, less a closing backslash and NUL. Long-path support does not lift it. */
const LONGEST_DIRECTORY = 258;

export function locate(name: string, directory: string, environment: Environment): Program {
  const { image, rule } = findProgram(name, {
    directory,
    path: variable(environment, "PATH"),
    pathExt: variable(environment, "PATHEXT"),
    isFile: (path) => kindOf(path) === "file",
    isUntrusted: (path) => kindOf(path) === "untrusted",
  });
  return { image: absolutePath(image), rule };
}

export function planLaunch(launch: Omit<Launch, "size">): ProcessOptions {
  const [name, ...args] = launch.command;
  if (!name || name.includes("\0")) throw new UsageError("The command names no program");
  // Many programs, cmd.exe among them, cannot work in a directory spelled with \\?\.
  const directory = displayPath(absolutePath(launch.directory ?? "."));
  const kind = kindOf(directory);
  if (kind === "untrusted") throw behindUntrustedLink(directory);
  if (kind !== "directory") {
    throw new DureError(`Cannot run "${name}": there is no directory ${directory}`);
  }
  if (directory.replace(/\\$/, "").length > LONGEST_DIRECTORY) {
    throw new DureError(
      `Cannot run "${name}": Windows starts no program in a directory whose path is longer than ` +
        `${LONGEST_DIRECTORY} characters\nStart it from a shorter one`,
    );
  }
  const environment = overlay(launch.environment ?? userEnvironment(), launch.variables ?? {});
  const { image } = locate(name, directory, environment);
  if (!isBatchFile(image)) {
    return { image, commandLine: programCommandLine(image, args), directory, environment };
  }
  checkBatchDirectory(displayPath(image), directory);
  const cmd = `${systemDirectory()}\\cmd.exe`;
  const commandLine = batchCommandLine(cmd, displayPath(image), args);
  return { image: cmd, commandLine, directory, environment };
}

/** The same for one of dure's own helper processes. */
export function planHelper(command: readonly string[]): ProcessOptions {
  // A process's current directory cannot be deleted or ejected.
  return planLaunch({ command, directory: systemDirectory(), environment: helperEnvironment() });
}

const ADVICE: Readonly<Record<number, string>> = {
  [ERROR_ELEVATION_REQUIRED]: "Open an elevated terminal and repeat the command",
  [ERROR_CANT_ACCESS_FILE]:
    "A Microsoft Store alias may not start over SSH: install the program itself, or give its path",
  [ERROR_EXE_MACHINE_TYPE_MISMATCH]: "It is damaged, is no program, or is for another processor",
};

export function explainLaunchFailure(image: string, cause: unknown): unknown {
  if (!(cause instanceof Win32Error)) return cause;
  if (cause.code === ERROR_BAD_EXE_FORMAT) return notAProgram(image, cause);
  if (cause.code === ERROR_UNTRUSTED_MOUNT_POINT) return behindUntrustedLink(image, cause);
  const advice = cause.code in ADVICE ? `\n${ADVICE[cause.code]}` : "";
  return new DureError(`Cannot run ${image}: ${describe(cause.code)}${advice}`, { cause });
}
