import {
  type ExitStatus,
  FORCED_EXIT_CODE,
  type InputState,
  type Launch,
  type Pseudoconsole,
  type PseudoconsoleBinding,
} from "../../src/ports/pseudoconsole.ts";
import { PRIMARY_ATTRIBUTES } from "../../src/screen/query.ts";
import { DureError } from "../../src/support/errors.ts";
import type { Size } from "../../src/support/size.ts";
import { kernel32 } from "./api.ts";
import { type Child, createProcess, exitCodeOf } from "./create_process.ts";
import { checkHresult } from "./error.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import { createLifetimeJob, processCount } from "./job.ts";
import { explainLaunchFailure, planLaunch } from "./launch.ts";
import { probeInputState } from "./input_probe.ts";
import { Struct } from "./memory.ts";
import { Pipe, randomPipeName } from "./pipe.ts";

const PSEUDOCONSOLE_INHERIT_CURSOR = 1;
/** PowerShell does not count: its editor draws suggestions, which a wait has to see settle. */
const PLAIN_SHELL = /\\cmd\.exe$/i;

export interface ConptyOptions {
  /** The command that exits with `inputStateStatus()`. Without it, the input state is unknown. */
  readonly inputProbe?: () => readonly string[];
}

/** Runs apps on Windows pseudoconsoles (ConPTY), each in a job that ends its whole tree. */
export class ConptyBinding implements PseudoconsoleBinding {
  #options: ConptyOptions;

  constructor(options: ConptyOptions = {}) {
    this.#options = options;
  }

  /** False before Windows 10 version 1809. */
  static isAvailable(): boolean {
    return kernel32().CreatePseudoConsole !== null;
  }

  spawn(launch: Launch): Pseudoconsole {
    if (!ConptyBinding.isAvailable()) {
      throw new DureError(
        "This Windows has no pseudoconsoles\ndure needs Windows 10 version 1809 or Server 2019",
      );
    }
    const plan = planLaunch(launch);
    using rollback = new DisposableStack();
    const job = rollback.use(createLifetimeJob(launch.allowBreakaway ?? false));
    const host = rollback.adopt(new ConsoleHost(launch), (host) => void host.abandon());
    // Whether Ctrl+C is ignored is inherited, and our own launcher may have asked for that.
    kernel32().SetConsoleCtrlHandler(null, 0);
    try {
      const child = createProcess({ ...plan, job, pseudoconsole: host.handle });
      rollback.move();
      return new Conpty(job, host, child, {
        ...this.#options,
        isPlainShell: PLAIN_SHELL.test(plan.image),
      });
    } catch (error) {
      throw explainLaunchFailure(plan.image, error);
    }
  }
}

/** Sides wrap to 16 bits here, as they would in C. Callers that care check first. */
function coord({ columns, rows }: Size): number {
  return ((rows << 16) | (columns & 0xffff)) >>> 0;
}

/**
 * A close parks a pool thread until its console's output is read. Many at once would leave no
 * thread for the completion port that does the reading, so they take turns.
 */
let lastClose: Promise<void> = Promise.resolve();

/** The console host process and our ends of its two pipes. */
class ConsoleHost {
  readonly input: Pipe;
  readonly output: Pipe;
  readonly handle: bigint;
  #closed: Promise<void> | undefined;

  constructor({ size, inheritCursor }: Launch) {
    using rollback = new DisposableStack();
    // The host has its own copies. While ours stayed open, its output would never end.
    using hostEnds = new DisposableStack();
    const createPair = (): [Pipe, Handle] => {
      const name = randomPipeName("dure-conpty");
      const ours = Pipe.create(name, { first: true, single: true });
      rollback.defer(() => void ours.close());
      // Synchronous, since hosts before 1.22 cannot use an overlapped handle.
      return [ours, hostEnds.use(openHandle(name, { access: GENERIC_READ_WRITE, share: 0 }))];
    };
    const [input, hostInput] = createPair();
    const [output, hostOutput] = createPair();
    const flags = inheritCursor ? PSEUDOCONSOLE_INHERIT_CURSOR : 0;
    const created = new Struct(8);
    checkHresult(
      "CreatePseudoConsole",
      kernel32().CreatePseudoConsole!(
        coord(size),
        hostInput.value,
        hostOutput.value,
        flags,
        created.bytes,
      ),
    );
    rollback.move();
    this.input = input;
    this.output = output;
    this.handle = created.u64();
  }

  resize(size: Size): void {
    if (this.#closed) throw new DureError("The console has closed");
    checkHresult("ResizePseudoConsole", kernel32().ResizePseudoConsole!(this.handle, coord(size)));
  }

  /** Before Windows 11 24H2 this waits for the host, which waits for its output to be read. */
  close(): Promise<void> {
    return this.#closed ??= lastClose = lastClose.then(() =>
      kernel32().ClosePseudoConsole!(this.handle)
    );
  }

  /** With no reader, the pipes have to go first, or the host would wait for ever. */
  async abandon(): Promise<void> {
    await Promise.all([this.output.close(), this.input.close()]);
    await this.close();
  }
}

class Conpty implements Pseudoconsole {
  readonly pid: number;
  readonly exited: Promise<ExitStatus>;
  #job: Handle;
  #host: ConsoleHost;
  #options: ConptyOptions & { isPlainShell: boolean };

  constructor(
    job: Handle,
    host: ConsoleHost,
    { pid, process }: Child,
    options: ConptyOptions & { isPlainShell: boolean },
  ) {
    this.#options = options;
    this.#job = job;
    this.#host = host;
    this.pid = pid;
    this.exited = waitForExit(process)
      .then(() => ({ code: exitCodeOf(process) }))
      .finally(() => process[Symbol.dispose]());
  }

  read(): Promise<Uint8Array | null> {
    return this.#host.output.read();
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.#host.input.write(bytes);
  }

  readsPlainLines(): boolean {
    return this.#options.isPlainShell && processCount(this.#job) === 1;
  }

  async inputState(): Promise<InputState | undefined> {
    const command = this.#options.inputProbe?.();
    // Once the job has gone, the console's handle may be about to close.
    if (!command || this.#job.value === 0n) return undefined;
    return await probeInputState(command, { job: this.#job, pseudoconsole: this.#host.handle });
  }

  resize(size: Size): void {
    this.#host.resize(size);
  }

  async hangUp(): Promise<void> {
    await this.#endTree();
    await this.#host.close();
  }

  async close(): Promise<void> {
    const ended = this.#endTree();
    // A new host that still awaits this answer would take three seconds to close. To any other it
    // is typing, so the output goes first: a pending read would echo it.
    void this.#host.output.close();
    this.write(new TextEncoder().encode(PRIMARY_ATTRIBUTES)).catch(() => {});
    await ended;
    await this.#host.abandon();
  }

  /** The app goes before its console: the other way round, its status would be that of a hang-up. */
  async #endTree(): Promise<void> {
    if (this.#job.value !== 0n) kernel32().TerminateJobObject(this.#job.value, FORCED_EXIT_CODE);
    this.#job[Symbol.dispose]();
    await this.exited.catch(() => {});
  }
}
