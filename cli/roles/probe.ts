import { sizeAsStatus } from "../../src/termverify/adapter/child_probe.ts";

/**
 * What the `__probe` role exits with: the size of its console or, given `line-mode`, its input
 * mode. Only Windows starts this role. On Linux both can be read from the pty without a process.
 */
export async function probeStatus([subject]: readonly string[]): Promise<number> {
  if (subject !== "line-mode") return sizeAsStatus(Deno.consoleSize());
  return (await import("../../ffi/win32/line_mode_probe.ts")).lineModeStatus();
}
