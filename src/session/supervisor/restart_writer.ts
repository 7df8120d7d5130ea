import type { Host } from "../../ports/host.ts";
import type { ScreenModel } from "../../terminal/screen_model.ts";
import { keyOf } from "../store/interruptions.ts";
import { isDrivePath, type RestartRecord } from "../store/restart_record.ts";
import type { Store } from "../store/store.ts";
import { isThisMachine } from "./this_machine.ts";

/** The least time between two writes for the app's directory, which an app can change at will. */
export const DIRECTORY_WRITE_MS = 250;

/** The one writer of a session's restart record. */
export class RestartWriter {
  #host: Host;
  #store: Store;
  #record: RestartRecord;
  #written: RestartRecord | undefined;
  #writes: Promise<unknown> = Promise.resolve();
  #isStopped = false;
  #pause: Disposable | undefined;

  constructor(host: Host, store: Store, record: RestartRecord) {
    this.#host = host;
    this.#store = store;
    this.#record = record;
  }

  /** Resolves when the change, or a later one, has been written. */
  update(change: Partial<RestartRecord> = {}): Promise<void> {
    this.#record = { ...this.#record, ...change };
    const write = this.#writes.then(async () => {
      if (this.#isStopped || this.#written === this.#record) return;
      await this.#store.interruptions.keep(this.#store.self, this.#written = this.#record);
    });
    this.#writes = write.catch(() => {});
    return write;
  }

  /** Keeps the record up with the directory that the app reports. */
  follow(model: ScreenModel, onFailure: (error: unknown) => void): void {
    const look = (): void => {
      const reported = model.use((screen) => screen.directory);
      const { directory, lastDirectory = directory } = this.#record;
      if (this.#pause || this.#isStopped || !reported || reported.path === lastDirectory) return;
      if (!isDrivePath(reported.path) || !isThisMachine(this.#host, reported.host)) return;
      this.update({ lastDirectory: reported.path }).catch(onFailure);
      this.#pause = this.#host.clock.after(DIRECTORY_WRITE_MS, () => {
        this.#pause = undefined;
        look();
      });
    };
    model.changes.add(look);
  }

  /**
   * Deletes the record, unless Windows is shutting down. It then ends programs one at a time, so the
   * app's end may come before the supervisor's, and is an interruption all the same.
   */
  async appEnded(): Promise<void> {
    await (this.#host.surroundings.isShuttingDown() ? this.stop() : this.remove());
  }

  async remove(): Promise<void> {
    await this.stop();
    await this.#store.interruptions.forget(keyOf(this.#store.self));
  }

  /** Leaves the record as it is from now on. */
  async stop(): Promise<void> {
    this.#pause?.[Symbol.dispose]();
    this.#isStopped = true;
    await this.#writes;
  }
}
