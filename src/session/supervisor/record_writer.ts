import { messageOf } from "../../support/errors.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Store } from "../store/store.ts";

/**
 * The one writer of a session's record. Nothing on the relay's path waits for it. The record is the
 * only way back to the app, so between writes it is protected.
 */
export class RecordWriter {
  #store: Store;
  #record: SessionRecord;
  #written: SessionRecord;
  #onFailure: (reason: string) => void;
  #writes: Promise<void>;
  #protection: Disposable | undefined;
  #isStopped = false;

  /** @param record As it has been published. */
  constructor(store: Store, record: SessionRecord, onFailure: (reason: string) => void) {
    this.#store = store;
    this.#record = this.#written = record;
    this.#onFailure = onFailure;
    this.#writes = this.#protect();
  }

  get record(): SessionRecord {
    return this.#record;
  }

  /** Resolves when the change, or a later one, has been written or has failed. */
  update(change: Partial<SessionRecord>): Promise<void> {
    this.#record = { ...this.#record, ...change };
    return this.#writes = this.#writes.then(async () => {
      if (this.#isStopped || this.#written === this.#record) return;
      this.#written = this.#record;
      this.#protection?.[Symbol.dispose]();
      await this.#write().catch((error) => this.#onFailure(messageOf(error)));
      await this.#protect();
    });
  }

  /** Stops writing first, or a late update would bring the record back. */
  async remove(): Promise<void> {
    this.#isStopped = true;
    await this.#writes;
    this.#protection?.[Symbol.dispose]();
    await this.#store.retire(this.#record);
  }

  /** The session works without it, and the next write tries again. */
  async #protect(): Promise<void> {
    this.#protection = await this.#store.protect(this.#record.id).catch(() => undefined);
  }

  /** If the record was deleted and its id has gone to another session, a new id is the way back. */
  async #write(): Promise<void> {
    while (!await this.#store.publish(this.#record)) {
      const id = await this.#store.claim();
      const warning = `It was session ${this.#record.id} until its record was deleted`;
      this.#record = { ...this.#record, id, warnings: [...this.#record.warnings, warning] };
    }
  }
}
