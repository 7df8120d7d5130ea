import { systemClock } from "../../src/ports/clock.ts";
import type { DetachedProcess, Owner, Processes } from "../../src/ports/processes.ts";
import { FORCED_EXIT_CODE } from "../../src/ports/pseudoconsole.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { type Child, createProcess, exitCodeOf, type ProcessOptions } from "./create_process.ts";
import {
  check,
  ERROR_ACCESS_DENIED,
  ERROR_INVALID_PARAMETER,
  hasCode,
  Win32Error,
} from "./error.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, Handle, openHandle, PROCESS_TERMINATE } from "./handle.ts";
import {
  JOB_OBJECT_LIMIT_BREAKAWAY_OK,
  JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
  JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK,
  ownJobLimits,
} from "./job.ts";
import { explainLaunchFailure, locate, planHelper } from "./launch.ts";
import { Struct } from "./memory.ts";
import { absolutePath } from "./paths.ts";
import { listWindowsProcesses } from "./process_table.ts";
import { inheritableAttributes, isElevated } from "./security.ts";

/** SYNCHRONIZE and QUERY_LIMITED_INFORMATION. Asking for more is refused across logons. */
const INSPECT = 0x10_1000;
const DETACHED_PROCESS = 8;
const CREATE_BREAKAWAY_FROM_JOB = 0x100_0000;
const NULL_DEVICE = "\\\\.\\NUL";
const WAIT_OBJECT_0 = 0;
const WAIT_TIMEOUT = 0x102;

function openProcess(pid: number, access: number): Handle {
  return new Handle(`Opening process ${pid}`, kernel32().OpenProcess(access, 0, pid));
}

function creationTime(process: Handle): bigint {
  const [created, ignored] = [new Struct(8), new Struct(8).bytes];
  check(
    "GetProcessTimes",
    kernel32().GetProcessTimes(process.value, created.bytes, ignored, ignored, ignored),
  );
  return created.u64();
}

/** By waiting, since the status that means "still running" is also one that apps can exit with. */
function hasExited(process: Handle): boolean {
  const result = kernel32().WaitForSingleObject(process.value, 0);
  if (result !== WAIT_OBJECT_0 && result !== WAIT_TIMEOUT) throw new Win32Error("Waiting");
  return result === WAIT_OBJECT_0;
}

/** A handle that is known to be `owner`, alive. Undefined if it is gone; throws if unsure. */
function openOwner(owner: Owner, access: number): Handle | undefined {
  using unlessLive = new DisposableStack();
  try {
    const process = unlessLive.use(openProcess(owner.pid, access));
    if (creationTime(process) !== owner.createdAt || hasExited(process)) return undefined;
    unlessLive.move();
    return process;
  } catch (error) {
    if (hasCode(error, ERROR_INVALID_PARAMETER)) return undefined;
    throw error;
  }
}

function watchDetached({ pid, process }: Child): DetachedProcess {
  const watching = new AbortController();
  const exited = Promise.withResolvers<number>();
  waitForExit(process, watching.signal)
    .then((ended) => ended && exited.resolve(exitCodeOf(process)))
    .catch(exited.reject)
    .finally(() => process[Symbol.dispose]());
  return {
    pid,
    exited: exited.promise,
    terminate: () => void kernel32().TerminateProcess(process.value, FORCED_EXIT_CODE),
    [Symbol.dispose]: () => watching.abort(),
  };
}

/** Starts a process outside this one's job, or inside if the job forbids that and may hold it. */
function breakAway(options: ProcessOptions, tied: boolean): Child {
  try {
    // No new process group: that would switch Ctrl+C off for everything below.
    return createProcess({ ...options, flags: DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB });
  } catch (cause) {
    const limits = ownJobLimits();
    const exits = JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    const isHeld = typeof limits === "number" && !(limits & exits);
    if (!isHeld || !hasCode(cause, ERROR_ACCESS_DENIED)) throw cause;
    // The jobs of a CI step, a scheduled task and `Start-Process -Wait` only keep count.
    if (tied || !(limits & JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)) {
      return createProcess({ ...options, flags: DETACHED_PROCESS });
    }
    throw new DureError(
      "Cannot start a session: the program that launched dure keeps it in a job that forbids " +
        "breakaway, so the session would not outlive it\n" +
        "Start dure.exe directly from your shell, or add --tied to start the session anyway",
      { cause },
    );
  }
}

export const windowsProcesses: Processes = {
  ownPid: Deno.pid,
  list: listWindowsProcesses,
  locate,
  isElevated,

  identify(pid) {
    using process = openProcess(pid, INSPECT);
    return { pid, createdAt: creationTime(process) };
  },

  stateOf(owner) {
    try {
      using process = openOwner(owner, INSPECT);
      return process ? "running" : "gone";
    } catch {
      return "unknown";
    }
  },

  async terminate(owner, timeoutMs) {
    using process = openOwner(owner, INSPECT | PROCESS_TERMINATE);
    if (!process) return false;
    // This also fails for a process that is already on its way out, so the wait has the last word.
    const refused = !kernel32().TerminateProcess(process.value, FORCED_EXIT_CODE);
    const cause = refused ? new Win32Error(`Ending process ${owner.pid}`) : undefined;
    const late = new AbortController();
    using _timer = systemClock.after(timeoutMs, () => late.abort());
    if (await waitForExit(process, late.signal)) return true;
    throw cause ?? new DureError(`Process ${owner.pid} has not ended after ${timeoutMs / 1000} s`);
  },

  startDetached([program, ...args], { tied = false } = {}) {
    const plan = planHelper([absolutePath(program), ...args]);
    // Deno counts on having standard handles. deno.exe supplies any that are missing, but the
    // runtime of a compiled program does not.
    using stdio = openHandle(NULL_DEVICE, {
      access: GENERIC_READ_WRITE,
      security: inheritableAttributes(),
    });
    try {
      return watchDetached(breakAway({ ...plan, stdio }, tied));
    } catch (error) {
      throw explainLaunchFailure(plan.image, error);
    }
  },

  ownTie() {
    const limits = ownJobLimits();
    if (limits === "unknown") return "unknown";
    return limits !== "no job" && limits & JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
      ? "confirmed"
      : "none";
  },
};
