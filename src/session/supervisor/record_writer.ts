import { DureError, messageOf } from "../../support/errors.ts";
import { foldName } from "../store/name.ts";
import type { SessionRecord } from "../store/record.ts";
import type { HeldName, Store } from "../store/store.ts";
import type { RestartWriter } from "./restart_writer.ts";

/** What a session that has started holds in the store. */
export interface RecordParts {
  readonly store: Store;
  /** As it has been published. */
  readonly record: SessionRecord;
  readonly heldName?: HeldName;
  readonly restart: RestartWriter;
}

/**
 * The one writer of a session's record. Nothing on the relay's path waits for it. The record is the
 * only way back to the app, so between writes it is protected.
 */
export class RecordWriter {
  #store: Store;
  #record: SessionRecord;
  #written: SessionRecord;
  #heldName: HeldName | undefined;
  #restart: RestartWriter;
  #onFailure: (reason: string) => void;
  #writes: Promise<void>;
  #protection: Disposable | undefined;
  #isStopped = false;

  constructor(parts: RecordParts, onFailure: (reason: string) => void) {
    this.#store = parts.store;
    this.#record = this.#written = parts.record;
    this.#heldName = parts.heldName;
    this.#restart = parts.restart;
    this.#onFailure = onFailure;
    this.#writes = this.#protect();
  }

  get record(): SessionRecord {
    return this.#record;
  }

  /** Resolves when the change, or a later one, has been written or has failed. */
  update(change: Partial<SessionRecord>): Promise<void> {
    this.#record = { ...this.#record, ...change };
    const report = (error: unknown) => this.#onFailure(messageOf(error));
    return this.#writes = this.#writes.then(async () => {
      if (change.exitCode !== undefined) await this.#restart.appEnded().catch(report);
      if (!this.#isStopped && this.#written !== this.#record) await this.#write().catch(report);
    });
  }

  /**
   * Gives the session another name, and frees its old one. An interrupted session of that name is
   * replaced.
   *
   * @throws {DureError} If the name is taken or the record cannot be written. The old name stays.
   */
  rename(name: string): Promise<void> {
    const renaming = this.#writes.then(() => this.#rename(name));
    this.#writes = renaming.catch(() => {});
    return renaming;
  }

  /** Stops writing first, or a late update would bring the record back. Frees the name last. */
  async remove(): Promise<void> {
    this.#isStopped = true;
    await this.#writes;
    await this.#restart.stop();
    using _name = this.#heldName;
    this.#protection?.[Symbol.dispose]();
    await this.#store.retire(this.#record);
  }

  async #rename(name: string): Promise<void> {
    if (this.#isStopped) throw new DureError(`Session ${this.#record.id} has ended`);
    const { name: oldName } = this.#record;
    using unused = new DisposableStack();
    const isHeld = oldName !== undefined && foldName(oldName) === foldName(name);
    const heldName = isHeld ? undefined : unused.use(await this.#store.holdName(name));
    heldName?.pointTo(this.#record.id);
    this.#record = { ...this.#record, name };
    await this.#write().catch((error) => {
      this.#record = { ...this.#record, name: oldName };
      throw error;
    });
    if (heldName) {
      unused.move();
      this.#heldName?.[Symbol.dispose]();
      this.#heldName = heldName;
    }
    await Promise.all([this.#restart.update({ name }), this.#store.interruptions.forgetNamed(name)])
      .catch((error) => this.#onFailure(messageOf(error)));
  }

  /** The session works without it, and the next write tries again. */
  async #protect(): Promise<void> {
    this.#protection = await this.#store.protect(this.#record.id).catch(() => undefined);
  }

  /** If the record was deleted and its id has gone to another session, a new id is the way back. */
  async #write(): Promise<void> {
    this.#protection?.[Symbol.dispose]();
    try {
      while (!await this.#store.publish(this.#written = this.#record)) {
        const id = await this.#store.claim();
        const warning = `It was session ${this.#record.id} until its record was deleted`;
        this.#record = { ...this.#record, id, warnings: [...this.#record.warnings, warning] };
        this.#restart.update({ id }).catch((error) => this.#onFailure(messageOf(error)));
      }
    } finally {
      await this.#protect();
    }
  }
}
