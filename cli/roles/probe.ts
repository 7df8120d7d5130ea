import { sizeAsStatus } from "../../src/termverify/adapter/size_status.ts";

/**
 * What the `__probe` role exits with: the size of its console. Given `code-pages`, it sets those
 * instead, and given `input`, it stays to answer questions about consoles' input.
 * Only Windows starts this role: a pty needs no process for it.
 */
export async function probeStatus([subject, ...rest]: readonly string[]): Promise<number> {
  if (subject === "code-pages") {
    return (await import("../../ffi/win32/code_pages.ts")).setOwnCodePages(rest);
  }
  if (subject === "input") {
    return await (await import("../../ffi/win32/input_watcher.ts")).serveInputQuestions(rest);
  }
  return sizeAsStatus(Deno.consoleSize());
}
