// Files that are known by their hash: written when missing or changed, and held so that they stay.

import { displayPath } from "../../src/support/display_path.ts";
import { DureError } from "../../src/support/errors.ts";
import { BCRYPT, kernel32 } from "./api.ts";
import {
  check,
  checkNtStatus,
  ERROR_ACCESS_DENIED,
  ERROR_ALREADY_EXISTS,
  ERROR_SHARING_VIOLATION,
  MISSING_FILE_CODES,
  unlessCode,
} from "./error.ts";
import { MOVEFILE_REPLACE_EXISTING, RETRY_DELAYS_MS, writeAll } from "./file.ts";
import {
  CREATE_ALWAYS,
  FILE_SHARE_READ,
  GENERIC_READ,
  GENERIC_WRITE,
  type Handle,
  openHandle,
} from "./handle.ts";
import { type Bound, library } from "./library.ts";
import { Struct, wide } from "./memory.ts";
import { kindOf, systemDirectory } from "./paths.ts";

const BCRYPT_SHA256_ALG_HANDLE = 0x41n;
/** Well above any pinned file. A larger one is cut short here, and so fails its hash. */
const LARGEST_FILE_BYTES = 4 * 1024 * 1024;
/** What a virus scanner, or another dure that is writing the same file, causes for a moment. */
const CONTENDED = [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_ALREADY_EXISTS];

let bcrypt: Bound<typeof BCRYPT> | undefined;

/** Through Windows, since Web Crypto has no synchronous digest. */
function sha256(bytes: Uint8Array<ArrayBuffer>): string {
  bcrypt ??= library(`${systemDirectory()}\\bcrypt.dll`, BCRYPT)();
  const digest = new Uint8Array(32);
  checkNtStatus(
    "BCryptHash",
    bcrypt.BCryptHash(BCRYPT_SHA256_ALG_HANDLE, null, 0, bytes, bytes.length, digest, 32),
  );
  return digest.toHex();
}

export function readHandleBytes(file: Handle, path: string): Uint8Array<ArrayBuffer> {
  const [api, size, call] = [kernel32(), new Struct(8), `Reading ${displayPath(path)}`];
  check(call, api.GetFileSizeEx(file.value, size.bytes));
  const bytes = new Uint8Array(Math.min(Number(size.u64()), LARGEST_FILE_BYTES));
  check(call, api.ReadFile(file.value, bytes, bytes.length, size.bytes, null));
  return bytes.subarray(0, size.u32());
}

/**
 * Opens the file at `path` if it has `hash`, and otherwise first writes `original()` there. While
 * the handle is open, nobody can change, replace or move the file. Any number of processes may do
 * this at once.
 */
export function holdPinned(
  path: string,
  hash: string,
  original: () => Uint8Array<ArrayBuffer>,
): Handle {
  const attempt = (): Handle | undefined => {
    const held = holdIfSound(path, hash);
    if (held) return held;
    const bytes = original();
    if (sha256(bytes) !== hash) {
      throw new DureError(`dure's copy of ${path.split("\\").at(-1)} has the wrong hash`);
    }
    writeAtomically(path, bytes);
    return holdIfSound(path, hash);
  };
  for (const delay of RETRY_DELAYS_MS) {
    const held = unlessCode(CONTENDED, attempt);
    if (held) return held;
    kernel32().Sleep(delay);
  }
  const held = attempt();
  if (!held) throw new DureError(`${displayPath(path)} changes whenever it is written`);
  return held;
}

function holdIfSound(path: string, hash: string): Handle | undefined {
  using unlessSound = new DisposableStack();
  const file = unlessSound.use(unlessCode(
    MISSING_FILE_CODES,
    () => openHandle(path, { access: GENERIC_READ, share: FILE_SHARE_READ }),
  ));
  if (!file || sha256(readHandleBytes(file, path)) !== hash) return undefined;
  unlessSound.move();
  return file;
}

/** No flush: a file that a power cut has torn fails its hash, and is written again. */
function writeAtomically(path: string, bytes: Uint8Array): void {
  const api = kernel32();
  const staging = `${path}.${crypto.randomUUID()}.tmp`;
  const flags = kindOf(path) === "file" ? MOVEFILE_REPLACE_EXISTING : 0;
  try {
    {
      using file = openHandle(staging, { access: GENERIC_WRITE, disposition: CREATE_ALWAYS });
      writeAll(file, displayPath(staging), bytes);
    }
    check(`Writing ${displayPath(path)}`, api.MoveFileExW(wide(staging), wide(path), flags));
  } finally {
    api.DeleteFileW(wide(staging));
  }
}
