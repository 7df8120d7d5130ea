import { checkErrno, cString, Descriptor, libc, O_CLOEXEC, O_RDONLY } from "./libc.ts";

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

/** Every process in `/proc`. Deno's own file calls would need `--allow-all` there. */
export function listProcesses(): ProcessEntry[] {
  const api = libc();
  const decoder = new TextDecoder();
  const stat = new Uint8Array(512);
  return listPids().flatMap((pid) => {
    const fd = api.open(cString(`/proc/${pid}/stat`), O_RDONLY | O_CLOEXEC);
    if (fd < 0) return [];
    const length = api.read(fd, stat, BigInt(stat.length));
    api.close(fd);
    if (length <= 0) return [];
    // The name, in brackets, may itself hold brackets and spaces.
    const text = decoder.decode(stat.subarray(0, length));
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ", 18);
    const [state, parent, , session] = fields;
    // A process whose first thread has ended shows as a zombie while its others run on.
    const zombie = "ZX".includes(state) && Number(fields[17]) <= 1;
    return { pid, parent: Number(parent), session: Number(session), zombie };
  });
}

function listPids(): number[] {
  const api = libc();
  using proc = new Descriptor("open /proc", api.open(cString("/proc"), O_RDONLY | O_CLOEXEC));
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
