// A process's private memory, and how often its threads have woken.

import { kernel32 } from "../../ffi/win32/api.ts";
import { check } from "../../ffi/win32/error.ts";
import { Handle } from "../../ffi/win32/handle.ts";
import { Struct } from "../../ffi/win32/memory.ts";

const PROCESS_QUERY_AND_READ = 0x400 | 0x10;
const MEMORY_COUNTERS = { size: 80, pagefileUsage: 56 };
const SYSTEM_PROCESS_INFORMATION = 5;
const PROCESS_ENTRY = { size: 256, next: 0, threads: 4, pid: 80 };
const THREAD_ENTRY = { size: 80, id: 48, contextSwitches: 64 };
/** Wine counts no context switches, but shows the Linux files that do. */
const LINUX_PROCESSES = "Z:/proc";

let libraries;
function api() {
  return libraries ??= {
    ...Deno.dlopen("kernel32.dll", {
      K32GetProcessMemoryInfo: { result: "i32", parameters: ["usize", "buffer", "u32"] },
    }).symbols,
    ...Deno.dlopen("ntdll.dll", {
      NtQuerySystemInformation: { result: "i32", parameters: ["u32", "buffer", "u32", "buffer"] },
      wine_get_version: { optional: true, result: "pointer", parameters: [] },
    }).symbols,
  };
}

/** Committed memory on Windows; on Wine, resident anonymous memory. */
export function privateMegabytes(pid) {
  using process = new Handle("OpenProcess", kernel32().OpenProcess(PROCESS_QUERY_AND_READ, 0, pid));
  const counters = new Struct(MEMORY_COUNTERS.size);
  const ok = api().K32GetProcessMemoryInfo(process.value, counters.bytes, MEMORY_COUNTERS.size);
  check("GetProcessMemoryInfo", ok);
  const bytes = Number(counters.u64(MEMORY_COUNTERS.pagefileUsage));
  if (bytes === 0) throw new Error("Private memory is not counted");
  return bytes / 1e6;
}

/**
 * Calls `start`, which gives a `pid` among other things, and adds `contextSwitches()`.
 *
 * @param argument Part of the new process's command line. Wine does not tell its Linux pid.
 */
export async function observe(argument, start) {
  if (!api().wine_get_version) {
    const started = await start();
    return { ...started, contextSwitches: () => windowsSwitches(started.pid) };
  }
  const before = linuxProcesses(argument);
  const started = await start();
  const found = [...linuxProcesses(argument).difference(before)];
  if (found.length !== 1) throw new Error(`${found.length} new processes have "${argument}"`);
  return { ...started, contextSwitches: () => linuxSwitches(found[0]) };
}

/** By thread, since a thread that ends takes its count along. */
function windowsSwitches(pid) {
  const table = new Struct(16 * 1024 * 1024);
  const { bytes } = table;
  const status = api().NtQuerySystemInformation(
    SYSTEM_PROCESS_INFORMATION,
    bytes,
    bytes.length,
    null,
  );
  if (status !== 0) throw new Error(`NtQuerySystemInformation failed with ${status}`);
  let at = 0;
  while (table.u32(at + PROCESS_ENTRY.pid) !== pid) {
    if (table.u32(at + PROCESS_ENTRY.next) === 0) throw new Error(`Process ${pid} has ended`);
    at += table.u32(at + PROCESS_ENTRY.next);
  }
  return new Map(Array.from({ length: table.u32(at + PROCESS_ENTRY.threads) }, (_, index) => {
    const thread = at + PROCESS_ENTRY.size + index * THREAD_ENTRY.size;
    return [table.u32(thread + THREAD_ENTRY.id), table.u32(thread + THREAD_ENTRY.contextSwitches)];
  }));
}

function linuxSwitches(folder) {
  return new Map(
    numberedIn(`${folder}/task`).map((thread) => {
      const [, count = 0] = /^voluntary_ctxt_switches:\s*(\d+)/m.exec(read(`${thread}/status`)) ??
        [];
      return [thread, Number(count)];
    }),
  );
}

function linuxProcesses(argument) {
  const has = (folder) => read(`${folder}/cmdline`).includes(argument);
  return new Set(numberedIn(LINUX_PROCESSES).filter(has));
}

function numberedIn(folder) {
  const names = Array.from(Deno.readDirSync(folder), ({ name }) => name);
  return names.filter((name) => /^\d+$/.test(name)).map((name) => `${folder}/${name}`);
}

/** Nothing, for a process or thread that has just ended. */
function read(path) {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return "";
  }
}
