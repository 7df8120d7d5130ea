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
    let start = output.length - 1;
    while (start >= 0 && !isIntroducer(output.charCodeAt(start))) start--;
    // A control character inside a sequence has already had its effect, or has none.
    const added = output.slice(Math.max(start, 0)).replace(/[\0-\x1a\x1c-\x1f]/g, "");
    this.set(start < 0 ? this.#text + added : sevenBit(added));
  }
}

/** ESC, or an 8-bit control: any of those that leaves a sequence open has started it. */
function isIntroducer(code: number): boolean {
  return code === 0x1b || (code >= 0x90 && code <= 0x9f);
}

function sevenBit(sequence: string): string {
  const code = sequence.charCodeAt(0);
  return code === 0x1b ? sequence : ESC + String.fromCharCode(code - 0x40) + sequence.slice(1);
}

/** The start of a sequence that means nothing and ends at the same byte as the given one. */
function ignoredLike(sequence: string): string {
  if (sequence[1] === "]") return `${ESC}]99999;`;
  if (sequence[1] === "[") return `${CSI}///`;
  return "PX^_".includes(sequence[1]) ? `${DCS}//~` : `${ESC}///`;
}
