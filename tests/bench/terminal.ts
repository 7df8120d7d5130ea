import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { PASTE_END, PASTE_START } from "../../src/keys/encode.ts";
import { PRIMARY_ATTRIBUTES } from "../../src/screen/query.ts";
import { inTime } from "./measure.ts";

const ANSWERS = {
  "\x1b[c": PRIMARY_ATTRIBUTES,
  "\x1b[0c": PRIMARY_ATTRIBUTES,
  "\x1b[5n": "\x1b[0n",
  "\x1b[6n": "\x1b[1;1R",
};
// deno-lint-ignore no-control-regex
const REQUEST = /\x1b\[(?:0?c|[56]n|\?2004[hl])/g;
/** Longer than any request or awaited text, either of which may be cut between two reads. */
const OVERLAP = 64;
const DEADLINE_MS = 10_000;

/** The user's terminal at the least cost: it answers queries and looks for text, with no screen. */
export class Terminal {
  /** Hosts that ask what the terminal is pass an app's output on as it is. Older ones repaint. */
  hostForwardsAll = false;
  #console;
  #encoder = new TextEncoder();
  #tail = "";
  #awaited;
  #recording;
  #ended;
  #bracketsPastes = false;

  constructor(launch, binding = new ConptyBinding()) {
    // As sshd's job does, this one dies with the terminal but lets a keeper break away.
    this.#console = binding.spawn({ allowBreakaway: true, ...launch });
    this.#read();
    this.#console.exited.then(({ code }) => {
      this.#ended = new Error(`The terminal's process ended with status ${code}`);
      this.#awaited?.reject(this.#ended);
    });
  }

  type(text) {
    this.#console.write(this.#encoder.encode(text)).catch(() => {});
  }

  paste(text) {
    this.type(this.#bracketsPastes ? PASTE_START + text + PASTE_END : text);
  }

  /** The milliseconds from now, when `cause` is called, until `text` arrives. */
  async timeUntil(text, cause) {
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#awaited = { text, resolve, reject };
    if (this.#ended) reject(this.#ended);
    // The deadline's timer is armed before the clock starts.
    const arrived = inTime(JSON.stringify(text), promise, DEADLINE_MS);
    const began = performance.now();
    cause?.()?.catch(reject);
    try {
      return await arrived - began;
    } catch (error) {
      throw new Error(`${error.message}, after ${JSON.stringify(this.#tail)}`);
    }
  }

  /** Keeps the output from now on. The result stops that, and gives it. */
  record() {
    const pieces = this.#recording = [];
    return () => {
      this.#recording = undefined;
      return pieces.join("");
    };
  }

  close() {
    return this.#console.close();
  }

  async #read() {
    const decoder = new TextDecoder();
    for (let bytes; (bytes = await this.#console.read());) {
      const now = performance.now();
      const piece = decoder.decode(bytes, { stream: true });
      const text = this.#tail + piece;
      this.#recording?.push(piece);
      for (const { 0: request, index } of text.matchAll(REQUEST)) {
        if (index + request.length > this.#tail.length) this.#answer(request);
      }
      const wanted = this.#awaited?.text;
      if (wanted && text.includes(wanted, this.#tail.length - wanted.length + 1)) {
        this.#awaited.resolve(now);
        this.#awaited = undefined;
      }
      this.#tail = text.slice(-OVERLAP);
    }
  }

  #answer(request) {
    // Only the host's own query comes before all other output.
    this.hostForwardsAll ||= request === "\x1b[c" && this.#tail.length < OVERLAP;
    if (request in ANSWERS) this.type(ANSWERS[request]);
    else this.#bracketsPastes = request.endsWith("h");
  }
}
