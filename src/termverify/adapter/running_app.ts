import { type Clock, LATE, within } from "../../ports/clock.ts";
import type { ExitStatus, Pseudoconsole } from "../../ports/pseudoconsole.ts";
import type { Size } from "../../support/size.ts";
import { during, type Failure, failureDuring } from "./failure.ts";

const CLOSE_TIMEOUT_MS = 30_000;

/** An app that asks without ever reading must not make us hold its answers without end. */
const MAX_UNREAD_ANSWER_BYTES = 64 * 1024;

/**
 * An app's pseudoconsole, as state to look at and not promises to race. Whenever the state changes,
 * `onChange` is called.
 */
export class RunningApp {
  #console: Pseudoconsole;
  #onChange: () => void;
  #encoder = new TextEncoder();
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #reading = false;
  #output: string | undefined;
  #drained = false;
  #writing = false;
  #unreadAnswerBytes = 0;
  #status: ExitStatus | undefined;
  #failure: Failure | undefined;

  constructor(pseudoconsole: Pseudoconsole, onChange: () => void) {
    this.#console = pseudoconsole;
    this.#onChange = onChange;
    pseudoconsole.exited.then(
      (status) => {
        this.#status = status;
        // The output ends only once the terminal and the rest of the tree have gone.
        pseudoconsole.hangUp().catch((cause) => this.#fail(failureDuring("close", cause)));
        onChange();
      },
      (cause) => this.#fail(failureDuring("exit-record", cause)),
    );
  }

  /** Set once the app has ended. */
  get status(): ExitStatus | undefined {
    return this.#status;
  }

  /** The first thing that went wrong. */
  get failure(): Failure | undefined {
    return this.#failure;
  }

  /** Whether all of the output has been taken. */
  get drained(): boolean {
    return this.#drained && this.#output === undefined;
  }

  /** Whether the terminal has yet to take the last input. */
  get writing(): boolean {
    return this.#writing;
  }

  /** The next output, if it has come. If not, it is asked for. */
  takeOutput(): string | undefined {
    const output = this.#output;
    this.#output = undefined;
    if (output === undefined && !this.#reading && !this.#drained) void this.#read();
    return output;
  }

  async write(text: string): Promise<void> {
    this.#writing = true;
    try {
      await this.#console.write(this.#encoder.encode(text));
    } catch (cause) {
      // Input for an app that has ended is lost on any terminal. Its exit is the news.
      if (!this.#status) this.#failure ??= failureDuring("write", cause);
    }
    this.#writing = false;
    this.#onChange();
  }

  /** Replies to a query. Nothing waits for this: an app is free not to read the answer. */
  answer(text: string): boolean {
    if (this.#unreadAnswerBytes > MAX_UNREAD_ANSWER_BYTES) return false;
    const bytes = this.#encoder.encode(text);
    const settle = () => this.#unreadAnswerBytes -= bytes.length;
    this.#unreadAnswerBytes += bytes.length;
    this.#console.write(bytes).then(settle, settle);
    return true;
  }

  resize(size: Size): void {
    if (!this.#status) during("resize", () => this.#console.resize(size));
  }

  /** Ends the tree and frees the terminal. Gives the failure, if that cannot be done. */
  async close(clock: Clock): Promise<Failure | undefined> {
    try {
      if (await within(clock, CLOSE_TIMEOUT_MS, this.#console.close()) === LATE) {
        throw new Error(`it was still in use after ${CLOSE_TIMEOUT_MS / 1000} s`);
      }
    } catch (cause) {
      return failureDuring("close", cause);
    }
    // A binding may report the exit a moment after it has closed.
    if (!this.#status) await within(clock, CLOSE_TIMEOUT_MS, this.#console.exited.catch(() => {}));
  }

  async #read(): Promise<void> {
    this.#reading = true;
    try {
      const bytes = await this.#console.read();
      this.#drained = bytes === null;
      this.#output = this.#decoder.decode(bytes ?? undefined, { stream: bytes !== null });
    } catch (cause) {
      this.#failure ??= failureDuring("read", cause);
    }
    this.#reading = false;
    this.#onChange();
  }

  #fail(failure: Failure): void {
    this.#failure ??= failure;
    this.#onChange();
  }
}
