import { readEmbeddedHost } from "../../ffi/win32/bundled_host.ts";
import { windowsHost } from "../../ffi/win32/host.ts";
import { supervise } from "../../src/session/supervisor/supervise.ts";
import { inputWatcherCommand, keepOnlyFfi, roleCommand } from "./own_command.ts";

/** The `__supervisor` role. It has no console, so it tells its failures to its starter or the store. */
export async function runSupervisor(
  [address, starterPid]: readonly string[],
  main?: string,
): Promise<void> {
  // All three need the read permission that is about to go.
  const watcher = inputWatcherCommand({ main });
  const setter = [...roleCommand("__probe", { main }), "code-pages"];
  readEmbeddedHost();
  keepOnlyFfi();
  await supervise(windowsHost({ inputWatcher: () => watcher, codePageSetter: () => setter }), {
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
