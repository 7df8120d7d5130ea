// deno-lint-ignore-file no-control-regex

import type { ByteStream } from "../ports/stream.ts";
import { PRIMARY_ATTRIBUTES } from "../screen/query.ts";
import { concatBytes } from "../support/bytes.ts";

const SEQUENCE = /^\x1b\[[ -?]{0,32}[@-~]/;
const UNFINISHED = /^\x1b(\[[ -?]{0,32})?$/;
/** Enough to hold any one sequence of an opening. */
const LOOKAHEAD = 36;
/** The last thing that a host asks for on its own account. */
const WIN32_INPUT_REQUEST = "\x1b[?9001h";

/**
 * Deals with what a console host says before its app has begun. A new host holds the app for three
 * seconds unless its device query is answered, and the user's terminal should see neither that
 * query nor a request to restore its window. Hosts differ in what they send and in what order.
 */
export class HostHandshake {
  #answer: (reply: string) => void;
  #cursorRow: number;
  #held: Uint8Array = new Uint8Array();
  #isOver = false;
  #wasAsked = false;

  /** @param cursorRow Where a host that asks should start, counted from 0. */
  constructor(answer: (reply: string) => void, cursorRow = 0) {
    this.#answer = answer;
    this.#cursorRow = cursorRow;
  }

  /** Answers straight into `console`. If that has closed, its reader will find out. */
  static answering(console: ByteStream): HostHandshake {
    return new HostHandshake((reply) =>
      console.write(new TextEncoder().encode(reply)).catch(() => {})
    );
  }

  /** Whether the host asked what the terminal is, as those that forward the app's VT do. */
  get wasAsked(): boolean {
    return this.#wasAsked;
  }

  /** What to pass on of the next piece of output, which may be cut anywhere. */
  filter(chunk: Uint8Array): Uint8Array {
    if (this.#isOver) return chunk;
    let rest = concatBytes([this.#held, chunk]);
    const kept: Uint8Array[] = [];
    while (rest.length > 0 && !this.#isOver) {
      const ahead = String.fromCharCode(...rest.subarray(0, LOOKAHEAD));
      if (UNFINISHED.test(ahead)) break;
      const [sequence = ""] = SEQUENCE.exec(ahead) ?? [];
      this.#isOver = sequence === "" || sequence === WIN32_INPUT_REQUEST;
      if (!this.#consume(sequence)) kept.push(rest.subarray(0, sequence.length));
      rest = rest.subarray(sequence.length);
    }
    this.#held = rest;
    return this.#isOver ? concatBytes([...kept, rest]) : concatBytes(kept);
  }

  #consume(sequence: string): boolean {
    this.#wasAsked ||= sequence === "\x1b[c";
    if (sequence === "\x1b[c") this.#answer(PRIMARY_ATTRIBUTES);
    else if (sequence === "\x1b[6n") this.#answer(`\x1b[${this.#cursorRow + 1};1R`);
    else return sequence.endsWith("t");
    return true;
  }
}
