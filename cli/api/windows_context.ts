import { windowsHost } from "../../ffi/win32/host.ts";
import { type Context, createContext } from "../../src/session/client/context.ts";
import type { Trace } from "../../src/session/store/store.ts";
import { type Origin, roleCommand } from "../roles/own_command.ts";

/** Throws anywhere but on Windows. */
export function windowsContext(options: Origin & { home?: string; trace?: Trace }): Context {
  return createContext(windowsHost(), {
    home: options.home,
    trace: options.trace,
    supervisorCommand: () => roleCommand("__supervisor", options),
  });
}
