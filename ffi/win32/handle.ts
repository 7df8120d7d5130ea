import { displayPath } from "../../src/support/display_path.ts";
import { kernel32 } from "./api.ts";
import { Win32Error } from "./error.ts";
import { Struct, wide } from "./memory.ts";

export const INVALID_HANDLE_VALUE = 0xffff_ffff_ffff_ffffn;
/** The pseudo-handle that `GetCurrentProcess` returns. */
export const CURRENT_PROCESS = INVALID_HANDLE_VALUE;

/** Owns one kernel handle. Closing it twice is safe. */
export class Handle implements Disposable {
  #value: bigint;

  /** Takes what `call` has just returned, or throws its error. */
  constructor(call: string, value: bigint) {
    if (value === 0n || value === INVALID_HANDLE_VALUE) throw new Win32Error(call);
    this.#value = value;
  }

  /** Zero once closed, so that a late call fails instead of reaching a reused handle. */
  get value(): bigint {
    return this.#value;
  }

  [Symbol.dispose](): void {
    if (this.#value !== 0n) kernel32().CloseHandle(this.#value);
    this.#value = 0n;
  }
}

/** A handle of our own to what `value` refers to. Undefined if Windows refuses. */
export function copyHandle(value: bigint, access: number): Handle | undefined {
  const [self, copy] = [CURRENT_PROCESS, new Struct(8)];
  const isCopied = kernel32().DuplicateHandle(self, value, self, copy.bytes, access, 0, 0);
  return isCopied ? new Handle("DuplicateHandle", copy.u64()) : undefined;
}

export const PROCESS_TERMINATE = 1;
export const GENERIC_READ = 0x8000_0000;
export const GENERIC_WRITE = 0x4000_0000;
export const GENERIC_READ_WRITE = 0xc000_0000;
export const FILE_SHARE_READ = 1;
export const FILE_SHARE_ALL = 7;
export const CREATE_ALWAYS = 2;
export const OPEN_EXISTING = 3;

export interface OpenOptions {
  readonly access: number;
  readonly share?: number;
  readonly disposition?: number;
  readonly flags?: number;
  readonly security?: Uint8Array<ArrayBuffer>;
}

/** Opens a file, directory or pipe. By default it must exist, and others may do anything to it. */
export function openHandle(path: string, options: OpenOptions): Handle {
  const { access, share = FILE_SHARE_ALL, disposition = OPEN_EXISTING, flags = 0 } = options;
  const call = `Opening ${displayPath(path)}`;
  const security = options.security ?? null;
  return new Handle(
    call,
    kernel32().CreateFileW(wide(path), access, share, security, disposition, flags, 0n),
  );
}
