import type { ExitStatus } from "../../src/ports/pseudoconsole.ts";
import { DureError } from "../../src/support/errors.ts";
import {
  checkErrno,
  cString,
  Descriptor,
  errno,
  libc,
  O_CLOEXEC,
  O_RDONLY,
  PosixError,
} from "./libc.ts";
import { hasData, poller, READABLE } from "./poller.ts";
import { hasRunnableThread, listIds, listProcesses, type ProcessEntry } from "./process_table.ts";

const SYS_PIDFD_OPEN = 434n;
const RLIMIT_LOCKS = 10;
const SIGKILL = 9;
const ESRCH = 3;
const EINTR = 4;
const LOCK_EX = 2;
const P_PID = 1;
const WNOHANG = 0x1;
const WEXITED = 0x4;
const WNOWAIT = 0x1000000;
const CLD_EXITED = 1;

/** Signals 1 to 31. */
const SIGNAL_NAMES = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM " +
  "STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

/**
 * An app and all that it starts.
 *
 * Linux has no job object that an ordinary user can count on, and a daemon sheds its parent, its
 * session, its descriptors and often its environment. What it keeps is its resource limits. So the
 * tree is tagged with a random, huge value of `RLIMIT_LOCKS`, which Linux has ignored since 2.4.
 */
export class ProcessTree {
  readonly pid: number;
  readonly exited: Promise<ExitStatus>;
  #tag = crypto.getRandomValues(new BigUint64Array(1))[0] >> 2n | 1n << 62n;
  #allowBreakaway: boolean;
  #known = { pids: new Set<number>(), members: [] as number[] };

  /** @param spawn Starts the app as a session leader, and returns its id. */
  constructor(spawn: () => number, allowBreakaway: boolean) {
    const api = libc();
    this.#allowBreakaway = allowBreakaway;
    this.pid = withTag(this.#tag, spawn);
    try {
      this.exited = exitOf(openProcess(this.pid)).then(() => this.#status(WNOWAIT));
    } catch (cause) {
      api.kill(-this.pid, SIGKILL);
      api.waitid(P_PID, this.pid, new Uint8Array(128), WEXITED);
      throw new DureError(
        `Cannot watch the app: ${(cause as PosixError).message}\n` +
          "dure needs Linux 5.3 or later, and a free file descriptor",
        { cause },
      );
    }
    // It fails only if other code collects our child, and then whoever asks is told.
    this.exited.catch(() => {});
  }

  /** Kills every process of the tree and waits until they are gone. Call this once. */
  async end(): Promise<void> {
    const api = libc();
    // A process may fork between the listing and its signal, hence the rounds.
    for (;;) {
      const killed = this.#members().filter((pid) => api.kill(pid, SIGKILL) === 0);
      if (killed.length === 0) break;
      for (const pid of killed) await whenGone(pid);
    }
    await this.exited;
    // Until now the zombie has kept its id, which is also the session's, from being reused.
    this.#status(0);
  }

  /** Whether any thread of the tree is running, or waiting for a processor or a disk. */
  isRunnable(): boolean {
    if (hasRunnableThread(this.pid)) return true;
    // Reading every process's entry is slow, and only a new process can have joined the tree.
    const pids = new Set(listIds("/proc"));
    if (!pids.isSubsetOf(this.#known.pids)) this.#known.members = this.#members();
    this.#known.pids = pids;
    return this.#known.members.some((pid) => pids.has(pid) && hasRunnableThread(pid));
  }

  #members(): number[] {
    const all = listProcesses();
    const children = Map.groupBy(all, ({ parent }) => parent);
    const withDescendants = (roots: ProcessEntry[]): Set<ProcessEntry> => {
      const found = new Set(roots);
      for (const { pid } of found) children.get(pid)?.forEach((child) => found.add(child));
      return found;
    };
    let members = all.filter(({ session }) => session === this.pid);
    if (!this.#allowBreakaway) {
      // What another thread started while our limit held the tag has it too, but is not ours. As a
      // container's first process we also inherit every orphan, and cannot tell the two apart.
      const ownChildren = Deno.pid === 1 ? [] : children.get(Deno.pid) ?? [];
      const others = withDescendants(ownChildren.filter(({ pid }) => pid !== this.pid));
      const tagged = all.filter((entry) => !others.has(entry) && this.#isTagged(entry.pid));
      members = [...withDescendants([...members, ...tagged])];
    }
    // The app goes first, or it could see a child die and exit with a status of its own.
    return members.filter(({ zombie }) => !zombie).map(({ pid }) => pid)
      .sort((a, b) => Number(b === this.pid) - Number(a === this.pid));
  }

  #isTagged(pid: number): boolean {
    const limits = new BigUint64Array(2);
    return pid !== Deno.pid && libc().prlimit(pid, RLIMIT_LOCKS, null, limits) === 0 &&
      limits[0] === this.#tag;
  }

  #status(options: number): ExitStatus {
    const info = new Int32Array(32);
    checkErrno("waitid", libc().waitid(P_PID, this.pid, info, WEXITED | WNOHANG | options));
    const [, , reason, , , , value] = info;
    if (reason === CLD_EXITED) return { code: value };
    return { code: 128 + value, signal: `SIG${SIGNAL_NAMES.split(" ")[value - 1] ?? value}` };
  }
}

/** Calls `spawn` while this process has the tag, so that the child has it from its first moment. */
function withTag(tag: bigint, spawn: () => number): number {
  const api = libc();
  // Limits belong to the process, so its threads take turns: `deno test --parallel` has several.
  // They share no memory, but can all lock this folder, which no other user may open.
  const path = cString("/proc/self/fd");
  using turn = new Descriptor("open /proc/self/fd", api.open(path, O_RDONLY | O_CLOEXEC));
  while (api.flock(turn.fd, LOCK_EX) < 0 && errno() === EINTR);
  const limits = new BigUint64Array(2);
  checkErrno("prlimit", api.prlimit(0, RLIMIT_LOCKS, null, limits));
  // Under a finite hard limit this fails, which leaves sessions and parents to go by.
  api.prlimit(0, RLIMIT_LOCKS, new BigUint64Array([tag, limits[1]]), null);
  try {
    return spawn();
  } finally {
    api.prlimit(0, RLIMIT_LOCKS, limits, null);
  }
}

function openProcess(pid: number): Descriptor {
  return new Descriptor("pidfd_open", libc().syscall(SYS_PIDFD_OPEN, BigInt(pid), 0n));
}

/** Waits for a process to end, then closes its descriptor. */
async function exitOf(process: Descriptor): Promise<void> {
  using _owned = process;
  // The poller may wake us for an earlier holder of the same descriptor number.
  while (!hasData(process)) await poller().ready(process, READABLE);
  await poller().forget(process);
}

async function whenGone(pid: number): Promise<void> {
  try {
    await exitOf(openProcess(pid));
  } catch (error) {
    if (!(error instanceof PosixError && error.code === ESRCH)) throw error;
  }
}
