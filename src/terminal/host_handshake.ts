// deno-lint-ignore-file no-control-regex

import { PRIMARY_ATTRIBUTES } from "../screen/query.ts";
import { concatBytes } from "../support/bytes.ts";

const SEQUENCE = /^\x1b\[[ -?]{0,32}[@-~]/;
const UNFINISHED = /^\x1b(\[[ -?]{0,32})?$/;
/** Enough to hold any one sequence of the handshake. */
const LOOKAHEAD = 36;
const CURSOR_QUERY = "\x1b[6n";
/** The last thing that a host asks for on its own account, apart from its cursor query. */
const WIN32_INPUT_REQUEST = "\x1b[?9001h";

/**
 * Answers and removes what a console host sends before its app has begun. A new host holds the app
 * for three seconds unless its device query is answered, and the user's terminal should see neither
 * that query nor a request to restore its window. Hosts differ in what they send and in what order.
 */
export class HostHandshake {
  #answer: (reply: string) => void;
  #awaitsCursorQuery: boolean;
  #hasAskedForRecords = false;
  #held: Uint8Array = new Uint8Array();
  #isOver = false;

  /** @param hasStartRow Whether the host will ask where to start. The binding has answered that. */
  constructor(answer: (reply: string) => void, hasStartRow = false) {
    this.#answer = answer;
    this.#awaitsCursorQuery = hasStartRow;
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
      if (!this.#consume(sequence)) kept.push(rest.subarray(0, sequence.length));
      this.#hasAskedForRecords ||= sequence === WIN32_INPUT_REQUEST;
      this.#isOver = sequence === "" || (this.#hasAskedForRecords && !this.#awaitsCursorQuery);
      rest = rest.subarray(sequence.length);
    }
    this.#held = rest;
    return this.#isOver ? concatBytes([...kept, rest]) : concatBytes(kept);
  }

  #consume(sequence: string): boolean {
    if (sequence === "\x1b[c") this.#answer(PRIMARY_ATTRIBUTES);
    else if (sequence === CURSOR_QUERY && this.#awaitsCursorQuery) this.#awaitsCursorQuery = false;
    else return sequence.endsWith("t");
    return true;
  }
}
