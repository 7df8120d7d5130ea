// The system's table of processes and their threads, which needs no access to any of them.

import type { ListedProcess } from "../../src/ports/processes.ts";
import { ntdll } from "./api.ts";
import { fromUnits, Struct } from "./memory.ts";

const SYSTEM_PROCESS_INFORMATION = {
  ...{ kind: 5, size: 256, next: 0, threadCount: 4, createdAt: 32 },
  ...{ nameBytes: 56, nameAddress: 64, pid: 80, parentPid: 88 },
};
const SYSTEM_THREAD_INFORMATION = { size: 80, state: 68 };
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004;
/** Ready, Running, Standby, Transition and DeferredReady. */
const RUNNABLE_STATES = [1, 2, 3, 6, 7];

let buffer: Struct | undefined;

/**
 * Whether a thread of one of these processes is running or waiting for a processor. CPU time would
 * not tell: a thread that waits for a processor on a loaded machine uses none.
 */
export function isAnyRunnable(pids: readonly number[]): boolean {
  const [process, thread] = [SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION];
  const table = readTable();
  // Not knowing must lengthen a wait, and never shorten it.
  if (!table) return true;
  for (const at of entriesOf(table)) {
    if (!pids.includes(table.u32(at + process.pid))) continue;
    for (let index = 0; index < table.u32(at + process.threadCount); index++) {
      const state = table.u32(at + process.size + index * thread.size + thread.state);
      if (RUNNABLE_STATES.includes(state)) return true;
    }
  }
  return false;
}

export function listWindowsProcesses(): ListedProcess[] {
  const process = SYSTEM_PROCESS_INFORMATION;
  const table = readTable();
  if (!table) return [];
  const { address, bytes } = table;
  return Array.from(entriesOf(table), (at) => {
    // The name is further on in the same buffer.
    const units = table.u16(at + process.nameBytes) / 2;
    const nameAt = units && Number(table.u64(at + process.nameAddress) - address);
    return {
      pid: table.u32(at + process.pid),
      parentPid: table.u32(at + process.parentPid),
      createdAt: table.u64(at + process.createdAt),
      name: fromUnits(new Uint16Array(bytes.buffer, nameAt, units)),
    };
  });
}

/** The offset of each process's entry. */
function* entriesOf(table: Struct): Generator<number> {
  const process = SYSTEM_PROCESS_INFORMATION;
  for (let at = 0, next = -1; next !== 0; at += next) {
    next = table.u32(at + process.next);
    // Process 0 is the idle process, whose threads always run. An ended process has no threads.
    if (table.u32(at + process.pid) !== 0 && table.u32(at + process.threadCount) > 0) yield at;
  }
}

/** Valid until the next call. */
function readTable(): Struct | undefined {
  for (buffer ??= new Struct(256 * 1024);; buffer = new Struct(buffer.bytes.length * 2)) {
    const { kind } = SYSTEM_PROCESS_INFORMATION;
    const status = ntdll().NtQuerySystemInformation(kind, buffer.bytes, buffer.bytes.length, null);
    if (status !== STATUS_INFO_LENGTH_MISMATCH) return status === 0 ? buffer : undefined;
  }
}
