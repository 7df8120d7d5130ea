import { Screen } from "../../src/screen/screen.ts";

/** A user's console. The test types at it, and reads what was `written`. */
export class MemoryConsole {
  written = "";
  isTaken = false;
  interactive = true;
  isLinked = true;
  /** Whether a terminal behind it answers what dure asks on its own account. */
  answers = true;
  /** What else it answers, by query. */
  replies = {};
  /** The processes that share it. */
  sharers = [];
  #size;
  #process;
  #inputs = [];
  #arrival = Promise.withResolvers();

  constructor(process, size = { columns: 80, rows: 24 }) {
    this.#process = process;
    this.#size = size;
  }

  type(text, resized = false) {
    this.#inputs.push({ text, resized, isCut: false });
    this.#arrival.resolve();
  }

  /** Cuts the link to it, as if it were remote, or brings that back. */
  link(isLinked) {
    this.isLinked = isLinked;
    this.#inputs.push({ text: "", resized: false, isCut: false, isLinked });
    this.#arrival.resolve();
  }

  resize(size) {
    this.#size = size;
    this.type("", true);
  }

  /** The lines that a terminal would show, with its history unless that is turned down. */
  lines({ history = true } = {}) {
    using screen = new Screen({ size: this.#size, scrollback: 100_000 });
    screen.write(this.written);
    return screen.text({ history }).split("\n").filter(Boolean);
  }

  isInteractive() {
    return this.interactive;
  }

  size() {
    return this.#size;
  }

  processIds() {
    return this.sharers;
  }

  takeOver() {
    const process = this.#process;
    process.callNow("console.takeOver", () => this.isTaken = true);
    const read = async () => {
      while (this.isTaken && this.#inputs.length === 0) {
        await (this.#arrival = Promise.withResolvers()).promise;
      }
      return this.isTaken ? this.#inputs.shift() : null;
    };
    return {
      read: () => process.call("console.read", read),
      room: () => this.room?.(),
      write: (text) =>
        process.callNow("console.write", () => {
          this.written += text;
          if (this.answers && text.includes("\x1b[>q")) this.type("\x1bP>|memory\x1b\\");
          for (const [query, reply] of Object.entries(this.replies)) {
            for (const _ of text.split(query).slice(1)) this.type(reply);
          }
        }),
      release: () => {
        this.isTaken = false;
        this.#arrival.resolve();
        return process.call("console.release", () => {});
      },
    };
  }
}
