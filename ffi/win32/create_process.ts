import type { Environment } from "../../src/ports/pseudoconsole.ts";
import { kernel32 } from "./api.ts";
import { environmentBlock } from "./environment.ts";
import { check } from "./error.ts";
import { Handle } from "./handle.ts";
import { Struct, wide } from "./memory.ts";

const CREATE_UNICODE_ENVIRONMENT = 0x400;
const EXTENDED_STARTUPINFO_PRESENT = 0x8_0000;
const STARTF_USESTDHANDLES = 0x100;
const PROC_THREAD_ATTRIBUTE_HANDLE_LIST = 0x2_0002n;
const PROC_THREAD_ATTRIBUTE_JOB_LIST = 0x2_000dn;
const PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE = 0x2_0016n;
const MOST_ATTRIBUTES = 3;
const STARTUPINFOEXW = { size: 112, flags: 60, standardHandles: [80, 88, 96], attributes: 104 };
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
  /** An inheritable handle, to be all three of its standard ones. */
  readonly stdio?: Handle;
}

export interface Child {
  readonly pid: number;
  readonly process: Handle;
}

/** Starts a process that inherits no handle but `stdio`. */
export function createProcess(options: ProcessOptions): Child {
  using attributes = new AttributeList(options);
  // Even null handles are said out loud. Otherwise our own redirections would replace its console.
  const startup = new Struct(STARTUPINFOEXW.size)
    .setU32(0, STARTUPINFOEXW.size)
    .setU32(STARTUPINFOEXW.flags, STARTF_USESTDHANDLES)
    .setU64(STARTUPINFOEXW.attributes, attributes.address);
  for (const at of STARTUPINFOEXW.standardHandles) startup.setU64(at, options.stdio?.value ?? 0n);
  const created = new Struct(PROCESS_INFORMATION.size);
  check(
    "CreateProcessW",
    kernel32().CreateProcessW(
      wide(options.image),
      wide(options.commandLine),
      null,
      null,
      options.stdio ? 1 : 0,
      EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | (options.flags ?? 0),
      environmentBlock(options.environment),
      wide(options.directory),
      startup.bytes,
      created.bytes,
    ),
  );
  kernel32().CloseHandle(created.u64(PROCESS_INFORMATION.thread));
  return {
    pid: created.u32(PROCESS_INFORMATION.pid),
    process: new Handle("CreateProcessW", created.u64(PROCESS_INFORMATION.process)),
  };
}

export function exitCodeOf(process: Handle): number {
  const code = new Struct(4);
  check("GetExitCodeProcess", kernel32().GetExitCodeProcess(process.value, code.bytes));
  return code.u32();
}

class AttributeList implements Disposable {
  #list: Struct;

  constructor({ job, pseudoconsole, stdio }: ProcessOptions) {
    const api = kernel32();
    const size = new Struct(8);
    api.InitializeProcThreadAttributeList(null, MOST_ATTRIBUTES, 0, size.bytes);
    // The list holds only the addresses of these handles. Kept at its end, they live as long.
    const [jobAt, stdioAt] = [size.u32(), size.u32() + 8];
    this.#list = new Struct(stdioAt + 8)
      .setU64(jobAt, job?.value ?? 0n)
      .setU64(stdioAt, stdio?.value ?? 0n);
    check(
      "InitializeProcThreadAttributeList",
      api.InitializeProcThreadAttributeList(this.#list.bytes, MOST_ATTRIBUTES, 0, size.bytes),
    );
    if (job) this.#set(PROC_THREAD_ATTRIBUTE_JOB_LIST, this.address + BigInt(jobAt));
    if (stdio) this.#set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, this.address + BigInt(stdioAt));
    // Unlike every other attribute, this one is the handle itself and not its address.
    if (pseudoconsole) this.#set(PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, pseudoconsole);
  }

  get address(): bigint {
    return this.#list.address;
  }

  #set(attribute: bigint, value: bigint): void {
    check(
      "UpdateProcThreadAttribute",
      kernel32().UpdateProcThreadAttribute(this.#list.bytes, 0, attribute, value, 8n, null, null),
    );
  }

  [Symbol.dispose](): void {
    kernel32().DeleteProcThreadAttributeList(this.#list.bytes);
  }
}
