// Whether processes have work to do. CPU time would not tell: a thread that waits for a processor
// on a loaded machine uses none.

import { ntdll } from "./api.ts";
import { Struct } from "./memory.ts";

const SYSTEM_PROCESS_INFORMATION = { kind: 5, size: 256, next: 0, threadCount: 4, pid: 80 };
const SYSTEM_THREAD_INFORMATION = { size: 80, state: 68 };
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004;
/** Ready, Running, Standby, Transition and DeferredReady. */
const RUNNABLE_STATES = [1, 2, 3, 6, 7];

let table: Struct | undefined;

/** Whether a thread of one of these processes is running or waiting for a processor. */
export function isAnyRunnable(pids: readonly number[]): boolean {
  const [process, thread] = [SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION];
  const processes = readProcessTable();
  for (let at = 0, next = -1; processes && next !== 0; at += next) {
    next = processes.u32(at + process.next);
    const pid = processes.u32(at + process.pid);
    // Process 0 is the idle process, whose threads always run.
    if (pid === 0 || !pids.includes(pid)) continue;
    for (let index = 0; index < processes.u32(at + process.threadCount); index++) {
      const state = processes.u32(at + process.size + index * thread.size + thread.state);
      if (RUNNABLE_STATES.includes(state)) return true;
    }
  }
  // Not knowing must lengthen a wait, and never shorten it.
  return processes === undefined;
}

function readProcessTable(): Struct | undefined {
  for (table ??= new Struct(256 * 1024);; table = new Struct(table.bytes.length * 2)) {
    const { kind } = SYSTEM_PROCESS_INFORMATION;
    const status = ntdll().NtQuerySystemInformation(kind, table.bytes, table.bytes.length, null);
    if (status !== STATUS_INFO_LENGTH_MISMATCH) return status === 0 ? table : undefined;
  }
}
