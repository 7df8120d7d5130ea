// Windows processes and jobs, seen from outside the product.

import { assertEquals } from "@std/assert";
import { kernel32 } from "../../ffi/win32/api.ts";
import { check } from "../../ffi/win32/error.ts";
import { waitForExit } from "../../ffi/win32/exit_watch.ts";
import { Handle } from "../../ffi/win32/handle.ts";
import { Struct, wideAt } from "../../ffi/win32/memory.ts";
import { windowsProcesses } from "../../ffi/win32/processes.ts";
import { sleep, systemClock } from "../../src/ports/clock.ts";
import { DEADLINE_MS } from "./dure.ts";

export const BREAKAWAY = 0x800;
export const SILENT_BREAKAWAY = 0x1000;
export const KILL_ON_CLOSE = 0x2000;

const PROCESS_SET_QUOTA_AND_TERMINATE = 0x101;
const QUERY_WAIT_AND_TERMINATE = 0x10_0401;
const THREAD_QUERY_INFORMATION = 0x40;
const THREAD_SUSPEND_COUNT = 35;
const SYSTEM_PROCESS_INFORMATION = 5;
const SYSTEM_EXTENDED_HANDLE_INFORMATION = 64;
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004;
const POLL_MS = 5;

let bound;

function api() {
  return bound ??= {
    ...Deno.dlopen("kernel32.dll", {
      AssignProcessToJobObject: { result: "i32", parameters: ["usize", "usize"] },
      OpenThread: { result: "usize", parameters: ["u32", "i32", "u32"] },
    }).symbols,
    ...Deno.dlopen("ntdll.dll", {
      NtQuerySystemInformation: { result: "u32", parameters: ["u32", "buffer", "u32", "buffer"] },
      NtQueryInformationThread: {
        result: "u32",
        parameters: ["usize", "u32", "buffer", "u32", "buffer"],
      },
    }).symbols,
  };
}

function systemInformation(kind) {
  const needed = new Struct(4).setU32(0, 64 * 1024);
  for (;;) {
    const table = new Struct(2 * needed.u32());
    const { bytes } = table;
    const status = api().NtQuerySystemInformation(kind, bytes, bytes.length, needed.bytes);
    if (status === 0) return table;
    assertEquals(status, STATUS_INFO_LENGTH_MISMATCH);
  }
}

export function handleCount({ pid }) {
  const table = systemInformation(SYSTEM_EXTENDED_HANDLE_INFORMATION);
  let count = 0;
  for (let i = 0; i < table.u32(); i++) if (table.u32(16 + 40 * i + 8) === pid) count++;
  return count;
}

/** Every process, as `{ pid, createdAt, parent, name, privateBytes, onlyThread }`. */
export function processTable() {
  const table = systemInformation(SYSTEM_PROCESS_INFORMATION);
  const processes = [];
  for (let at = 0;; at += table.u32(at)) {
    processes.push({
      createdAt: table.u64(at + 32),
      name: table.u64(at + 64) ? wideAt(table.u64(at + 64)).toLowerCase() : "",
      pid: table.u32(at + 80),
      parent: table.u32(at + 88),
      privateBytes: Number(table.u64(at + 184)),
      onlyThread: table.u32(at + 4) === 1 ? table.u32(at + 304) : undefined,
    });
    if (table.u32(at) === 0) return processes;
  }
}

export function isRunning(process) {
  return windowsProcesses.stateOf(process) === "running";
}

/**
 * Whether it has yet to run its first instruction. CreateProcess makes a process suspended and then
 * resumes it, so a parent that is killed inside that call leaves its child like this for good.
 */
export function isUnstarted({ onlyThread = 0 }) {
  const value = api().OpenThread(THREAD_QUERY_INFORMATION, 0, onlyThread);
  if (value === 0n) return false;
  using thread = new Handle("OpenThread", value);
  const count = new Struct(4);
  api().NtQueryInformationThread(thread.value, THREAD_SUSPEND_COUNT, count.bytes, 4, null);
  return count.u32() > 0;
}

/** Ends a process as Task Manager does. Nothing happens if its pid has passed to another. */
export function terminate(process) {
  return windowsProcesses.terminate(process, DEADLINE_MS);
}

/** Asks until `probe` gives something, for changes that Windows sends no notice of. */
export async function eventually(what, probe) {
  const deadline = systemClock.now() + DEADLINE_MS;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (systemClock.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(systemClock, POLL_MS);
  }
}

/** A job such as a launcher puts around a shell. A process's second job nests in its first. */
export class Job {
  handle = new Handle("CreateJobObjectW", kernel32().CreateJobObjectW(null, null));

  constructor(limits) {
    const information = new Struct(144).setU32(16, limits).bytes;
    const job = this.handle.value;
    check("Limiting a job", kernel32().SetInformationJobObject(job, 9, information, 144));
  }

  add(pid) {
    using process = new Handle(
      "OpenProcess",
      kernel32().OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, pid),
    );
    check("Joining a job", api().AssignProcessToJobObject(this.handle.value, process.value));
    return this;
  }

  /** What runs in it, nested jobs included. */
  processes() {
    return processTable().filter(({ pid }) => {
      using member = this.#open(pid);
      return member !== undefined;
    });
  }

  /** Ends one of its processes as Task Manager does. */
  async terminate({ pid }) {
    using member = this.#open(pid);
    kernel32().TerminateProcess(member.value, 1);
    await waitForExit(member);
  }

  #open(pid) {
    const value = kernel32().OpenProcess(QUERY_WAIT_AND_TERMINATE, 0, pid);
    if (value === 0n) return undefined;
    const process = new Handle("OpenProcess", value);
    const isMember = new Struct(4);
    kernel32().IsProcessInJob(value, this.handle.value, isMember.bytes);
    if (isMember.u32() && kernel32().WaitForSingleObject(value, 0) !== 0) return process;
    process[Symbol.dispose]();
  }

  [Symbol.dispose]() {
    this.handle[Symbol.dispose]();
  }
}
