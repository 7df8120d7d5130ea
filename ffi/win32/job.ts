import { kernel32 } from "./api.ts";
import { check } from "./error.ts";
import { CURRENT_PROCESS, Handle } from "./handle.ts";
import { Struct } from "./memory.ts";

export const JOB_OBJECT_LIMIT_BREAKAWAY_OK = 0x800;
export const JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK = 0x1000;
export const JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000;
const ACCOUNTING = { kind: 1, size: 48, activeProcesses: 40 };
const PROCESS_IDS = { kind: 3, count: 4, first: 8, most: 1024 };
const EXTENDED_LIMITS = { kind: 9, size: 144, flags: 16 };

/** A job whose members die with its handle, and so with this process. Nobody inherits it. */
export function createLifetimeJob(allowBreakaway: boolean): Handle {
  using unlessReady = new DisposableStack();
  const job = new Handle("CreateJobObjectW", kernel32().CreateJobObjectW(null, null));
  const breakaway = allowBreakaway ? JOB_OBJECT_LIMIT_BREAKAWAY_OK : 0;
  setLimits(unlessReady.use(job), JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | breakaway);
  unlessReady.move();
  return job;
}

/** Closes a lifetime job and leaves its members running. */
export function releaseJob(job: Handle): void {
  using _job = job;
  setLimits(job, JOB_OBJECT_LIMIT_BREAKAWAY_OK);
}

function setLimits(job: Handle, limitFlags: number): void {
  const { kind, size, flags } = EXTENDED_LIMITS;
  const { bytes } = new Struct(size).setU32(flags, limitFlags);
  check(
    "SetInformationJobObject",
    kernel32().SetInformationJobObject(job.value, kind, bytes, size),
  );
}

/** Undefined if the job cannot be read. */
export function processCount(job: Handle): number | undefined {
  const { kind, size, activeProcesses } = ACCOUNTING;
  const accounting = new Struct(size);
  // A null handle would mean the job that this process is in.
  const isRead = job.value !== 0n &&
    kernel32().QueryInformationJobObject(job.value, kind, accounting.bytes, size, null);
  return isRead ? accounting.u32(activeProcesses) : undefined;
}

/** The ids of the job's processes, up to 1,024 of them. */
export function processIds(job: Handle): number[] {
  const { kind, count, first, most } = PROCESS_IDS;
  const list = new Struct(first + most * 8);
  if (job.value === 0n) return [];
  // With too many processes this fails, but still gives those that fit.
  kernel32().QueryInformationJobObject(job.value, kind, list.bytes, list.bytes.length, null);
  return Array.from({ length: list.u32(count) }, (_, index) => list.u32(first + index * 8));
}

/** The limit flags of the innermost job around this process. Windows shows no outer one. */
export function ownJobLimits(): number | "no job" | "unknown" {
  const api = kernel32();
  const inJob = new Struct(4);
  if (!api.IsProcessInJob(CURRENT_PROCESS, 0n, inJob.bytes)) return "unknown";
  if (inJob.u32() === 0) return "no job";
  const { kind, size, flags } = EXTENDED_LIMITS;
  const limits = new Struct(size);
  return api.QueryInformationJobObject(0n, kind, limits.bytes, size, null)
    ? limits.u32(flags)
    : "unknown";
}
