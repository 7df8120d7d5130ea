import { checkErrno, cString, Descriptor, libc, O_CLOEXEC, O_RDONLY, PosixError } from "./libc.ts";

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly session: number;
  /** It has ended and only waits for its parent to notice. */
  readonly zombie: boolean;
}

/** Offsets in a `struct linux_dirent64`. */
const RECORD_LENGTH = 16;
const NAME = 19;
/** ENOENT and ESRCH. */
const GONE = [2, 3];

const decoder = new TextDecoder();
const stat = new Uint8Array(512);

/** Every process in `/proc`. Deno's own file calls would need `--allow-all` there. */
export function listProcesses(): ProcessEntry[] {
  return listIds("/proc").flatMap((pid) => {
    const fields = readStat(`/proc/${pid}`);
    if (!fields) return [];
    const [state, parent, , session] = fields;
    // A process whose first thread has ended shows as a zombie while its others run on.
    const zombie = "ZX".includes(state) && Number(fields[17]) <= 1;
    return { pid, parent: Number(parent), session: Number(session), zombie };
  });
}

/** Whether a thread of the process is running, or waiting for a processor or a disk. */
export function hasRunnableThread(pid: number): boolean {
  const threads = `/proc/${pid}/task`;
  try {
    return listIds(threads).some((id) => /[RD]/.test(readStat(`${threads}/${id}`)?.[0] ?? ""));
  } catch (error) {
    if (error instanceof PosixError && GONE.includes(error.code)) return false;
    throw error;
  }
}

/** The fields of a `stat` file from the state on, or nothing if its process has gone. */
function readStat(folder: string): string[] | undefined {
  const api = libc();
  const fd = api.open(cString(`${folder}/stat`), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return undefined;
  const length = api.read(fd, stat, BigInt(stat.length));
  api.close(fd);
  if (length <= 0) return undefined;
  // The name, in brackets, may itself hold brackets and spaces.
  const text = decoder.decode(stat.subarray(0, length));
  return text.slice(text.lastIndexOf(")") + 2).split(" ", 18);
}

/** The numbered entries of a folder in `/proc`. */
export function listIds(folder: string): number[] {
  const api = libc();
  using proc = new Descriptor(`open ${folder}`, api.open(cString(folder), O_RDONLY | O_CLOEXEC));
  const records = new Uint8Array(32 * 1024);
  const view = new DataView(records.buffer);
  const pids: number[] = [];
  for (;;) {
    const length = checkErrno(
      "getdents64",
      api.getdents64(proc.fd, records, BigInt(records.length)),
    );
    if (length === 0) return pids;
    for (let at = 0; at < length; at += view.getUint16(at + RECORD_LENGTH, true)) {
      const name = records.subarray(at + NAME, records.indexOf(0, at + NAME));
      const pid = Number(String.fromCharCode(...name));
      if (pid > 0) pids.push(pid);
    }
  }
}
