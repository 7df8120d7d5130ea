// A log may lie on a share that hangs, so every call on it runs on a pool thread. Overlapped I/O
// would not do: opening is always synchronous, and so is a write that makes a file longer.

import type { LogFile } from "../../src/ports/folder.ts";
import { displayPath } from "../../src/support/display_path.ts";
import { ntdll } from "./api.ts";
import { checkNtStatus } from "./error.ts";
import { FILE_SHARE_ALL } from "./handle.ts";
import { Struct, wide } from "./memory.ts";
import { extendedPath } from "./paths.ts";

const FILE_WRITE_DATA = 2;
/** With no other write access, every write lands at the end, whoever else is writing. */
const FILE_APPEND_DATA = 4;
const SYNCHRONIZE = 0x10_0000;
const FILE_OPEN_IF = 3;
const FILE_SYNCHRONOUS_IO_NONALERT = 0x20;
const FILE_NON_DIRECTORY_FILE = 0x40;
const OBJ_CASE_INSENSITIVE = 0x40;
const OBJECT_ATTRIBUTES = { size: 48, name: 16, flags: 24 };
const UNICODE_STRING = { size: 16, buffer: 8 };
const IO_STATUS_BLOCK = { size: 16, information: 8 };
const PIPE_PATH = /^\\\\[?.]\\pipe\\/i;

/** An OBJECT_ATTRIBUTES, followed by all that it points to, so that those live as long. */
function objectAttributes(path: string): Struct {
  const name = wide(extendedPath(path).replace(/^\\\\[?.]/, "\\??"));
  const [stringAt, nameAt] = [OBJECT_ATTRIBUTES.size, OBJECT_ATTRIBUTES.size + UNICODE_STRING.size];
  const nameBytes = name.byteLength - 2;
  const attributes = new Struct(nameAt + name.byteLength);
  return attributes
    .setU32(0, OBJECT_ATTRIBUTES.size)
    .setU64(OBJECT_ATTRIBUTES.name, attributes.address + BigInt(stringAt))
    .setU32(OBJECT_ATTRIBUTES.flags, OBJ_CASE_INSENSITIVE)
    // Its length and its capacity, of 16 bits each.
    .setU32(stringAt, nameBytes * 0x1_0001)
    .setU64(stringAt + UNICODE_STRING.buffer, attributes.address + BigInt(nameAt))
    .setWide(nameAt, name);
}

export async function openLogFile(path: string): Promise<LogFile> {
  const api = ntdll();
  const [opened, io] = [new Struct(8), new Struct(IO_STATUS_BLOCK.size)];
  const status = await api.NtCreateFile(
    opened.bytes,
    // A pipe has no end to append at, and gives that bit another meaning.
    (PIPE_PATH.test(extendedPath(path)) ? FILE_WRITE_DATA : FILE_APPEND_DATA) | SYNCHRONIZE,
    objectAttributes(path).bytes,
    io.bytes,
    null,
    0,
    FILE_SHARE_ALL,
    FILE_OPEN_IF,
    FILE_SYNCHRONOUS_IO_NONALERT | FILE_NON_DIRECTORY_FILE,
    null,
    0,
  );
  checkNtStatus(`Opening ${displayPath(path)}`, status);
  const handle = opened.u64();
  return {
    async append(bytes) {
      for (let rest = bytes as Uint8Array<ArrayBuffer>; rest.length > 0;) {
        checkNtStatus(
          `Writing ${displayPath(path)}`,
          await api.NtWriteFile(handle, 0n, null, null, io.bytes, rest, rest.length, null, null),
        );
        rest = rest.subarray(io.u32(IO_STATUS_BLOCK.information));
      }
    },
    close: async () => void await api.NtClose(handle),
  };
}
