// Waits for processes to end. They cannot join the completion port, and a parked call for each
// would use up Deno's few pool threads, so one call waits for many.

import { INFINITE, kernel32 } from "./api.ts";
import { Handle } from "./handle.ts";

/** Windows waits on 64 handles at once, and one is the event that interrupts the wait. */
const PROCESSES_PER_GROUP = 63;

interface Watch {
  readonly process: Handle;
  readonly outcome: PromiseWithResolvers<boolean>;
  cancelled: boolean;
}

class Group {
  #changed = new Handle("CreateEventW", kernel32().CreateEventW(null, 0, 0, null));
  #watches: Watch[] = [];

  get isFull(): boolean {
    return this.#watches.length >= PROCESSES_PER_GROUP;
  }

  add(watch: Watch): void {
    if (this.#watches.push(watch) === 1) this.#wait();
    else this.interrupt();
  }

  interrupt(): void {
    kernel32().SetEvent(this.#changed.value);
  }

  async #wait(): Promise<void> {
    while (this.#watches.length > 0) {
      const waited = [...this.#watches];
      const handles = BigUint64Array.of(this.#changed.value, ...waited.map((w) => w.process.value));
      const index = await kernel32().WaitForMultipleObjects(handles.length, handles, 0, INFINITE);
      const failed = index >= handles.length;
      // Not only those waited on: one that came and was called off meanwhile has had its interrupt.
      const over = this.#watches.filter((watch) =>
        failed || watch.cancelled || watch === waited[index - 1]
      );
      this.#watches = this.#watches.filter((watch) => !over.includes(watch));
      for (const watch of over) {
        if (failed) watch.outcome.reject(new Error("Waiting for a process failed"));
        else watch.outcome.resolve(watch === waited[index - 1]);
      }
    }
  }
}

const groups: Group[] = [];

/**
 * Resolves true when `process` has ended, or false once `signal` has called the wait off. The
 * handle must stay open until then.
 */
export function waitForExit(process: Handle, signal?: AbortSignal): Promise<boolean> {
  const group = groups.find((group) => !group.isFull) ?? groups[groups.push(new Group()) - 1];
  const watch: Watch = { process, outcome: Promise.withResolvers(), cancelled: false };
  signal?.addEventListener("abort", () => {
    watch.cancelled = true;
    group.interrupt();
  });
  group.add(watch);
  return watch.outcome.promise;
}
