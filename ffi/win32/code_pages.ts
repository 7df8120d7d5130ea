// Only a process that is attached to a console can set its code pages, so a helper does that on a
// new console while the app is still suspended.

import type { CodePages } from "../../src/ports/pseudoconsole.ts";
import { kernel32 } from "./api.ts";
import { createProcess, type ProcessOptions } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { planHelper } from "./launch.ts";

export function ownCodePages(): CodePages | undefined {
  const [input, output] = [kernel32().GetConsoleCP(), kernel32().GetConsoleOutputCP()];
  return input === 0 || output === 0 ? undefined : { input, output };
}

/** Whether a new console has them already. */
export function areDefaultCodePages({ input, output }: CodePages): boolean {
  return input === output && input === kernel32().GetOEMCP();
}

/** What the helper does with its arguments. Gives its exit status. */
export function setOwnCodePages([input, output]: readonly string[]): number {
  const api = kernel32();
  return api.SetConsoleCP(Number(input)) && api.SetConsoleOutputCP(Number(output)) ? 0 : 1;
}

/** Starts `command`, which calls {@link setOwnCodePages}, on a console. Resolves when it has ended. */
export function setCodePages(
  command: readonly string[],
  { input, output }: CodePages,
  target: Pick<ProcessOptions, "pseudoconsole" | "title">,
): Promise<unknown> {
  const plan = planHelper([...command, String(input), String(output)]);
  const { process } = createProcess({ ...plan, ...target });
  return waitForExit(process).finally(() => process[Symbol.dispose]());
}
