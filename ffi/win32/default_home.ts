import { kernel32 } from "./api.ts";
import { wide } from "./memory.ts";
import { canonicalPath, extendedPath, kindOf, knownFolder } from "./paths.ts";
import { privateDirectoryAttributes } from "./security.ts";

/** Where Windows puts the folders that a packaged app makes in the local application data. */
const PACKAGE_CACHE = /\\Packages\\[^\\]+\\LocalCache\\/i;

/** What {@link chooseHome} needs of the disk. */
export interface HomeDisk {
  exists(path: string): boolean;
  /** Gives where the new folder really is, or undefined if none was made. */
  create(path: string): string | undefined;
  /** False unless the folder was empty. */
  remove(path: string): boolean;
}

/**
 * The store is `usual` unless this process would be the one to create it, under a packaged (MSIX)
 * parent. Windows would then hide it inside that package, where no other shell finds its sessions.
 * So it goes to `spare` instead, which every later dure looks for first.
 */
export function chooseHome(usual: string, spare: string, disk: HomeDisk): string {
  if (disk.exists(spare)) return spare;
  if (disk.exists(usual) || !PACKAGE_CACHE.test(disk.create(usual) ?? "")) return usual;
  if (!disk.remove(usual)) return usual;
  disk.create(spare);
  return spare;
}

const windowsDisk: HomeDisk = {
  exists: (path) => kindOf(path) === "directory",
  create: (path) =>
    kernel32().CreateDirectoryW(wide(extendedPath(path)), privateDirectoryAttributes())
      ? canonicalPath(path)
      : undefined,
  remove: (path) => kernel32().RemoveDirectoryW(wide(extendedPath(path))) !== 0,
};

export function defaultHome(): string {
  const usual = `${knownFolder("local application data")}\\dure`;
  return chooseHome(usual, `${knownFolder("profile")}\\.dure-store`, windowsDisk);
}
