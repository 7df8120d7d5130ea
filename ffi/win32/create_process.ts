import { type Environment, FORCED_EXIT_CODE } from "../../src/ports/pseudoconsole.ts";
import { kernel32 } from "./api.ts";
import { environmentBlock } from "./environment.ts";
import { check, Win32Error } from "./error.ts";
import { Handle } from "./handle.ts";
import { Struct, wide } from "./memory.ts";

const CREATE_SUSPENDED = 4;
const CREATE_UNICODE_ENVIRONMENT = 0x400;
const EXTENDED_STARTUPINFO_PRESENT = 0x8_0000;
const STARTF_USESTDHANDLES = 0x100;
const PROC_THREAD_ATTRIBUTE_HANDLE_LIST = 0x2_0002n;
const PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE = 0x2_0016n;
const MOST_ATTRIBUTES = 2;
const STARTUPINFOEXW = {
  size: 112,
  title: 24,
  flags: 60,
  standardHandles: [80, 88, 96],
  attributes: 104,
};
const PROCESS_INFORMATION = { size: 24, process: 0, thread: 8, pid: 16 };

export interface ProcessOptions {
  readonly image: string;
  readonly commandLine: string;
  readonly directory: string;
  readonly environment: Environment;
  readonly flags?: number;
  /** Joined before the first instruction runs, so that no child can slip out. */
  readonly job?: Handle;
  readonly pseudoconsole?: bigint;
  /** Inheritable handles for its standard input, output and error, or one for all three. */
  readonly stdio?: Handle | readonly [Handle, Handle, Handle];
  /** What a console is titled if this is its first process. The default is the image's path. */
  readonly title?: string;
}

export interface Child {
  readonly pid: number;
  readonly process: Handle;
}

/** A process that has yet to run its first instruction. */
export interface SuspendedChild extends Child {
  /** Call it once, even for a process that has been ended meanwhile. */
  resume(): void;
}

/** Starts a process that inherits no handle but `stdio`. */
export function createProcess(options: ProcessOptions): Child {
  const child = createSuspended(options);
  child.resume();
  return child;
}

export function createSuspended(options: ProcessOptions): SuspendedChild {
  const api = kernel32();
  using attributes = new AttributeList(options);
  // The title lies behind the struct that points to it, so that it lives as long.
  const title = wide(options.title ?? "");
  // Set STARTF_USESTDHANDLES even for null handles, or the child inherits our redirections.
  const startup = new Struct(STARTUPINFOEXW.size + title.byteLength)
    .setU32(0, STARTUPINFOEXW.size)
    .setU32(STARTUPINFOEXW.flags, STARTF_USESTDHANDLES)
    .setU64(STARTUPINFOEXW.attributes, attributes.address)
    .setWide(STARTUPINFOEXW.size, title);
  if (options.title) {
    startup.setU64(STARTUPINFOEXW.title, startup.address + BigInt(STARTUPINFOEXW.size));
  }
  const inherited = inheritedHandles(options);
  STARTUPINFOEXW.standardHandles.forEach((at, index) =>
    startup.setU64(at, inherited[index] ?? inherited[0] ?? 0n)
  );
  const created = new Struct(PROCESS_INFORMATION.size);
  check(
    "CreateProcessW",
    api.CreateProcessW(
      wide(options.image),
      wide(options.commandLine),
      null,
      null,
      options.stdio ? 1 : 0,
      EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_SUSPENDED |
        (options.flags ?? 0),
      environmentBlock(options.environment),
      wide(options.directory),
      startup.bytes,
      created.bytes,
    ),
  );
  const process = new Handle("CreateProcessW", created.u64(PROCESS_INFORMATION.process));
  const thread = new Handle("CreateProcessW", created.u64(PROCESS_INFORMATION.thread));
  // Not PROC_THREAD_ATTRIBUTE_JOB_LIST, which a packaged app may refuse while another copy runs.
  if (options.job && !api.AssignProcessToJobObject(options.job.value, process.value)) {
    const failure = new Win32Error("AssignProcessToJobObject");
    using _process = process, _thread = thread;
    api.TerminateProcess(process.value, FORCED_EXIT_CODE);
    throw failure;
  }
  return {
    pid: created.u32(PROCESS_INFORMATION.pid),
    process,
    resume() {
      using _thread = thread;
      api.ResumeThread(thread.value);
    },
  };
}

export function exitCodeOf(process: Handle): number {
  const code = new Struct(4);
  check("GetExitCodeProcess", kernel32().GetExitCodeProcess(process.value, code.bytes));
  return code.u32();
}

function inheritedHandles({ stdio }: ProcessOptions): bigint[] {
  return [stdio ?? []].flat().map(({ value }) => value);
}

class AttributeList implements Disposable {
  #list: Struct;

  constructor(options: ProcessOptions) {
    const { pseudoconsole } = options;
    const handles = inheritedHandles(options);
    const api = kernel32();
    const size = new Struct(8);
    api.InitializeProcThreadAttributeList(null, MOST_ATTRIBUTES, 0, size.bytes);
    // The list holds only the address of these handles. Kept at its end, they live as long.
    const handlesAt = size.u32();
    this.#list = new Struct(handlesAt + 8 * handles.length);
    handles.forEach((value, index) => this.#list.setU64(handlesAt + 8 * index, value));
    check(
      "InitializeProcThreadAttributeList",
      api.InitializeProcThreadAttributeList(this.#list.bytes, MOST_ATTRIBUTES, 0, size.bytes),
    );
    if (handles.length > 0) {
      this.#set(
        PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
        this.address + BigInt(handlesAt),
        handles.length,
      );
    }
    // Unlike every other attribute, this one is the handle itself and not its address.
    if (pseudoconsole) this.#set(PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, pseudoconsole);
  }

  get address(): bigint {
    return this.#list.address;
  }

  #set(attribute: bigint, value: bigint, handleCount = 1): void {
    const size = BigInt(8 * handleCount);
    check(
      "UpdateProcThreadAttribute",
      kernel32().UpdateProcThreadAttribute(this.#list.bytes, 0, attribute, value, size, null, null),
    );
  }

  [Symbol.dispose](): void {
    kernel32().DeleteProcThreadAttributeList(this.#list.bytes);
  }
}
