import type { Host } from "../../ports/host.ts";

/** Whether an app's directory is on this machine. A shell behind ssh reports those of another. */
export function isThisMachine({ surroundings }: Host, reportedHost = "localhost"): boolean {
  const [name] = reportedHost.toLowerCase().split(".");
  return ["localhost", surroundings.variable("COMPUTERNAME")?.toLowerCase()].includes(name);
}
