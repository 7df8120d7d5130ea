/** Keeps the start and the end of a text of any length, and counts what is between them. */
export class CappedText {
  #limit: number;
  #head = "";
  #tail = "";
  #length = 0;

  /** @param limit In UTF-16 code units. The note of what was left out comes on top. */
  constructor(limit: number, text = "") {
    this.#limit = limit;
    this.add(text);
  }

  add(text: string): void {
    this.#length += text.length;
    if (this.#head.length < this.#limit) this.#head = (this.#head + text).slice(0, this.#limit);
    this.#tail = (this.#tail + text).slice(-this.#limit);
  }

  /** `omitted` counts characters, and `headLines` the whole lines before them. */
  get result(): { text: string; omitted: number; headLines: number } {
    if (this.#length <= this.#limit) return { text: this.#head, omitted: 0, headLines: 0 };
    // The end gets more room, since that is where a failure is usually reported.
    const headLength = Math.floor(this.#limit / 3);
    const head = wholeLinesAtStart(this.#head.slice(0, headLength));
    const tail = wholeLinesAtEnd(this.#tail.slice(headLength));
    const omitted = this.#length - head.length - tail.length;
    return {
      text: `${head}${head.endsWith("\n") ? "" : "\n"}[… ${omitted} characters omitted …]\n${tail}`,
      omitted,
      headLines: countLineEnds(head),
    };
  }
}

export function countLineEnds(text: string): number {
  return text.split("\n").length - 1;
}

/** Part of a line if there is no whole one, but never half of a surrogate pair. */
function wholeLinesAtStart(text: string): string {
  return text.slice(0, text.lastIndexOf("\n") + 1) || text.replace(/\p{Surrogate}$/u, "");
}

function wholeLinesAtEnd(text: string): string {
  return text.slice(text.indexOf("\n") + 1).replace(/^\p{Surrogate}/u, "") ||
    text.replace(/^\p{Surrogate}/u, "");
}
