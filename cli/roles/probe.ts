import { sizeAsStatus } from "../../src/termverify/adapter/size_status.ts";

/**
 * What the `__probe` role exits with: the size of its console or, given `input`, its input state.
 * Given `code-pages`, it sets those, and given `input-watcher`, it stays to answer questions.
 * Only Windows starts this role: a pty needs no process for it.
 */
export async function probeStatus([subject, ...rest]: readonly string[]): Promise<number> {
  if (subject === "code-pages") {
    return (await import("../../ffi/win32/code_pages.ts")).setOwnCodePages(rest);
  }
  if (subject === "input-watcher") {
    return await (await import("../../ffi/win32/input_watcher.ts")).serveInputQuestions(rest);
  }
  if (subject !== "input") return sizeAsStatus(Deno.consoleSize());
  return (await import("../../ffi/win32/input_probe.ts")).inputStateStatus();
}
