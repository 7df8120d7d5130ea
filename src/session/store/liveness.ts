import type { Host } from "../../ports/host.ts";
import type { Liveness, Owner } from "../../ports/processes.ts";

/** Whether the supervisor that listens at `address` still runs. */
export function livenessOf(host: Host, supervisor: Owner, address: string): Liveness {
  const state = host.processes.stateOf(supervisor);
  // A desktop shell may be denied a look at a supervisor that was started over SSH. Reading that as
  // death would delete the only way back to a running app, so the pipe has to be gone too.
  return state !== "unknown" || host.transport.exists(address) ? state : "gone";
}
