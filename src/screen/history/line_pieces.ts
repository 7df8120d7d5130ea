// deno-lint-ignore-file no-control-regex
import { parsePromptMark, type PromptMark } from "../prompt_marks.ts";
import type { Excerpt } from "./history.ts";

/** A line as plain text, with its tabs and trailing spaces. A long one comes in several pieces. */
export interface LinePiece {
  /** The line's number. */
  readonly line: number;
  readonly text: string;
  /** In order, each with its offset in `text`. */
  readonly marks: readonly (PromptMark & { readonly offset: number })[];
  /** The line ends after this piece. */
  readonly ends: boolean;
}

/** Every sequence that a row writer writes. */
const SEQUENCE = /\x1b\](\d+);([^\x1b]*)\x1b\\|\x1b\[(\d+)C| \x1b\[K|\x1b\[[ -?]*[@-~]|\x1b#./g;

export function* linePieces(excerpts: readonly Excerpt[]): Generator<LinePiece> {
  const decoder = new TextDecoder();
  for (const { line, bytes } of excerpts) {
    const parts = decoder.decode(bytes).split("\r\n");
    for (const [i, part] of parts.entries()) {
      const ends = i < parts.length - 1;
      if (ends || part !== "") yield { line: line + i, ...withoutSequences(part), ends };
    }
  }
}

function withoutSequences(output: string): Pick<LinePiece, "text" | "marks"> {
  const marks: LinePiece["marks"][number][] = [];
  let removed = 0;
  const text = output.replace(SEQUENCE, (sequence, command, data, spaces = 0, at) => {
    const mark = command && parsePromptMark(Number(command), data);
    if (mark) marks.push({ ...mark, offset: at - removed });
    removed += sequence.length - Number(spaces);
    return " ".repeat(Number(spaces));
  });
  return { text, marks };
}
