// deno-lint-ignore-file no-control-regex
import { MAX_SEQUENCE_LENGTH } from "./limits.ts";
import { CSI, DCS, ESC } from "./sequences.ts";

/** The start of an escape sequence whose end has not been written yet. */
export class UnfinishedSequence {
  #text = "";

  /** Puts a terminal where the app's next byte finds it in the same sequence. */
  get text(): string {
    return this.#text;
  }

  set(text: string): void {
    this.#text = text.length > MAX_SEQUENCE_LENGTH ? ignoredLike(text) : text;
  }

  /** Takes note of output that ended inside a sequence. */
  extend(output: string): void {
    const start = output.lastIndexOf(ESC);
    // A control character inside a sequence has already had its effect, or has none.
    const added = output.slice(Math.max(start, 0)).replace(/[\0-\x1a\x1c-\x1f]/g, "");
    this.set(start < 0 ? this.#text + added : added);
  }
}

/** The start of a sequence that means nothing and ends at the same byte as the given one. */
function ignoredLike(sequence: string): string {
  if (sequence[1] === "]") return `${ESC}]99999;`;
  if (sequence[1] === "[") return `${CSI}///`;
  return "PX^_".includes(sequence[1]) ? `${DCS}//~` : `${ESC}///`;
}
