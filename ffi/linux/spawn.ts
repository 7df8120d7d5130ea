import type { Launch } from "../../src/ports/pseudoconsole.ts";
import { DureError, UsageError } from "../../src/support/errors.ts";
import { cString, describeErrno, errno, libc, O_RDWR, PosixError } from "./libc.ts";

const X_OK = 1;
const POSIX_SPAWN_SETSIGDEF = 0x04;
const POSIX_SPAWN_SETSIGMASK = 0x08;
const POSIX_SPAWN_SETSID = 0x80;

/** Room for any of glibc's opaque spawn structures, the largest of which has 336 bytes. */
const OPAQUE_BYTES = 512;

/** What `execvp` searches when there is no `PATH`. */
const DEFAULT_PATH = "/bin:/usr/bin";

/** Each variable's `NAME=value` C string, by name. Bytes, since a value need not be UTF-8. */
type Variables = Map<string, Uint8Array>;

/**
 * Starts a program as the leader of a new session, with `terminal` as its controlling terminal and
 * its three streams.
 *
 * @returns The process id.
 */
export function spawnOnTerminal(launch: Launch, terminal: Uint8Array<ArrayBuffer>): number {
  const api = libc();
  const { command, directory } = launch;
  refuseUnpassable(launch);
  if (directory !== undefined && api.access(cString(`${directory}/`), X_OK) !== 0) {
    throw new DureError(
      `Cannot start in ${JSON.stringify(directory)}: ${describeErrno(errno())}\n` +
        "Name a directory that exists",
    );
  }
  const variables = variablesOf(launch);
  const program = findProgram(command[0], variables, directory);

  const actions = new Uint8Array(OPAQUE_BYTES);
  const attributes = new Uint8Array(OPAQUE_BYTES);
  api.posix_spawn_file_actions_init(actions);
  try {
    const failure =
      // The first terminal that a session leader opens becomes its controlling terminal.
      api.posix_spawn_file_actions_addopen(actions, 0, terminal, O_RDWR, 0) ||
      api.posix_spawn_file_actions_adddup2(actions, 0, 1) ||
      api.posix_spawn_file_actions_adddup2(actions, 0, 2) ||
      api.posix_spawn_file_actions_addclosefrom_np?.(actions, 3) ||
      api.posix_spawn_file_actions_addchdir_np(actions, cString(directory ?? ".")) ||
      api.posix_spawnattr_init(attributes) ||
      // Deno ignores SIGPIPE, and an ignored or blocked signal would stay so in the app.
      api.posix_spawnattr_setsigdefault(attributes, new Uint8Array(128).fill(0xff)) ||
      api.posix_spawnattr_setflags(
        attributes,
        POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK,
      );
    if (failure) throw new PosixError("Preparing posix_spawn", failure);

    const pid = new Int32Array(1);
    const argv = stringArray(command.map(cString));
    const envp = stringArray([...variables.values()]);
    const code = api.posix_spawn(pid, cString(program), actions, attributes, argv, envp);
    if (code === 0) return pid[0];
    throw new DureError(
      `Cannot run ${JSON.stringify(command[0])}: ${describeErrno(code)}\n` +
        "Check that it is an executable file, and that a script starts with a #! line",
      { cause: new PosixError("posix_spawn", code) },
    );
  } finally {
    api.posix_spawn_file_actions_destroy(actions);
  }
}

/** C would silently cut these short. */
function refuseUnpassable({ command, directory = "", environment, variables }: Launch): void {
  if (!command[0]) throw new UsageError("The command is empty\nName a program to run");
  const entries = Object.entries({ ...environment, ...variables });
  const bad = [...command, directory, ...entries.flat()].find((text) => text.includes("\0"));
  if (bad !== undefined) {
    throw new UsageError(`${JSON.stringify(bad)} holds a NUL character\nRemove it`);
  }
  const [name] = entries.find(([name]) => name === "" || name.includes("=")) ?? [];
  if (name !== undefined) {
    throw new UsageError(
      `${JSON.stringify(name)} cannot name a variable\nUse a name that is not empty and has no "="`,
    );
  }
}

function variablesOf({ environment, variables = {}, unset = [] }: Launch): Variables {
  const all: Variables = environment ? new Map() : ambientVariables();
  const set = ([name, value]: [string, string]) => all.set(name, cString(`${name}=${value}`));
  Object.entries(environment ?? {}).forEach(set);
  for (const name of unset) all.delete(name);
  Object.entries(variables).forEach(set);
  return all;
}

/** This process's variables, read without Deno's `env` permission. */
function ambientVariables(): Variables {
  const all: Variables = new Map();
  const decoder = new TextDecoder();
  const table = new Deno.UnsafePointerView(libc().environ!).getPointer();
  const entries = table && new Deno.UnsafePointerView(table);
  for (let offset = 0, entry; (entry = entries?.getPointer(offset)); offset += 8) {
    const bytes = new Uint8Array(libc().strlen(entry) + 1);
    Deno.UnsafePointerView.copyInto(entry, bytes);
    all.set(decoder.decode(bytes).split("=", 1)[0], bytes);
  }
  // These describe the terminal that dure runs in, if any. The app is on another.
  all.delete("COLUMNS");
  all.delete("LINES");
  return all.set("TERM", cString("TERM=xterm-256color"));
}

/** `posix_spawnp` would search our own `PATH`, not the app's. */
function findProgram(name: string, variables: Variables, directory = "."): string {
  if (name.includes("/")) return name;
  const entry = variables.get("PATH")?.subarray("PATH=".length, -1);
  for (const folder of (entry ? new TextDecoder().decode(entry) : DEFAULT_PATH).split(":")) {
    const candidate = `${folder || "."}/${name}`;
    const path = candidate.startsWith("/") ? candidate : `${directory}/${candidate}`;
    // A directory passes the first test too.
    if (isExecutable(path) && !isExecutable(`${path}/`)) return candidate;
  }
  throw new DureError(
    `Cannot run ${JSON.stringify(name)}: it is not on the PATH\n` +
      "Check the spelling, or give the program's path",
  );
}

function isExecutable(path: string): boolean {
  return libc().access(cString(path), X_OK) === 0;
}

/** A `char *[]` followed by its strings, so that the call which gets it keeps both alive. */
function stringArray(strings: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  let offset = (strings.length + 1) * 8;
  const block = new Uint8Array(strings.reduce((sum, { length }) => sum + length, offset));
  const pointers = new BigUint64Array(block.buffer, 0, strings.length);
  const base = Deno.UnsafePointer.value(Deno.UnsafePointer.of(block));
  strings.forEach((string, index) => {
    pointers[index] = base + BigInt(offset);
    block.set(string, offset);
    offset += string.length;
  });
  return block;
}
