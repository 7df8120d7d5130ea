import {
  CONSOLE_HOSTS,
  type ConsoleHostChoice,
  type Launch,
} from "../../src/ports/pseudoconsole.ts";
import { DureError, messageOf, UsageError } from "../../src/support/errors.ts";
import type { Size } from "../../src/support/size.ts";
import { type CONPTY, kernel32 } from "./api.ts";
import type { BundledHost } from "./bundled_host.ts";
import { ownVariable } from "./environment.ts";
import { checkHresult } from "./error.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import type { Bound } from "./library.ts";
import { Struct } from "./memory.ts";
import { Pipe, randomPipeName } from "./pipe.ts";

const PSEUDOCONSOLE_INHERIT_CURSOR = 1;
/** Without it, hosts before 1.18 take no key records, and lose Shift+Enter. Later ones ignore it. */
const PSEUDOCONSOLE_WIN32_INPUT_MODE = 4;
const CONSOLE_HOST_VARIABLE = "DURE_CONSOLE_HOST";

type Api = Bound<typeof CONPTY>;

/**
 * A close parks a pool thread until its console's output is read. Many at once would leave no
 * thread for the completion port that does the reading, so they take turns.
 */
let lastClose: Promise<void> = Promise.resolve();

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
  readonly input: Pipe;
  readonly output: Pipe;
  readonly handle: bigint;
  #api: Api;
  #closed: Promise<void> | undefined;

  constructor(api: Api, { size, inheritCursor }: Launch, readonly choice: ConsoleHostChoice) {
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
    const flags = PSEUDOCONSOLE_WIN32_INPUT_MODE |
      (inheritCursor ? PSEUDOCONSOLE_INHERIT_CURSOR : 0);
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
    this.input = input;
    this.output = output;
    this.handle = created.u64();
  }

  resize(size: Size): void {
    if (this.#closed) throw new DureError("The console has closed");
    checkHresult("ResizePseudoConsole", this.#api.ResizePseudoConsole!(this.handle, coord(size)));
  }

  /**
   * Sends CTRL_CLOSE_EVENT to what is attached. Before Windows 11 24H2, kernel32 then waits for the
   * host, which waits for those processes and for its output to be read.
   */
  close(): Promise<void> {
    return this.#closed ??= lastClose = lastClose.then(() =>
      this.#api.ClosePseudoConsole!(this.handle)
    );
  }

  /** With no reader, the pipes have to go first, or the host would wait for ever. */
  async abandon(): Promise<void> {
    await Promise.all([this.output.close(), this.input.close()]);
    await this.close();
  }
}

/** Sides wrap to 16 bits here, as they would in C. Callers that care check first. */
function coord({ columns, rows }: Size): number {
  return ((rows << 16) | (columns & 0xffff)) >>> 0;
}
