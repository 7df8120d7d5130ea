// Only a process that is attached to a console can read its input mode and buffer. Attaching this
// one could deadlock against a host that waits for its output to be read, so a child does it.

import { type InputState, MAX_UNREAD_COUNT } from "../../src/ports/pseudoconsole.ts";
import { kernel32 } from "./api.ts";
import { createProcess, exitCodeOf, type ProcessOptions } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, openHandle } from "./handle.ts";
import { INPUT_RECORD, InputRecordDecoder } from "./input_records.ts";
import { planHelper } from "./launch.ts";
import { Struct } from "./memory.ts";

const ENABLE_LINE_INPUT = 0x2;
/** A character takes up to four records: Shift and its own key, each down and up. */
const PEEKED_RECORDS = 4 * MAX_UNREAD_COUNT;
/** The probe's exit status is one of these plus the unread count. Any other is a failure. */
const STATUS = { raw: 0x1_0000, line: 0x2_0000, countMask: 0xffff };

/** What the probe exits with: the {@link InputState} of its own console. */
export function inputStateStatus(): number {
  const api = kernel32();
  using input = openHandle("CONIN$", { access: GENERIC_READ_WRITE });
  const [mode, count] = [new Struct(4), new Struct(4)];
  const records = new Struct(INPUT_RECORD.size * PEEKED_RECORDS);
  const isRead = api.GetConsoleMode(input.value, mode.bytes) &&
    api.PeekConsoleInputW(input.value, records.bytes, PEEKED_RECORDS, count.bytes);
  if (!isRead) return 1;
  const { text } = new InputRecordDecoder().decode(records, count.u32());
  const base = mode.u32() & ENABLE_LINE_INPUT ? STATUS.line : STATUS.raw;
  return base + Math.min(text.length, MAX_UNREAD_COUNT);
}

/** Runs `command`, which exits with {@link inputStateStatus}, on a console. Undefined if it fails. */
export async function probeInputState(
  command: readonly string[],
  target: Pick<ProcessOptions, "job" | "pseudoconsole">,
): Promise<InputState | undefined> {
  using process = createProcess({ ...planHelper(command), ...target }).process;
  await waitForExit(process);
  const status = exitCodeOf(process);
  const unread = status & STATUS.countMask;
  if (status - unread !== STATUS.line && status - unread !== STATUS.raw) return undefined;
  return { isLineMode: status - unread === STATUS.line, unread };
}
