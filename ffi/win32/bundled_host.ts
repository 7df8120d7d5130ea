// The console host that dure carries: unpacked once, checked on every load, and never deleted.

import { displayPath } from "../../src/support/display_path.ts";
import { DureError } from "../../src/support/errors.ts";
import { CONPTY } from "./api.ts";
import { BUNDLED_HOST_HASHES, BUNDLED_HOST_VERSION } from "./bundled_host_files.ts";
import { defaultHome } from "./default_home.ts";
import { MISSING_FILE_CODES, unlessCode } from "./error.ts";
import { createDirectories } from "./file.ts";
import { GENERIC_READ, openHandle } from "./handle.ts";
import { type Bound, library } from "./library.ts";
import { extendedPath, knownFolder } from "./paths.ts";
import { holdPinned, readHandleBytes } from "./pinned_file.ts";
import {
  administratorsDirectoryAttributes,
  isElevated,
  privateDirectoryAttributes,
} from "./security.ts";

export interface BundledHost {
  readonly api: Bound<typeof CONPTY>;
  /** Its version and folder, for users. */
  readonly description: string;
}

const PROCESSOR = Deno.build.arch === "aarch64" ? "arm64" : "x64";
const HASHES = BUNDLED_HOST_HASHES[PROCESSOR];
/** dist/conpty, as seen from this source file or from the bundle in dist. */
const PACKAGED = `${import.meta.url.endsWith(".ts") ? "../../dist/" : ""}conpty/${PROCESSOR}`;

const embedded = new Map<string, Uint8Array<ArrayBuffer>>();
let loaded: BundledHost | undefined;

/** Throws, with the reason, if the host cannot be unpacked or loaded. */
export function bundledHost(): BundledHost {
  return loaded ??= loadHostFrom(hostFolder(isElevated()));
}

/**
 * The host also loads DLLs from its own folder. So an elevated one lies where only administrators
 * can write, in a folder that only they can have made.
 */
export function hostFolder(elevated: boolean): string {
  const name = `conpty-${BUNDLED_HOST_VERSION}-${PROCESSOR}`;
  const folder = extendedPath(
    elevated ? `${knownFolder("program files")}\\dure-${name}` : `${defaultHome()}\\${name}`,
  );
  const security = elevated ? administratorsDirectoryAttributes() : privateDirectoryAttributes();
  createDirectories(folder, security);
  return folder;
}

/** Holds both files for good: without its exe, the DLL would silently start the system's host. */
export function loadHostFrom(folder: string): BundledHost {
  using unlessLoaded = new DisposableStack();
  for (const [name, hash] of Object.entries(HASHES)) {
    unlessLoaded.use(holdPinned(`${folder}\\${name}`, hash, () => packagedFile(name)));
  }
  const api = library(`${displayPath(folder)}\\conpty.dll`, CONPTY)();
  unlessLoaded.move();
  embedded.clear();
  return { api, description: `${BUNDLED_HOST_VERSION}, in ${displayPath(folder)}` };
}

/** Only Deno can read what dure.exe embeds. Call this before giving up the read permission. */
export function readEmbeddedHost(): void {
  if (!Deno.build.standalone) return;
  try {
    for (const name of Object.keys(HASHES)) embedded.set(name, packagedFile(name));
  } catch {
    // If the files turn out to be needed, reading them again reports why they cannot be had.
  }
}

function packagedFile(name: string): Uint8Array<ArrayBuffer> {
  if (Deno.build.standalone) {
    return embedded.get(name) ?? Deno.readFileSync(new URL(`${PACKAGED}/${name}`, import.meta.url));
  }
  // A module that came from a registry has no folder.
  const { dirname } = import.meta;
  const path = `${dirname}/${PACKAGED}/${name}`;
  const open = () => openHandle(extendedPath(path), { access: GENERIC_READ });
  using file = dirname === undefined ? undefined : unlessCode(MISSING_FILE_CODES, open);
  if (!file) throw new DureError("This copy of dure does not carry it");
  return readHandleBytes(file, path);
}
