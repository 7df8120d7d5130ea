import { windowsConsole } from "../ffi/win32/console.ts";
import type { Console } from "../src/ports/console.ts";

let current = windowsConsole;

/** The terminal of whoever typed the command. Under `--host`, it is on another machine. */
export function userConsole(): Console {
  return current;
}

export function redirectConsole(console: Console): void {
  current = console;
}
