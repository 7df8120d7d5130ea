import { windowsHost } from "../../ffi/win32/host.ts";
import { supervise } from "../../src/session/supervisor/supervise.ts";
import { keepOnlyFfi } from "./own_command.ts";

/** The `__supervisor` role. It has no console, so it tells its failures to its starter or the store. */
export async function runSupervisor([address, starterPid]: readonly string[]): Promise<void> {
  keepOnlyFfi();
  await supervise(windowsHost(), {
    address: address ?? "",
    starterPid: Number(starterPid),
    onUncaught(handler) {
      addEventListener("error", (event) => (event.preventDefault(), handler(event.error)));
      addEventListener(
        "unhandledrejection",
        (event) => (event.preventDefault(), handler(event.reason)),
      );
    },
  });
}
