// Only a process that is attached to a console can read its input mode. Attaching this one could
// deadlock against a host that waits for its output to be read, so a short-lived child does it.

import { kernel32 } from "./api.ts";
import { createProcess, exitCodeOf, type ProcessOptions } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, openHandle } from "./handle.ts";
import { planLaunch } from "./launch.ts";
import { Struct } from "./memory.ts";
import { systemDirectory } from "./paths.ts";

const ENABLE_LINE_INPUT = 0x2;
/** The probe's exit statuses. Any other is a failure. */
const STATUS = { line: 100, raw: 101 };

/** What the probe exits with: whether its console has `ENABLE_LINE_INPUT` set. */
export function lineModeStatus(): number {
  using input = openHandle("CONIN$", { access: GENERIC_READ_WRITE });
  const mode = new Struct(4);
  if (!kernel32().GetConsoleMode(input.value, mode.bytes)) return 1;
  return mode.u32() & ENABLE_LINE_INPUT ? STATUS.line : STATUS.raw;
}

/** Runs `command`, which exits with {@link lineModeStatus}, on a console. Undefined if it fails. */
export async function probeLineMode(
  command: readonly string[],
  target: Pick<ProcessOptions, "job" | "pseudoconsole">,
): Promise<boolean | undefined> {
  const plan = planLaunch({ command, directory: systemDirectory() });
  using process = createProcess({ ...plan, ...target }).process;
  await waitForExit(process);
  const status = exitCodeOf(process);
  return status === STATUS.line ? true : status === STATUS.raw ? false : undefined;
}
