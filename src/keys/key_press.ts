// deno-lint-ignore-file no-control-regex -- the input is made of control sequences
import { decodeKey } from "./decode_key.ts";
import { sequenceAt } from "./input_scanner.ts";

/** Focus, the mouse in each of its encodings, and the size. */
const REPORT = /^\x1b\[(?:[IO]$|[<M]|[\d;]+M$|48;[\d;]*t$)/;

/**
 * Whether somebody has typed or pasted in this input. A key going up does not count, and neither
 * does a modifier alone, as when Alt+Tab leaves the window.
 */
export function hasKeyPress(input: string): boolean {
  for (let at = 0, sequence; at < input.length; at += sequence.length) {
    sequence = sequenceAt(input, at);
    if (!sequence || !REPORT.test(sequence) && decodeKey(sequence).length > 0) return true;
  }
  return false;
}
