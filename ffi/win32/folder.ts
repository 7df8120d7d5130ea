import { sleep, systemClock } from "../../src/ports/clock.ts";
import type { Folder, Lock } from "../../src/ports/folder.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import {
  check,
  ERROR_ACCESS_DENIED,
  ERROR_ALREADY_EXISTS,
  ERROR_FILE_EXISTS,
  ERROR_NO_MORE_FILES,
  ERROR_PATH_NOT_FOUND,
  ERROR_SHARING_VIOLATION,
  hasCode,
  MISSING_FILE_CODES,
  unlessCode,
  Win32Error,
} from "./error.ts";
import {
  createDirectories,
  MOVEFILE_REPLACE_EXISTING,
  readHandleText,
  RETRY_DELAYS_MS,
  writeAll,
} from "./file.ts";
import {
  CREATE_ALWAYS,
  FILE_SHARE_READ,
  GENERIC_READ,
  GENERIC_WRITE,
  type Handle,
  INVALID_HANDLE_VALUE,
  openHandle,
  type OpenOptions,
} from "./handle.ts";
import { fromWide, Struct, wide } from "./memory.ts";
import { extendedPath } from "./paths.ts";
import { privateDirectoryAttributes } from "./security.ts";

const DELETE = 0x1_0000;
const FILE_FLAG_DELETE_ON_CLOSE = 0x400_0000;
const FILE_DISPOSITION_INFO = 4;
const FILE_DISPOSITION_INFO_EX = 21;
const DELETE_WITH_POSIX_SEMANTICS = 3;
const FILE_RENAME_INFO = { kind: 22, nameBytes: 16, name: 20 };
const REPLACE_WITH_POSIX_SEMANTICS = 3;
const WIN32_FIND_DATAW = { size: 592, name: 44 };

/** Virus scanners, indexers and our own readers hold files for a moment. That is not a refusal. */
async function patiently<T>(attempt: () => T): Promise<T> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return attempt();
    } catch (error) {
      if (!hasCode(error, ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION)) throw error;
    }
    await sleep(systemClock, delay);
  }
  return attempt();
}

/** Unlike MoveFileExW, this is not stopped by someone who reads `target`. Not every volume has it. */
function replaceOpenFile(source: string, target: string): boolean {
  using file = openHandle(source, { access: DELETE });
  const name = wide(target);
  const { bytes } = new Struct(FILE_RENAME_INFO.name + name.byteLength)
    .setU32(0, REPLACE_WITH_POSIX_SEMANTICS)
    .setU32(FILE_RENAME_INFO.nameBytes, 2 * target.length)
    .setWide(FILE_RENAME_INFO.name, name);
  const { kind } = FILE_RENAME_INFO;
  return kernel32().SetFileInformationByHandle(file.value, kind, bytes, bytes.length) !== 0;
}

export class WindowsFolder implements Folder {
  #root: string;

  constructor(readonly path: string) {
    this.#root = extendedPath(path).replace(/\\$/, "");
  }

  pathOf(name: string): string {
    return `${this.path}\\${name}`;
  }

  list(): string[] {
    const api = kernel32();
    const found = new Struct(WIN32_FIND_DATAW.size);
    const name = new Uint16Array(found.bytes.buffer, WIN32_FIND_DATAW.name);
    const call = `Listing ${this.path}`;
    const search = api.FindFirstFileW(wide(`${this.#root}\\*`), found.bytes);
    if (search === INVALID_HANDLE_VALUE) {
      const code = api.GetLastError();
      if (MISSING_FILE_CODES.includes(code)) return [];
      throw new Win32Error(call, code);
    }
    const names: string[] = [];
    do names.push(fromWide(name)); while (api.FindNextFileW(search, found.bytes));
    const code = api.GetLastError();
    api.FindClose(search);
    if (code !== ERROR_NO_MORE_FILES) throw new Win32Error(call, code);
    return names.filter((name) => name !== "." && name !== "..");
  }

  read(name: string): Promise<string | undefined> {
    return this.#withExisting(
      name,
      GENERIC_READ,
      (file) => readHandleText(file, this.pathOf(name)),
    );
  }

  async write(name: string, text: string): Promise<void> {
    using file = await patiently(() =>
      this.#create(name, { access: GENERIC_WRITE, disposition: CREATE_ALWAYS })
    );
    writeAll(file, this.pathOf(name), new TextEncoder().encode(text));
    // The error code of a nonblocking call stays behind on its thread.
    if (!await kernel32().FlushFileBuffers(file.value)) {
      throw new DureError(`Writing ${this.pathOf(name)} failed: the disk did not take it`);
    }
  }

  rename(from: string, to: string, { replace }: { replace: boolean }): Promise<boolean> {
    const [source, target] = [this.#full(from), this.#full(to)];
    const flags = replace ? MOVEFILE_REPLACE_EXISTING : 0;
    return patiently(() => {
      if (kernel32().MoveFileExW(wide(source), wide(target), flags)) return true;
      const code = kernel32().GetLastError();
      if (code === ERROR_ALREADY_EXISTS || code === ERROR_FILE_EXISTS) return false;
      if (replace && code === ERROR_ACCESS_DENIED && replaceOpenFile(source, target)) return true;
      throw new Win32Error(`Writing ${this.pathOf(to)}`, code);
    });
  }

  async deleteIf(name: string, test: (text: string) => boolean): Promise<boolean> {
    const path = this.pathOf(name);
    return await this.#withExisting(name, GENERIC_READ + DELETE, (file) => {
      if (!test(readHandleText(file, path))) return false;
      const mark = (kind: number, value: number, size: number): number => {
        const information = new Struct(4).setU32(0, value).bytes;
        return kernel32().SetFileInformationByHandle(file.value, kind, information, size);
      };
      // The first way frees the name at once, whoever has the file open. Not every volume has it.
      check(
        `Deleting ${path}`,
        mark(FILE_DISPOSITION_INFO_EX, DELETE_WITH_POSIX_SEMANTICS, 4) ||
          mark(FILE_DISPOSITION_INFO, 1, 1),
      );
      return true;
    }) ?? false;
  }

  async lock(name: string): Promise<Lock | undefined> {
    try {
      const file = await patiently(() =>
        this.#create(name, {
          access: GENERIC_WRITE + DELETE,
          share: FILE_SHARE_READ,
          disposition: CREATE_ALWAYS,
          flags: FILE_FLAG_DELETE_ON_CLOSE,
        })
      );
      return {
        label: (text) => writeAll(file, this.pathOf(name), new TextEncoder().encode(text)),
        [Symbol.dispose]: () => file[Symbol.dispose](),
      };
    } catch (error) {
      if (!hasCode(error, ERROR_SHARING_VIOLATION)) throw error;
    }
  }

  protect(name: string): Promise<Disposable> {
    return patiently(() =>
      openHandle(this.#full(name), { access: GENERIC_READ, share: FILE_SHARE_READ })
    );
  }

  /**
   * The file is never open across an `await`, where it would hold up its replacement. A retry opens
   * it anew, since a refusal may mean that another process has just deleted it.
   */
  #withExisting<T>(name: string, access: number, use: (file: Handle) => T): Promise<T | undefined> {
    return patiently(() => {
      using file = unlessCode(MISSING_FILE_CODES, () => openHandle(this.#full(name), { access }));
      return file && use(file);
    });
  }

  #create(name: string, options: OpenOptions): Handle {
    const file = unlessCode([ERROR_PATH_NOT_FOUND], () => openHandle(this.#full(name), options));
    if (file) return file;
    createDirectories(this.#root, privateDirectoryAttributes());
    return openHandle(this.#full(name), options);
  }

  #full(name: string): string {
    return `${this.#root}\\${name}`;
  }
}
