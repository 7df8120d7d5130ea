import { DureError } from "../src/errors.ts";

/** The permissions that dure runs with, in every form. The compile task bakes in the same. */
export const PERMISSION_FLAGS: readonly string[] = [
  "--allow-ffi",
  "--allow-read",
  "--allow-write",
  "--no-prompt",
];

/**
 * The command that starts another dure process. The caller adds its role, such as `__supervisor`.
 *
 * @param main The URL of the command line's entry module. Without it, this is the library inside
 * some other program, which must not be started a second time.
 */
export function ownCommand(main?: string): string[] {
  if (main !== undefined && Deno.build.standalone) return [Deno.execPath()];
  if (main === undefined && (Deno.build.standalone || !import.meta.url.endsWith(".ts"))) {
    throw new DureError(
      "A bundled or compiled program cannot start dure's helper processes by itself\n" +
        'Pass the path of a dure.exe as the "executable" option',
    );
  }
  const entry = main ?? import.meta.resolve("./roles.ts");
  // The bundle needs no config, and must not pick one up from the folders around it.
  const config = entry.endsWith(".ts") ? "--no-lock" : "--no-config";
  return [Deno.execPath(), "run", "--quiet", config, ...PERMISSION_FLAGS, entry];
}
