import type { Console } from "../../ports/console.ts";

/** What keys other than characters send. */
// deno-lint-ignore no-control-regex
const KEY_SEQUENCE = /\x1b(?:\[[ -?]*[@-~]|O.)?/g;

/**
 * Reads a line from a terminal whose own line editing is out of reach. It has its line end, unless
 * the user gave up with Ctrl+C or Ctrl+D, which gives nothing.
 */
export async function readTypedLine(console: Console): Promise<string> {
  const raw = console.takeOver();
  const typed: string[] = [];
  try {
    for (let input; (input = await raw.read());) {
      for (const key of input.text.replace(KEY_SEQUENCE, "")) {
        if (key === "\x03" || key === "\x04") return "";
        if (key === "\r" || key === "\n") {
          raw.write("\r\n");
          return `${typed.join("")}\n`;
        }
        if (key === "\x7f" || key === "\b") raw.write(typed.pop() ? "\b \b" : "");
        else if (key >= " ") {
          typed.push(key);
          raw.write(key);
        }
      }
    }
    return "";
  } finally {
    await raw.release();
  }
}
