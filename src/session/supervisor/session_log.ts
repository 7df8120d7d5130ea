import { type Clock, LATE, within } from "../../ports/clock.ts";
import type { LogFile } from "../../ports/folder.ts";
import { concatBytes } from "../../support/bytes.ts";
import { DureError } from "../../support/errors.ts";

/** Seconds of the fastest flood, and hours of an ordinary build. */
export const MAX_QUEUED_BYTES = 64 * 1024 * 1024;
/** How long the app's exit status waits for the log, so that whoever hears of it finds all there. */
export const LOG_FINISH_MS = 2000;
/** How much longer the supervisor stays for the log when it has nothing else to do. */
export const LOG_CLOSE_MS = 30_000;

/** A session's `--log`. The app never waits for the disk: output queues, up to a limit. */
export class SessionLog {
  #file: LogFile;
  #clock: Clock;
  #onStop: (error: unknown) => void;
  #queue: Uint8Array[] = [];
  /** Those of the write under way too. */
  #unwrittenBytes = 0;
  #writing: Promise<void> | undefined;
  #isStopped = false;
  #closed: Promise<void> | undefined;

  /** @param onStop Told why, when the log will hold none of the output from some point on. */
  constructor(file: LogFile, clock: Clock, onStop: (error: unknown) => void) {
    this.#file = file;
    this.#clock = clock;
    this.#onStop = onStop;
  }

  /** `bytes` must stay unchanged. */
  append(bytes: Uint8Array): void {
    if (this.#isStopped) return;
    if (this.#unwrittenBytes + bytes.length > MAX_QUEUED_BYTES) {
      // What is queued is still written, so that the log is all the output up to one point.
      return this.#stop(new DureError(`its disk is ${MAX_QUEUED_BYTES >> 20} MiB behind the app`));
    }
    this.#queue.push(bytes);
    this.#unwrittenBytes += bytes.length;
    this.#writing ??= this.#writeQueue();
  }

  /** Takes no more output. What is still queued after a short wait goes on being written. */
  async finish(): Promise<void> {
    await within(this.#clock, LOG_FINISH_MS, this.#drain());
  }

  /** @throws {DureError} If output is left unwritten. */
  async close(): Promise<void> {
    if (await within(this.#clock, LOG_CLOSE_MS, this.#drain()) !== LATE) return;
    throw new DureError(`the last ${this.#unwrittenBytes} bytes of its log were never written`);
  }

  /** On a hung disk this never resolves. */
  #drain(): Promise<void> {
    this.#isStopped = true;
    return this.#closed ??= Promise.resolve(this.#writing).then(() => this.#file.close());
  }

  async #writeQueue(): Promise<void> {
    try {
      while (this.#queue.length > 0) {
        const bytes = concatBytes(this.#queue.splice(0));
        await this.#file.append(bytes);
        this.#unwrittenBytes -= bytes.length;
      }
    } catch (error) {
      this.#queue = [];
      this.#stop(error);
    }
    this.#writing = undefined;
  }

  #stop(error: unknown): void {
    this.#isStopped = true;
    this.#onStop(error);
  }
}
