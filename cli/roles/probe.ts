import { sizeAsStatus } from "../../src/termverify/adapter/child_probe.ts";

/**
 * What the `__probe` role exits with: the size of its console. Only Windows starts this role. A
 * status has 8 bits on Linux, where a pty's size can be read back without a process.
 */
export function probeStatus(): number {
  return sizeAsStatus(Deno.consoleSize());
}
