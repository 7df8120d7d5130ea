import { sizeAsStatus } from "../../src/termverify/adapter/child_probe.ts";

/**
 * What the `__probe` role exits with: the size of its console or, given `input`, its input
 * state. Only Windows starts this role. On Linux both can be read from the pty without a process.
 */
export async function probeStatus([subject]: readonly string[]): Promise<number> {
  if (subject !== "input") return sizeAsStatus(Deno.consoleSize());
  return (await import("../../ffi/win32/input_probe.ts")).inputStateStatus();
}
