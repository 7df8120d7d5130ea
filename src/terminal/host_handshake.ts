// deno-lint-ignore-file no-control-regex

import { PRIMARY_ATTRIBUTES } from "../screen/query.ts";
import { concatBytes } from "../support/bytes.ts";

const SEQUENCE = /^\x1b\[[ -?]{0,32}[@-~]/;
const UNFINISHED = /^\x1b(\[[ -?]{0,32})?$/;
/** Enough to hold any one sequence of the handshake. */
const LOOKAHEAD = 36;
/** The last thing that a host asks for on its own account. */
const WIN32_INPUT_REQUEST = "\x1b[?9001h";

/**
 * Answers and removes what a console host sends before its app has begun. A new host holds the app for three
 * seconds unless its device query is answered, and the user's terminal should see neither that
 * query nor a request to restore its window. Hosts differ in what they send and in what order.
 */
export class HostHandshake {
  #answer: (reply: string) => void;
  #cursorRow: number;
  #held: Uint8Array = new Uint8Array();
  #isOver = false;

  /** @param cursorRow Where a host that asks should start, counted from 0. */
  constructor(answer: (reply: string) => void, cursorRow = 0) {
    this.#answer = answer;
    this.#cursorRow = cursorRow;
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
    if (sequence === "\x1b[c") this.#answer(PRIMARY_ATTRIBUTES);
    else if (sequence === "\x1b[6n") this.#answer(`\x1b[${this.#cursorRow + 1};1R`);
    else return sequence.endsWith("t");
    return true;
  }
}
