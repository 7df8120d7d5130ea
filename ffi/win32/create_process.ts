import type { Environment } from "../../src/ports/pseudoconsole.ts";
import { kernel32 } from "./api.ts";
import { environmentBlock } from "./environment.ts";
import { check } from "./error.ts";
import { Handle } from "./handle.ts";
import { Struct, wide } from "./memory.ts";

const CREATE_UNICODE_ENVIRONMENT = 0x400;
const EXTENDED_STARTUPINFO_PRESENT = 0x8_0000;
const STARTF_USESTDHANDLES = 0x100;
const PROC_THREAD_ATTRIBUTE_JOB_LIST = 0x2_000dn;
const PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE = 0x2_0016n;
const STARTUPINFOEXW = { size: 112, flags: 60, attributes: 104 };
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
}

export interface Child {
  readonly pid: number;
  readonly process: Handle;
}

/** Starts a process that inherits no handles. */
export function createProcess(options: ProcessOptions): Child {
  using attributes = new AttributeList(options);
  // Three null handles, said out loud. Otherwise our own redirections would replace its console.
  const startup = new Struct(STARTUPINFOEXW.size)
    .setU32(0, STARTUPINFOEXW.size)
    .setU32(STARTUPINFOEXW.flags, STARTF_USESTDHANDLES)
    .setU64(STARTUPINFOEXW.attributes, attributes.address);
  const created = new Struct(PROCESS_INFORMATION.size);
  check(
    "CreateProcessW",
    kernel32().CreateProcessW(
      wide(options.image),
      wide(options.commandLine),
      null,
      null,
      0,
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

  constructor({ job, pseudoconsole }: ProcessOptions) {
    const api = kernel32();
    const size = new Struct(8);
    api.InitializeProcThreadAttributeList(null, 2, 0, size.bytes);
    // The list holds only the address of the job's handle. Kept at its end, that lives as long.
    const end = size.u32();
    this.#list = new Struct(end + 8).setU64(end, job?.value ?? 0n);
    check(
      "InitializeProcThreadAttributeList",
      api.InitializeProcThreadAttributeList(this.#list.bytes, 2, 0, size.bytes),
    );
    if (job) this.#set(PROC_THREAD_ATTRIBUTE_JOB_LIST, this.address + BigInt(end));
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
