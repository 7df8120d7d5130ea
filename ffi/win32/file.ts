// Synchronous I/O on open files. It goes through kernel32 because a supervisor keeps no permission
// but FFI, and because Deno's own file calls refuse network paths without every permission.

import { displayPath } from "../../src/support/display_path.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { check, ERROR_ALREADY_EXISTS, unlessCode } from "./error.ts";
import type { Handle } from "./handle.ts";
import { Struct, wide } from "./memory.ts";
import { kindOf } from "./paths.ts";

export const MOVEFILE_REPLACE_EXISTING = 1;
/** The pauses between tries at a file that someone else holds: half a second in all. */
export const RETRY_DELAYS_MS = [1, 2, 4, 8, 16, 32, 64, 128, 256];
/** Far more than a record or a config holds: the longest command line takes 200 KB as JSON. */
const LARGEST_TEXT_BYTES = 1024 * 1024;

export function readHandleText(file: Handle, path: string): string {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(16 * 1024);
  const count = new Struct(4);
  let text = "";
  for (let total = 0; total <= LARGEST_TEXT_BYTES; total += count.u32()) {
    const call = `Reading ${path}`;
    check(call, kernel32().ReadFile(file.value, buffer, buffer.length, count.bytes, null));
    // On a disk, only the end of the file makes a read come up short.
    const more = count.u32() === buffer.length;
    text += decoder.decode(buffer.subarray(0, count.u32()), { stream: more });
    if (!more) return text;
  }
  throw new DureError(`${path} is larger than 1 MiB`);
}

export function writeAll(file: Handle, path: string, bytes: Uint8Array): void {
  const count = new Struct(4);
  const call = `Writing ${path}`;
  for (let rest = bytes; rest.length > 0; rest = rest.subarray(count.u32())) {
    const buffer = rest as Uint8Array<ArrayBuffer>;
    check(call, kernel32().WriteFile(file.value, buffer, buffer.length, count.bytes, null));
  }
}

/** Creates the `\\?\` path with `security`, and any missing parents with the default. */
export function createDirectories(path: string, security: Uint8Array<ArrayBuffer> | null): void {
  if (kindOf(path) === "directory") return;
  const parent = path.replace(/\\[^\\]+\\?$/, "");
  // The parent of `\\?\C:\x` is a drive, which is there or is not.
  if (parent.split("\\").length > 4) createDirectories(parent, null);
  const call = `Creating ${displayPath(path)}`;
  unlessCode(
    [ERROR_ALREADY_EXISTS],
    () => check(call, kernel32().CreateDirectoryW(wide(path), security)),
  );
}
