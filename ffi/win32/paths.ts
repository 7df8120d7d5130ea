import { UsageError } from "../../src/support/errors.ts";
import { kernel32, shell32 } from "./api.ts";
import { checkHresult, ERROR_UNTRUSTED_MOUNT_POINT, Win32Error } from "./error.ts";
import { openHandle } from "./handle.ts";
import { fromUnits, fromWide, wide } from "./memory.ts";

const MAX_PATH = 260;
const INVALID_FILE_ATTRIBUTES = 0xffff_ffff;
const FILE_ATTRIBUTE_DIRECTORY = 0x10;
/** Lets a directory be opened. */
const FILE_FLAG_BACKUP_SEMANTICS = 0x200_0000;
const CSIDL = { "local application data": 0x1c, "program files": 0x26, profile: 0x28 };

/** Calls a function that fills a buffer with a path, or returns the size that it needs. */
function fetchPath(call: string, fill: (units: Uint16Array<ArrayBuffer>) => number): string {
  for (let capacity = MAX_PATH;;) {
    const units = new Uint16Array(capacity);
    const length = fill(units);
    if (length === 0) throw new Win32Error(call);
    if (length < capacity) return fromUnits(units.subarray(0, length));
    capacity = length + 1;
  }
}

export function absolutePath(path: string): string {
  // Windows refuses this without setting an error code.
  if (path.trim() === "") throw new UsageError("A path is empty\nName a file or a folder");
  const name = wide(path);
  return fetchPath(
    `Resolving ${path}`,
    (units) => kernel32().GetFullPathNameW(name, units.length, units, null),
  );
}

/** One spelling for each directory: links followed, letter case as on disk. */
export function canonicalPath(path: string): string {
  using directory = openHandle(extendedPath(path), {
    access: 0,
    flags: FILE_FLAG_BACKUP_SEMANTICS,
  });
  try {
    return fetchPath(
      "GetFinalPathNameByHandleW",
      (units) => kernel32().GetFinalPathNameByHandleW(directory.value, units, units.length, 0),
    );
  } catch {
    // Some RAM disks and virtual drives cannot answer. Their paths are still usable.
    return extendedPath(path);
  }
}

/** The absolute `\\?\` form, which may be longer than 260 characters. */
export function extendedPath(path: string): string {
  const absolute = absolutePath(path);
  if (/^\\\\[?.]\\/.test(absolute)) return absolute;
  return absolute.startsWith("\\\\") ? `\\\\?\\UNC${absolute.slice(1)}` : `\\\\?\\${absolute}`;
}

/**
 * Reads attributes only: opening a Store alias, as `stat` does, can fail where running it works. An
 * "untrusted" path leads through a link that a user made, which an SSH logon refuses to follow.
 */
export function kindOf(path: string): "file" | "directory" | "untrusted" | undefined {
  const api = kernel32();
  const name = wide(path.length < MAX_PATH - 1 ? path : extendedPath(path));
  const attributes = api.GetFileAttributesW(name);
  if (attributes === INVALID_FILE_ATTRIBUTES) {
    return api.GetLastError() === ERROR_UNTRUSTED_MOUNT_POINT ? "untrusted" : undefined;
  }
  return attributes & FILE_ATTRIBUTE_DIRECTORY ? "directory" : "file";
}

export function systemDirectory(): string {
  return fetchPath(
    "GetSystemDirectoryW",
    (units) => kernel32().GetSystemDirectoryW(units, units.length),
  );
}

/** A known folder, which unlike `%LOCALAPPDATA%` and its like is the same from every shell. */
export function knownFolder(name: keyof typeof CSIDL): string {
  const units = new Uint16Array(MAX_PATH);
  checkHresult(
    `Finding the ${name} folder`,
    shell32().SHGetFolderPathW(0n, CSIDL[name], 0n, 0, units),
  );
  return fromWide(units);
}
