// Finds the file that a command names. CreateProcessW's own search would try the current directory
// first, where anyone may have left a file, and would miss every .cmd shim.

import type { Program } from "../../src/ports/processes.ts";
import { DureError } from "../../src/support/errors.ts";

/** What Windows can start without being told of an interpreter. */
const RUNNABLE = /\.(exe|com|bat|cmd)$/i;
const DEFAULT_PATHEXT = ".COM;.EXE;.BAT;.CMD";
const ABSOLUTE = /^([a-z]:[\\/]|[\\/]{2})/i;

export interface Search {
  /** The absolute directory that the app will start in. */
  readonly directory: string;
  readonly path?: string;
  readonly pathExt?: string;
  isFile(path: string): boolean;
  /** Whether it leads through a link that this logon may not follow. */
  isUntrusted?(path: string): boolean;
}

export function findProgram(name: string, search: Search): Program {
  const { rule, stems } = placesFor(name, search);
  const extensions = (search.pathExt || DEFAULT_PATHEXT).split(";")
    .map((extension) => extension.trim().toLowerCase())
    .filter((extension) => RUNNABLE.test(extension));
  // The bare name is tried last, and never on PATH: npm leaves a sh script under it.
  const suffixes = RUNNABLE.test(name) ? [""] : rule === "PATH" ? extensions : [...extensions, ""];
  const find = (suffixes: string[]) =>
    stems.values().flatMap((stem) => suffixes.map((suffix) => stem + suffix)).find(search.isFile);

  const image = find(suffixes);
  if (image) return { image, rule };
  const script = find(["", ".ps1"]);
  if (script) throw notAProgram(script);
  const untrusted = stems.find((stem) => search.isUntrusted?.(stem));
  if (untrusted) throw behindUntrustedLink(untrusted);
  // Other tools take a whole command line as one argument.
  const unquote = /\s/.test(name) && "If that is a program and its arguments, leave the quotes off";
  if (rule !== "PATH") {
    throw new DureError(
      `Cannot run "${name}": there is no file ${stems[0]}\n${unquote || "Check its path"}`,
    );
  }
  const isHere = suffixes.some((suffix) => search.isFile(join(search.directory, name + suffix)));
  throw new DureError(
    `Cannot run "${name}": it is not on PATH\n` +
      (isHere ? `To run the one in this directory, write .\\${name}` : unquote ||
        "Give its full path; for a shell's own command, run the shell, as in: cmd /c dir"),
  );
}

export function notAProgram(path: string, cause?: Error): DureError {
  const interpreter = /\.ps1$/i.test(path) ? "pwsh -File" : "INTERPRETER";
  return new DureError(
    `Cannot run ${path}: it is not a Windows program\n` +
      `If it is a script, name its interpreter first: ${interpreter} "${path}"`,
    { cause },
  );
}

export function behindUntrustedLink(path: string, cause?: Error): DureError {
  return new DureError(
    `Cannot reach ${path}: this logon may not follow links that a user made (error 448)\n` +
      "Give the path that the link leads to, such as a version's folder in place of Scoop's \"current\"",
    { cause },
  );
}

function placesFor(name: string, search: Search): { rule: Program["rule"]; stems: string[] } {
  if (ABSOLUTE.test(name)) return { rule: "absolute path", stems: [name.replaceAll("/", "\\")] };
  if (/[\\/]|^[a-z]:/i.test(name)) {
    const relative = name.replace(/^([a-z]:)?[\\/]*/i, "");
    return { rule: "launch directory", stems: [join(search.directory, relative)] };
  }
  // An entry may be quoted, and may then hold a semicolon. A relative one would mean "here".
  const entries = (search.path ?? "").match(/("[^"]*"|[^;])+/g) ?? [];
  const directories = entries.map((entry) => entry.replaceAll('"', "").trim());
  return {
    rule: "PATH",
    stems: directories.filter((entry) => ABSOLUTE.test(entry)).map((entry) => join(entry, name)),
  };
}

function join(directory: string, name: string): string {
  return `${directory.replace(/[\\/]+$/, "")}\\${name}`.replaceAll("/", "\\");
}
