// How inputs are cut up for writing.

import type { Modes } from "../screen/frame.ts";
import { type TerminalInput, textOfInput } from "./input.ts";

/** In UTF-16 code units. A timeout or Ctrl+C waits for one piece at most. */
export const PIECE_LENGTH = 4096;
/** Longer than any key, mouse report or paste marker. */
const LONGEST_SEQUENCE = 64;

const FINAL_LINE_END = /(\r?\n|\r)$/;

/** Whether the input presses Enter and does nothing else. */
export function isEnter(input: TerminalInput): boolean {
  if ("key" in input) return input.key.at(-1) === "Enter";
  return "text" in input && /^(\r?\n|\r)$/.test(input.text);
}

export function isInterrupt(input: TerminalInput | undefined): boolean {
  return input !== undefined && "key" in input && input.key.join("+") === "Control+c";
}

/** Makes the line end that the last input finishes with into an input of its own. */
export function splitFinalLineEnd(inputs: readonly TerminalInput[], modes: Modes): TerminalInput[] {
  const last = inputs.at(-1);
  // Between the markers of a paste, a line end is text.
  const text = !last || ("paste" in last && modes.bracketedPaste) ? "" : textOfInput(last);
  const [end] = FINAL_LINE_END.exec(text.slice(-2)) ?? [];
  if (end === undefined) return [...inputs];
  const parts = [text.slice(0, -end.length), end].filter((part) => part !== "");
  return [...inputs.slice(0, -1), ...parts.map((text) => ({ text }))];
}

/** Cuts text into pieces, never inside a surrogate pair, a CRLF or an escape sequence. */
export function* piecesOf(text: string, length = PIECE_LENGTH): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + length;
    if (end < text.length) {
      const escape = text.slice(end - LONGEST_SEQUENCE, end).lastIndexOf("\x1b");
      if (escape >= 0) end -= LONGEST_SEQUENCE - escape;
      else if (text.codePointAt(end - 1)! > 0xffff || text.startsWith("\r\n", end - 1)) end--;
    }
    yield text.slice(start, end);
  }
}
