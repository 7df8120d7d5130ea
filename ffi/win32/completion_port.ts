// The process's one completion port, and the one wait on it. Every pipe's I/O ends here.

import { INFINITE, kernel32 } from "./api.ts";
import { check, ERROR_IO_PENDING, Win32Error } from "./error.ts";
import { Handle, INVALID_HANDLE_VALUE } from "./handle.ts";
import { Struct } from "./memory.ts";

const FILE_SKIP_COMPLETION_PORT_ON_SUCCESS = 1;
const FILE_SKIP_SET_EVENT_ON_HANDLE = 2;
const OVERLAPPED = { size: 32, status: 0, transferred: 8 };
const OVERLAPPED_ENTRY = { size: 32, overlapped: 8 };
const ENTRIES_PER_WAIT = 64;

class CompletionPort {
  #handle = new Handle(
    "CreateIoCompletionPort",
    // The wait moves between pool threads, so the port must not limit how many are running.
    kernel32().CreateIoCompletionPort(INVALID_HANDLE_VALUE, 0n, 0n, 0xffff),
  );
  #entries = new Struct(OVERLAPPED_ENTRY.size * ENTRIES_PER_WAIT);
  #count = new Struct(4);
  /** By OVERLAPPED address. Being here is what keeps an operation's memory alive. */
  #pending = new Map<bigint, { file: Handle; onPacket: () => void }>();
  #waiting = false;

  constructor() {
    // A test module or a worker ends before its process does. Deno then frees this memory, and a
    // read left pending would later write into whatever took its place.
    addEventListener("unload", () => {
      for (const { file } of this.#pending.values()) kernel32().CancelIoEx(file.value, null);
    });
  }

  add(file: Handle): void {
    const api = kernel32();
    if (api.CreateIoCompletionPort(file.value, this.#handle.value, 0n, 0) === 0n) {
      throw new Win32Error("CreateIoCompletionPort");
    }
    const modes = FILE_SKIP_COMPLETION_PORT_ON_SUCCESS | FILE_SKIP_SET_EVENT_ON_HANDLE;
    check(
      "SetFileCompletionNotificationModes",
      api.SetFileCompletionNotificationModes(file.value, modes),
    );
  }

  post(overlapped: Struct): void {
    check(
      "PostQueuedCompletionStatus",
      kernel32().PostQueuedCompletionStatus(this.#handle.value, 0, 0n, overlapped.bytes),
    );
  }

  expect(address: bigint, file: Handle, onPacket: () => void): void {
    this.#pending.set(address, { file, onPacket });
    if (!this.#waiting) this.#wait();
  }

  /** Runs only while something is pending, so that an idle program can end. */
  async #wait(): Promise<void> {
    this.#waiting = true;
    while (this.#pending.size > 0) {
      const ok = await kernel32().GetQueuedCompletionStatusEx(
        this.#handle.value,
        this.#entries.bytes,
        ENTRIES_PER_WAIT,
        this.#count.bytes,
        INFINITE,
        0,
      );
      if (!ok) throw new Error("The completion port has failed");
      for (let i = 0; i < this.#count.u32(); i++) {
        const address = this.#entries.u64(i * OVERLAPPED_ENTRY.size + OVERLAPPED_ENTRY.overlapped);
        const expected = this.#pending.get(address);
        this.#pending.delete(address);
        expected?.onPacket();
      }
    }
    this.#waiting = false;
  }
}

let shared: CompletionPort | undefined;

function port(): CompletionPort {
  return shared ??= new CompletionPort();
}

/** Routes the overlapped I/O of `file` through the port. */
export function joinPort(file: Handle): void {
  port().add(file);
}

/** A slot for one overlapped call at a time on a handle that has joined the port. */
export class Operation {
  #call: string;
  #file: Handle;
  #overlapped = new Struct(OVERLAPPED.size);
  #address = this.#overlapped.address;
  /** Windows uses this buffer until the packet arrives, whatever the caller drops. */
  #held: unknown;
  #pending: Promise<number> | undefined;

  constructor(call: string, file: Handle) {
    this.#call = call;
    this.#file = file;
  }

  /**
   * Makes the call through `issue`, and gives the number of bytes that it moved: at once if it has
   * already finished, otherwise as a promise.
   */
  start(
    buffer: unknown,
    issue: (overlapped: Uint8Array<ArrayBuffer>) => number,
  ): number | Promise<number> {
    const api = kernel32();
    if (issue(this.#overlapped.bytes.fill(0))) return this.#overlapped.u32(OVERLAPPED.transferred);
    const code = api.GetLastError();
    if (code !== ERROR_IO_PENDING) throw new Win32Error(this.#call, code);
    this.#held = buffer;
    return this.#awaitPacket();
  }

  /** Sends a call that finished at once through the port anyway, behind what is waiting there. */
  requeue(): Promise<number> {
    port().post(this.#overlapped);
    return this.#awaitPacket();
  }

  /** Resolves when Windows has let go of the memory. The call may yet succeed. */
  async cancel(): Promise<void> {
    if (!this.#pending) return;
    kernel32().CancelIoEx(this.#file.value, this.#overlapped.bytes);
    await this.#pending.catch(() => {});
  }

  #awaitPacket(): Promise<number> {
    return this.#pending = new Promise((resolve, reject) => {
      port().expect(this.#address, this.#file, () => {
        this.#held = this.#pending = undefined;
        if (this.#overlapped.u32(OVERLAPPED.status) === 0) {
          return resolve(this.#overlapped.u32(OVERLAPPED.transferred));
        }
        // The status is an NTSTATUS. This call does nothing but turn it into a Win32 code.
        const moved = new Struct(4);
        kernel32().GetOverlappedResult(this.#file.value, this.#overlapped.bytes, moved.bytes, 0);
        reject(new Win32Error(this.#call));
      });
    });
  }
}
