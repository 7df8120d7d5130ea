import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import {
  CONSOLE_HOSTS,
  type ConsoleHostChoice,
  FORCED_EXIT_CODE,
  type Launch,
} from "../../src/ports/pseudoconsole.ts";
import { DureError, messageOf, UsageError } from "../../src/support/errors.ts";
import type { Size } from "../../src/support/size.ts";
import { type CONPTY, kernel32 } from "./api.ts";
import type { BundledHost } from "./bundled_host.ts";
import { ownVariable } from "./environment.ts";
import { check, checkHresult } from "./error.ts";
import {
  copyHandle,
  GENERIC_READ_WRITE,
  type Handle,
  openHandle,
  PROCESS_TERMINATE,
} from "./handle.ts";
import { HostInput } from "./host_input.ts";
import type { Bound } from "./library.ts";
import { Struct } from "./memory.ts";
import { Pipe, randomPipeName } from "./pipe.ts";

const PSEUDOCONSOLE_INHERIT_CURSOR = 1;
/** Without it, hosts before 1.18 take no key records, and lose Shift+Enter. Later ones ignore it. */
const PSEUDOCONSOLE_WIN32_INPUT_MODE = 4;
const PIPE_READMODE_MESSAGE = 2;
const CONSOLE_HOST_VARIABLE = "DURE_CONSOLE_HOST";
/** Windows gives a process five seconds to act on CTRL_CLOSE_EVENT, and then ends it. */
const CLOSING_MS = 6000;
/** What an HPCON points to, as in winconpty.h. conpty.dll and every Windows have to agree on it. */
const PSEUDO_CONSOLE = { hostProcess: 16 };

type Api = Bound<typeof CONPTY>;

/**
 * A close parks a pool thread until its console's output is read. Many at once would leave no
 * thread for the completion port that does the reading, so they take turns.
 */
let lastClose: Promise<void> = Promise.resolve();

/** Whether an app whose launch names no host gets the bundled one. */
export function isBundledByDefault(bundled: () => BundledHost): boolean {
  try {
    return (ownVariable(CONSOLE_HOST_VARIABLE) ?? "bundled") === "bundled" && Boolean(bundled());
  } catch {
    return false;
  }
}

/** Starts the host that `launch` asks for, or the system's if the bundled one cannot run. */
export function startConsoleHost(launch: Launch, bundled: () => BundledHost): ConsoleHost {
  const system = (reason: string, isFallback: boolean) =>
    new ConsoleHost(kernel32(), launch, { kind: "system", reason, isFallback });
  const wanted = launch.consoleHost ?? ownVariable(CONSOLE_HOST_VARIABLE) ?? "bundled";
  const source = launch.consoleHost ? "consoleHost" : CONSOLE_HOST_VARIABLE;
  if (wanted === "system") return system(`${source} asks for it`, false);
  if (wanted !== "bundled") {
    throw new UsageError(
      `${source} is ${JSON.stringify(wanted)}\nSet it to ${CONSOLE_HOSTS.join(" or ")}`,
    );
  }
  try {
    const { api, description: reason } = bundled();
    return new ConsoleHost(api, launch, { kind: "bundled", reason, isFallback: false });
  } catch (error) {
    return system(`the bundled host cannot run. ${messageOf(error).split("\n")[0]}`, true);
  }
}

/** The console host process and our ends of its two pipes. */
export class ConsoleHost {
  readonly handle: bigint;
  readonly pid: number;
  #input: Pipe;
  #hostInput: HostInput;
  #output: Pipe;
  #api: Api;
  #process: Handle | undefined;
  /** The read under way, and how to give its caller the end of the stream early. */
  #reading: { done: Promise<unknown>; end(): void } | undefined;
  #discarding: Promise<void> | undefined;
  #silence: Disposable | undefined;
  #fellSilent: PromiseWithResolvers<void> | undefined;
  #released: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(api: Api, { size, startRow }: Launch, readonly choice: ConsoleHostChoice) {
    using rollback = new DisposableStack();
    // The host has its own copies. While ours stayed open, its output would never end.
    using hostEnds = new DisposableStack();
    const createPair = (messages: boolean): [Pipe, Handle] => {
      const name = randomPipeName("dure-conpty");
      const ours = Pipe.create(name, { first: true, single: true, messages });
      rollback.defer(() => void ours.close());
      // Synchronous, since hosts before 1.22 cannot use an overlapped handle.
      const theirs = hostEnds.use(openHandle(name, { access: GENERIC_READ_WRITE, share: 0 }));
      const mode = Uint32Array.of(messages ? PIPE_READMODE_MESSAGE : 0);
      check(
        "SetNamedPipeHandleState",
        kernel32().SetNamedPipeHandleState(theirs.value, mode, null, null),
      );
      return [ours, theirs];
    };
    this.#hostInput = new HostInput(choice.kind);
    const [input, hostInput] = createPair(choice.kind === "system");
    const [output, hostOutput] = createPair(false);
    const flags = PSEUDOCONSOLE_WIN32_INPUT_MODE |
      (startRow === undefined ? 0 : PSEUDOCONSOLE_INHERIT_CURSOR);
    const created = new Struct(8);
    checkHresult(
      "CreatePseudoConsole",
      api.CreatePseudoConsole!(
        coord(size),
        hostInput.value,
        hostOutput.value,
        flags,
        created.bytes,
      ),
    );
    rollback.move();
    this.#api = api;
    this.#input = input;
    this.#output = output;
    this.handle = created.u64();
    const fields = new Deno.UnsafePointerView(Deno.UnsafePointer.create(this.handle)!);
    const process = fields.getBigUint64(PSEUDO_CONSOLE.hostProcess);
    this.pid = kernel32().GetProcessId(process);
    // Closing the console closes the original.
    this.#process = copyHandle(process, PROCESS_TERMINATE);
    if (startRow === undefined) return;
    // The answer to the host's cursor query, ahead of the query itself. Hosts up to 1.18 spin for
    // ever if their console closes while they wait for it, as it does when this process is killed.
    this.write(new TextEncoder().encode(`\x1b[${startRow + 1};1R`)).catch(() => {});
  }

  read(): Promise<Uint8Array | null> {
    if (this.#discarding) return Promise.resolve(null);
    const { promise, resolve, reject } = Promise.withResolvers<Uint8Array | null>();
    const done = this.#output.read().finally(() => {
      this.#reading = undefined;
      this.#timeSilence();
    }).then(resolve, reject);
    this.#reading = { done, end: () => resolve(null) };
    this.#timeSilence();
    return promise;
  }

  async write(bytes: Uint8Array): Promise<void> {
    await Promise.all(this.#hostInput.writesOf(bytes).map((each) => this.#input.write(each)));
  }

  resize(size: Size): void {
    if (this.#released) throw new DureError("The console has closed");
    checkHresult("ResizePseudoConsole", this.#api.ResizePseudoConsole!(this.handle, coord(size)));
  }

  /**
   * Closes the console while its output is still being read. If several processes resist, the
   * stream ends after the first, and the host sees to the others by itself.
   */
  hangUp(): Promise<void> {
    this.#fellSilent ??= Promise.withResolvers();
    this.#timeSilence();
    return Promise.race([this.#release(), this.#fellSilent.promise]);
  }

  /** Ends the stream, but keeps the pipe drained: hosts of 2021 and 2022 deadlock if it breaks. */
  discardOutput(): Promise<void> {
    this.#reading?.end();
    return this.#discarding ??= Promise.resolve(this.#reading?.done).then(async () => {
      while (await this.#output.read());
    }).catch(() => {});
  }

  /** Needs no reader. Ends a host that does not end by itself. */
  close(): Promise<void> {
    return this.#closed ??= this.#close();
  }

  async #close(): Promise<void> {
    using process = this.#process;
    const gone = Promise.all([
      this.discardOutput(),
      this.#input.close().then(() => this.#release()),
    ]);
    const ending = Promise.race([gone, this.#fellSilent?.promise ?? gone]);
    if (await within(systemClock, CLOSING_MS, ending) === LATE && process) {
      kernel32().TerminateProcess(process.value, FORCED_EXIT_CODE);
    }
    await this.#output.close();
  }

  /**
   * Sends CTRL_CLOSE_EVENT to what is attached. Before Windows 11 24H2, kernel32 then waits for the
   * host, which waits for those processes and for its output to be read.
   */
  #release(): Promise<void> {
    return this.#released ??= lastClose = lastClose.then(() =>
      this.#api.ClosePseudoConsole!(this.handle)
    );
  }

  /** Only time spent waiting for output counts, so that a slow reader loses nothing. */
  #timeSilence(): void {
    const fellSilent = this.#fellSilent;
    this.#silence?.[Symbol.dispose]();
    this.#silence = fellSilent && this.#reading && systemClock.after(CLOSING_MS, () => {
      void this.discardOutput();
      fellSilent.resolve();
    });
  }
}

/** Sides wrap to 16 bits here, as they would in C. Callers that care check first. */
function coord({ columns, rows }: Size): number {
  return ((rows << 16) | (columns & 0xffff)) >>> 0;
}
