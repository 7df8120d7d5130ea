import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import type { Console, ConsoleInput, RawConsole } from "../../src/ports/console.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { check } from "./error.ts";
import { INPUT_RECORD, InputRecordDecoder, MENU_EVENT } from "./input_records.ts";
import { Struct, wide } from "./memory.ts";

const STD_INPUT_HANDLE = -10;
const STD_OUTPUT_HANDLE = -11;

/** Ctrl+C handling, line editing and echo. */
const COOKED_INPUT = 0x1 | 0x2 | 0x4;
/** Size events and VT input. The mouse bits stay: changing them makes a host ask for all motion. */
const RAW_INPUT = 0x8 | 0x200;
/** Control characters, wrapping, VT, and a line feed that does not also return the carriage. */
const RAW_OUTPUT = 0x1 | 0x2 | 0x4 | 0x8;

const SCREEN_BUFFER_INFO = { size: 22, left: 10, top: 12, right: 14, bottom: 16 };
const RECORDS_PER_READ = 4096;
const CANCEL_TIMEOUT_MS = 1000;
/** After this long without input a read takes over from the wait, since it fails if the host dies. */
const INPUT_WAIT_MS = 10_000;

/** What the host raises as a signal whatever the mode, as the win32 key records that cause it. */
const SIGNAL_KEYS = {
  SIGINT: "\x1b[67;46;3;1;8;1_\x1b[67;46;3;0;8;1_",
  SIGBREAK: "\x1b[3;70;0;1;264;1_\x1b[3;70;0;0;264;1_",
} as const;

function modeOf(handle: bigint): number | undefined {
  const mode = new Struct(4);
  return kernel32().GetConsoleMode(handle, mode.bytes) ? mode.u32() : undefined;
}

function screenInfo(): Struct {
  const api = kernel32();
  const info = new Struct(SCREEN_BUFFER_INFO.size);
  const output = api.GetStdHandle(STD_OUTPUT_HANDLE);
  check("GetConsoleScreenBufferInfo", api.GetConsoleScreenBufferInfo(output, info.bytes));
  return info;
}

class WindowsRawConsole implements RawConsole {
  static #active = false;
  #input = kernel32().GetStdHandle(STD_INPUT_HANDLE);
  #output = kernel32().GetStdHandle(STD_OUTPUT_HANDLE);
  #undo = new DisposableStack();
  #records = new Struct(INPUT_RECORD.size * RECORDS_PER_READ);
  #recordCount = new Struct(4);
  #written = new Struct(4);
  #decoder = new InputRecordDecoder();
  #reading: Promise<number> | undefined;
  #signalled = "";
  #released = false;

  constructor() {
    if (WindowsRawConsole.#active) {
      throw new DureError("This console is already attached to a session");
    }
    using undo = new DisposableStack();
    WindowsRawConsole.#active = true;
    undo.defer(() => WindowsRawConsole.#active = false);
    for (const [signal, keys] of Object.entries(SIGNAL_KEYS) as [Deno.Signal, string][]) {
      const forward = (): void => {
        this.#signalled += keys;
        this.#wakeReader();
      };
      Deno.addSignalListener(signal, forward);
      undo.defer(() => Deno.removeSignalListener(signal, forward));
    }
    changeMode(this.#input, (mode) => mode & ~COOKED_INPUT | RAW_INPUT, undo);
    changeMode(this.#output, (mode) => mode | RAW_OUTPUT, undo);
    this.#undo = undo.move();
  }

  async read(): Promise<ConsoleInput | null> {
    if (this.#released) return null;
    const ok = await (this.#reading = this.#readRecords());
    this.#reading = undefined;
    if (this.#released) return null;
    if (!ok) throw new DureError("The console can no longer be read");
    const count = this.#recordCount.u32();
    const { text, resized } = this.#decoder.decode(this.#records, count);
    const signalled = this.#signalled;
    this.#signalled = "";
    return { text: signalled + text, resized, isCut: count === RECORDS_PER_READ };
  }

  write(text: string): void {
    check(
      "Writing to the console",
      kernel32().WriteConsoleW(this.#output, wide(text), text.length, this.#written.bytes, null),
    );
  }

  async release(): Promise<void> {
    using _undo = this.#undo;
    this.#released = true;
    // A read left pending would take the first key that is meant for the shell.
    if (!this.#reading || !await this.#finish(this.#reading)) return;
    // What is still queued was encoded for the app, and the shell would show it as text.
    while (await this.#finish(this.#readRecords())) {
      if (this.#recordCount.u32() < RECORDS_PER_READ) return;
    }
  }

  /**
   * Waits before it reads. Hosts from before April 2025 overlook input that comes just as a read
   * finds none, so a key or the end of a paste would lie there until the next key.
   */
  async #readRecords(): Promise<number> {
    const api = kernel32();
    await api.WaitForMultipleObjects(1, BigUint64Array.of(this.#input), 0, INPUT_WAIT_MS);
    const { bytes } = this.#records;
    return api.ReadConsoleInputW(this.#input, bytes, RECORDS_PER_READ, this.#recordCount.bytes);
  }

  /** Ends a read without waiting for a key, and gives whether it succeeded. */
  async #finish(reading: Promise<number>): Promise<boolean> {
    const result = this.#wakeReader()
      ? await within(systemClock, CANCEL_TIMEOUT_MS, reading)
      : LATE;
    if (result !== LATE) return result !== 0;
    throw new DureError("Could not stop reading the console, so one key may be lost");
  }

  /** Ends a pending read with a record that every reader ignores. `CancelIoEx` only asks. */
  #wakeReader(): boolean {
    const record = new Struct(INPUT_RECORD.size).setU32(0, MENU_EVENT);
    return kernel32().WriteConsoleInputW(this.#input, record.bytes, 1, this.#written.bytes) !== 0;
  }
}

function changeMode(handle: bigint, change: (mode: number) => number, undo: DisposableStack): void {
  const set = (mode: number) => check("SetConsoleMode", kernel32().SetConsoleMode(handle, mode));
  const before = modeOf(handle);
  if (before === undefined) throw new DureError("This is not a console");
  // Registered first: a refused mode can still have been applied in part.
  undo.defer(() => set(before));
  set(change(before));
}

export const windowsConsole: Console = {
  isInteractive: () =>
    [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE].every((which) =>
      modeOf(kernel32().GetStdHandle(which)) !== undefined
    ),

  size() {
    const info = screenInfo();
    const { left, top, right, bottom } = SCREEN_BUFFER_INFO;
    return {
      columns: info.i16(right) - info.i16(left) + 1,
      rows: info.i16(bottom) - info.i16(top) + 1,
    };
  },

  processIds() {
    for (let capacity = 64;;) {
      const pids = new Uint32Array(capacity);
      const count = kernel32().GetConsoleProcessList(pids, capacity);
      if (count <= capacity) return [...pids.subarray(0, count)];
      capacity = count;
    }
  },

  takeOver: () => new WindowsRawConsole(),
};
