// A command's output can hold prompt marks too: a printed log, a nested shell, ssh. So the marks of
// a shell that dure has started end in `dure=SECRET` and, where the shell can count, `n=PROMPT`.

import type { PromptMark } from "../screen/prompt_marks.ts";

export interface MarkSignature {
  readonly secret: string;
  /** Whether each mark has the number of its prompt, which tells it from a replay of the session. */
  readonly isCounted: boolean;
}

/** The value of a parameter that is written as `name=value`. */
export function markParameter({ parameters }: PromptMark, name: string): string | undefined {
  return parameters.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
}

/** Tells a shell's own marks from printed ones. */
export class MarkFilter {
  /** Whether the last mark to be accepted was of a prompt that had shown before. */
  isRedraw = false;
  #signature: MarkSignature;
  #isCommandRunning = false;
  /** The numbers of the last end of a command, and of the last prompt. */
  #last = { end: 0, prompt: NaN };

  constructor(signature: MarkSignature) {
    this.#signature = signature;
  }

  get isCounted(): boolean {
    return this.#signature.isCounted;
  }

  accepts(mark: PromptMark): boolean {
    if (markParameter(mark, "dure") !== this.#signature.secret) return false;
    if (!this.isCounted) return true;
    const number = Number(markParameter(mark, "n"));
    // A command can replay only earlier marks, so its end is the first mark with a new number.
    if (mark.kind === "D" ? !(number > this.#last.end) : this.#isCommandRunning) return false;
    this.#isCommandRunning = mark.kind === "C";
    this.isRedraw = number === this.#last.prompt;
    if (mark.kind === "D") this.#last = { end: number, prompt: NaN };
    if (mark.kind === "B") this.#last.prompt = number;
    return true;
  }
}
