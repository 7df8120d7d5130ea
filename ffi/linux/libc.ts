import { DureError } from "../../src/support/errors.ts";

const INT = "i32";
const SIZE = "usize";
const BUFFER = "buffer";

const SYMBOLS = {
  __errno_location: { parameters: [], result: "pointer" },
  environ: { type: "pointer" },
  strerror: { parameters: [/* errnum */ INT], result: "pointer" },
  strlen: { parameters: [/* s */ "pointer"], result: INT },

  open: { parameters: [/* path */ BUFFER, /* flags */ INT], result: INT },
  close: { parameters: [/* fd */ INT], result: INT },
  read: { parameters: [/* fd */ INT, /* buf */ BUFFER, /* count */ SIZE], result: INT },
  write: { parameters: [/* fd */ INT, /* buf */ BUFFER, /* count */ SIZE], result: INT },
  ioctl: { parameters: [/* fd */ INT, /* op */ SIZE, /* argp */ BUFFER], result: INT },
  flock: { parameters: [/* fd */ INT, /* op */ INT], result: INT },
  access: { parameters: [/* path */ BUFFER, /* mode */ INT], result: INT },
  getdents64: { parameters: [/* fd */ INT, /* dirp */ BUFFER, /* count */ SIZE], result: INT },

  unlockpt: { parameters: [/* fd */ INT], result: INT },
  ptsname_r: { parameters: [/* fd */ INT, /* buf */ BUFFER, /* size */ SIZE], result: INT },
  cfmakeraw: { parameters: [/* termios */ BUFFER], result: "void" },
  tcgetattr: { parameters: [/* fd */ INT, /* termios */ BUFFER], result: INT },
  tcsetattr: { parameters: [/* fd */ INT, /* when */ INT, /* termios */ BUFFER], result: INT },

  poll: { parameters: [/* fds */ BUFFER, /* nfds */ SIZE, /* timeout */ INT], result: INT },
  eventfd: { parameters: [/* initval */ INT, /* flags */ INT], result: INT },
  epoll_create1: { parameters: [/* flags */ INT], result: INT },
  epoll_ctl: {
    parameters: [/* epfd */ INT, /* op */ INT, /* fd */ INT, /* event */ BUFFER],
    result: INT,
  },
  epoll_wait: {
    parameters: [/* epfd */ INT, /* events */ BUFFER, /* n */ INT, /* timeout */ INT],
    result: INT,
    nonblocking: true,
  },

  posix_spawn: {
    parameters: [
      /* pid */ BUFFER,
      /* path */ BUFFER,
      /* actions */ BUFFER,
      /* attr */ BUFFER,
      /* argv */ BUFFER,
      /* envp */ BUFFER,
    ],
    result: INT,
  },
  posix_spawn_file_actions_init: { parameters: [/* actions */ BUFFER], result: INT },
  posix_spawn_file_actions_destroy: { parameters: [/* actions */ BUFFER], result: INT },
  posix_spawn_file_actions_addopen: {
    parameters: [
      /* actions */ BUFFER,
      /* fd */ INT,
      /* path */ BUFFER,
      /* flags */ INT,
      /* mode */ INT,
    ],
    result: INT,
  },
  posix_spawn_file_actions_adddup2: {
    parameters: [/* actions */ BUFFER, /* fd */ INT, /* newfd */ INT],
    result: INT,
  },
  posix_spawn_file_actions_addchdir_np: {
    parameters: [/* actions */ BUFFER, /* path */ BUFFER],
    result: INT,
  },
  // From glibc 2.34.
  posix_spawn_file_actions_addclosefrom_np: {
    parameters: [/* actions */ BUFFER, /* from */ INT],
    result: INT,
    optional: true,
  },
  posix_spawnattr_init: { parameters: [/* attr */ BUFFER], result: INT },
  posix_spawnattr_setflags: { parameters: [/* attr */ BUFFER, /* flags */ INT], result: INT },
  posix_spawnattr_setsigdefault: { parameters: [/* attr */ BUFFER, /* set */ BUFFER], result: INT },

  // For pidfd_open, which the C library wraps only from glibc 2.36.
  syscall: { parameters: [/* number */ SIZE, /* first */ SIZE, /* second */ SIZE], result: INT },
  waitid: {
    parameters: [/* idtype */ INT, /* id */ INT, /* infop */ BUFFER, /* options */ INT],
    result: INT,
  },
  kill: { parameters: [/* pid */ INT, /* sig */ INT], result: INT },
  prlimit: {
    parameters: [/* pid */ INT, /* resource */ INT, /* new */ BUFFER, /* old */ BUFFER],
    result: INT,
  },
} as const satisfies Deno.ForeignLibraryInterface;

export type Libc = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

// These values are the same on x86-64 and arm64.
export const O_RDONLY = 0;
export const O_RDWR = 2;
export const O_NOCTTY = 0x100;
export const O_NONBLOCK = 0x800;
export const O_CLOEXEC = 0x80000;
export const EAGAIN = 11;

let loaded: { api: Libc; errno: Int32Array } | undefined;

function load(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  if (Deno.build.os !== "linux") {
    throw new DureError(
      `dure cannot open a terminal on ${Deno.build.os}\nRun it on Windows, or on Linux with glibc`,
    );
  }
  const api = Deno.dlopen("libc.so.6", SYMBOLS).symbols;
  const errno = Deno.UnsafePointerView.getArrayBuffer(api.__errno_location()!, 4);
  return loaded = { api, errno: new Int32Array(errno) };
}

/** The C library, loaded on first use. */
export function libc(): Libc {
  return load().api;
}

/** Read this straight after the call that failed: any other call may replace it. */
export function errno(): number {
  return load().errno[0];
}

/** The system's words for an error number, such as "Permission denied". */
export function describeErrno(code: number): string {
  return Deno.UnsafePointerView.getCString(libc().strerror(code)!);
}

/** A call into the C library failed. */
export class PosixError extends DureError {
  override name = "PosixError";

  constructor(readonly call: string, readonly code: number = errno()) {
    super(`${call} failed: ${describeErrno(code)} (errno ${code})`);
  }
}

/** Passes on the result of a call that reports failure as -1. */
export function checkErrno(call: string, result: number): number {
  if (result < 0) throw new PosixError(call);
  return result;
}

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${text}\0`);
}

/** An open file descriptor. Closing it twice is safe. */
export class Descriptor implements Disposable {
  #fd: number;

  /** @param result What `call` returned. */
  constructor(call: string, result: number) {
    this.#fd = checkErrno(call, result);
  }

  /** -1 once closed, so that a late call fails and cannot reach whatever reuses the number. */
  get fd(): number {
    return this.#fd;
  }

  [Symbol.dispose](): void {
    if (this.#fd >= 0) libc().close(this.#fd);
    this.#fd = -1;
  }
}
