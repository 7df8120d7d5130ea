// The one place that knows how dure starts more of itself.

import { DureError } from "../../src/support/errors.ts";

/** The permissions that dure runs with, in every form. */
export const PERMISSION_FLAGS: readonly string[] = [
  "--allow-ffi",
  "--allow-read",
  "--allow-write",
  "--no-prompt",
];

/**
 * All of Deno's flags for dure, which the compile task bakes in. Left to itself, V8 lets the heap of
 * a busy supervisor grow by another 50 MB.
 */
export const RUNTIME_FLAGS: readonly string[] = [
  ...PERMISSION_FLAGS,
  "--v8-flags=--optimize-for-size",
];

/** The hidden commands, and the module that is each one when dure runs from source. */
const ROLE_MODULES = {
  __supervisor: "./supervisor_main.ts",
  __probe: "./probe_main.ts",
} as const;

/** Where dure can be found. With neither, it is the library's source inside another program. */
export interface Origin {
  /** A dure.exe. A bundled or compiled program that uses the library must name one. */
  readonly executable?: string;
  /** For dure's own command line: the URL of its entry module. */
  readonly main?: string;
}

/** The command line `dure`, as it is running now: the exe, the bundle or the source. */
export function dureCommand(main: string): string[] {
  return Deno.build.standalone ? [Deno.execPath()] : denoCommand(main);
}

/** The command that starts a process in `role`. */
export function roleCommand(
  role: keyof typeof ROLE_MODULES,
  { executable, main }: Origin = {},
): string[] {
  if (executable !== undefined) return [executable, role];
  const isSource = !Deno.build.standalone && import.meta.url.endsWith(".ts");
  if (isSource) return [...denoCommand(import.meta.resolve(ROLE_MODULES[role])), role];
  if (main !== undefined) return [...dureCommand(main), role];
  // Our own entry is now the user's program, which must not be started a second time.
  throw new DureError(
    "A bundled or compiled program cannot start dure's helper processes by itself\n" +
      'Pass the path of a dure.exe as the "executable" option',
  );
}

/** The command of the helper that tells the state of a console's input. */
export function inputWatcherCommand(origin: Origin): string[] {
  return [...roleCommand("__probe", origin), "input"];
}

function denoCommand(entry: string): string[] {
  // The bundle needs no config, and must not pick one up from the folders around it.
  const config = entry.endsWith(".ts") ? "--no-lock" : "--no-config";
  return [Deno.execPath(), "run", "--quiet", config, ...RUNTIME_FLAGS, entry];
}

/**
 * Gives up every permission but FFI, which is all that sessions use. That includes imports from the
 * hosts that `deno run` allows by default. Imports of dure's own modules need none.
 */
export function keepOnlyFfi(): void {
  for (const name of ["read", "write", "import"] as const) Deno.permissions.revokeSync({ name });
}
