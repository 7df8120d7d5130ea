import { systemClock } from "../../src/ports/clock.ts";
import type { Host } from "../../src/ports/host.ts";
import { DureError } from "../../src/support/errors.ts";
import { user32 } from "./api.ts";
import { ownCodePages } from "./code_pages.ts";
import { defaultHome } from "./default_home.ts";
import { ownVariable, userEnvironment } from "./environment.ts";
import { WindowsFolder } from "./folder.ts";
import { openLogFile } from "./log_file.ts";
import { absolutePath, canonicalPath } from "./paths.ts";
import { windowsProcesses } from "./processes.ts";
import { ConptyBinding, type ConptyOptions } from "./pseudoconsole.ts";
import { pipeTransport } from "./transport.ts";

const SM_SHUTTINGDOWN = 0x2000;

/** The ports that sessions run on. Throws anywhere but on Windows. */
export function windowsHost(options?: ConptyOptions): Host {
  if (Deno.build.os !== "windows") {
    throw new DureError(
      `Sessions need Windows, and this is ${Deno.build.os}\n` +
        "To reach those of a Windows machine: dure --host USER@MACHINE COMMAND",
    );
  }
  return {
    clock: systemClock,
    transport: pipeTransport,
    processes: windowsProcesses,
    binding: new ConptyBinding(options),
    surroundings: {
      environment: userEnvironment,
      codePages: ownCodePages,
      variable: ownVariable,
      absolutePath,
      canonicalPath,
      defaultHome,
      isShuttingDown: () => user32().GetSystemMetrics(SM_SHUTTINGDOWN) !== 0,
    },
    openFolder: (path) => new WindowsFolder(path),
    openLog: openLogFile,
  };
}
