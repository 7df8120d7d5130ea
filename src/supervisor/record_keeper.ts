import { messageOf } from "../errors.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Store } from "../store/store.ts";

/** The one writer of a session's record. Nothing on the relay's path waits for it. */
export class RecordKeeper {
  #store: Store;
  #record: SessionRecord;
  #written: SessionRecord;
  #onFailure: (reason: string) => void;
  #writes: Promise<void> = Promise.resolve();
  #isStopped = false;

  /** @param record As it has been published. */
  constructor(store: Store, record: SessionRecord, onFailure: (reason: string) => void) {
    this.#store = store;
    this.#record = this.#written = record;
    this.#onFailure = onFailure;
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
      await this.#write().catch((error) => this.#onFailure(messageOf(error)));
    });
  }

  /** Stops writing first, or a late update would bring the record back. */
  async remove(): Promise<void> {
    this.#isStopped = true;
    await this.#writes;
    await this.#store.remove(this.#record.id, this.#record.owner);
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
