import type { Folder } from "../../ports/folder.ts";
import type { Host } from "../../ports/host.ts";
import { type Liveness, type Owner, sameOwner } from "../../ports/processes.ts";
import { advisedMessage, DureError, messageOf } from "../../support/errors.ts";
import { HOME_VARIABLE } from "../protocol/variables.ts";
import { FIRST_PROTOCOL_VERSION } from "../protocol/version.ts";
import { interruptedIdOf, type InterruptedSession, Interruptions } from "./interruptions.ts";
import { livenessOf } from "./liveness.ts";
import { foldName, lockFileName, NameTakenError } from "./name.ts";
import {
  type Claim,
  formatRecord,
  idOfFileName,
  parseRecord,
  recordFileName,
  type SessionRecord,
} from "./record.ts";
import { restartRecordOf } from "./restart_record.ts";
import { readRetired, retiredFileName } from "./retired_ids.ts";
import { discardFile, replaceFile, stagerOf, withStaged } from "./staging.ts";

/** Receives the reasons for decisions, a line at a time. */
export type Trace = (line: string) => void;

/** A session whose supervisor is not known to be gone. */
export interface StoredSession {
  readonly record: SessionRecord;
  readonly liveness: Exclude<Liveness, "gone">;
}

/** A file that should be a record and cannot be used. It is left as it is. */
export class BadRecordError extends DureError {
  override name = "BadRecordError";

  /** @param isUnreadable False if it was read, and turned out to be no record. */
  constructor(message: string, readonly isUnreadable: boolean) {
    super(message);
  }
}

export interface Listing {
  /** By ascending id. */
  readonly entries: StoredSession[];
  readonly problems: BadRecordError[];
  /** By ascending id. */
  readonly interrupted: InterruptedSession[];
}

export interface HeldName extends Disposable {
  /** Says which session has the name, which spares others a search. Call it once. */
  pointTo(id: number): void;
}

/** What to do when the store's folder cannot be used. */
export const STORE_ADVICE = `Mend that folder, or set ${HOME_VARIABLE} to another`;

/** A record that cannot be read may be a running session, so with one a listing is not whole. */
export function firstUnreadable(problems: readonly BadRecordError[]): BadRecordError | undefined {
  return problems.find((problem) => problem.isUnreadable);
}

const FAILURES_FILE = "failures.log";
const FAILURES_KEPT = 20;

/** A user's sessions, as files that any number of processes read and change with no daemon. */
export class Store {
  readonly folder: Folder;
  readonly interruptions: Interruptions;
  #host: Host;
  #trace: Trace | undefined;
  #self: Owner | undefined;
  #noting: Promise<void> = Promise.resolve();

  constructor(host: Host, home: string, trace?: Trace) {
    this.folder = host.openFolder(home);
    this.interruptions = new Interruptions(host, this.folder, () => this.self);
    this.#host = host;
    this.#trace = trace;
    trace?.(`store: ${home}`);
  }

  /** This process. */
  get self(): Owner {
    return this.#self ??= this.#host.processes.identify(this.#host.processes.ownPid);
  }

  /** Every session. What dead processes left behind is cleared on the way. */
  async list(): Promise<Listing> {
    const files = this.#files();
    const ids = files.map(idOfFileName).filter((id) => id !== undefined).sort((a, b) => a - b);
    const listing: Listing = { entries: [], problems: [], interrupted: [] };
    // Read in parallel, so that several slow files take no longer than one.
    for (const outcome of await Promise.allSettled(ids.map((id) => this.get(id)))) {
      if (outcome.status === "fulfilled") outcome.value && listing.entries.push(outcome.value);
      else if (outcome.reason instanceof BadRecordError) listing.problems.push(outcome.reason);
      else throw outcome.reason;
    }
    await this.#sweep(files);
    const live = listing.entries.map(({ record }) => record.owner);
    // Clearing a record may have written a restart record.
    const filesNow = live.length < ids.length ? this.#files() : files;
    const { sessions, faults } = await this.interruptions.list(filesNow, live);
    listing.problems.push(...faults.map((fault) => new BadRecordError(fault, false)));
    return { ...listing, interrupted: sessions };
  }

  /** @throws {BadRecordError} */
  async get(id: number): Promise<StoredSession | undefined> {
    const record = await this.#read(id);
    if (!record) return undefined;
    const liveness = record.kind === "reserved"
      ? this.#host.processes.stateOf(record.owner)
      : livenessOf(this.#host, record.owner, record.address);
    this.#trace?.(`session ${id}: supervisor ${record.owner.pid} is ${liveness}`);
    if (liveness !== "gone") return record.kind === "published" ? { record, liveness } : undefined;
    await this.#reap(id, record);
    return undefined;
  }

  /** The session that the lock on `name` points to. Undefined proves nothing: a listing does. */
  async holderOf(name: string): Promise<StoredSession | undefined> {
    try {
      const id = idOfFileName(await this.folder.read(lockFileName(name)) ?? "");
      const entry = id === undefined ? undefined : await this.get(id);
      return foldName(entry?.record.name ?? "") === foldName(name) ? entry : undefined;
    } catch (error) {
      this.#trace?.(`cannot follow the name's lock: ${messageOf(error)}`);
    }
  }

  /** Takes the smallest id that is not in use, retired or an interrupted session's. */
  async claim(): Promise<number> {
    return await withStaged(
      this.folder,
      this.self,
      formatRecord({ kind: "reserved", owner: this.self }),
      async (file) => {
        const now = this.#host.clock.wallTime();
        const taken = new Set(
          this.#files().map((name) => {
            const retired = readRetired(name, now);
            if (retired?.isOver === false) return retired.id;
            return idOfFileName(name) ?? interruptedIdOf(name);
          }),
        );
        for (let id = 1;; id++) {
          if (taken.has(id)) continue;
          if (await this.folder.rename(file, recordFileName(id), { replace: false })) return id;
        }
      },
    );
  }

  /** Keeps `name` from every other session until disposed, or until this process ends. */
  async holdName(name: string): Promise<HeldName> {
    const lock = await this.folder.lock(lockFileName(name));
    if (!lock) throw new NameTakenError(name);
    return {
      pointTo: (id) => lock.label(recordFileName(id)),
      [Symbol.dispose]: () => lock[Symbol.dispose](),
    };
  }

  /** Whether the file of a name's lock is there, as it is from before its session has a record. */
  async isNameLocked(name: string): Promise<boolean> {
    return await this.folder.read(lockFileName(name)).catch(() => "") !== undefined;
  }

  /**
   * Replaces this process's claim or record, and writes it anew if it has been lost or damaged.
   * False if the id has passed to another owner.
   */
  async publish(record: SessionRecord): Promise<boolean> {
    const file = recordFileName(record.id);
    return await withStaged(this.folder, this.self, formatRecord(record), async (staged) => {
      const text = await this.folder.read(file);
      const owner = parseRecord(text ?? "")?.owner ?? record.owner;
      const replace = text !== undefined;
      if (sameOwner(owner, record.owner) && await this.folder.rename(staged, file, { replace })) {
        return true;
      }
      await discardFile(this.folder, staged);
      return false;
    });
  }

  /** Keeps this process's record from deletion and change, its own too, until disposed. */
  async protect(id: number): Promise<Disposable | undefined> {
    using held = new DisposableStack();
    held.use(await this.folder.protect(recordFileName(id)));
    return isOwnedBy(this.self, await this.folder.read(recordFileName(id)))
      ? held.move()
      : undefined;
  }

  /** Deletes a claim or record, unless the id has passed to another owner. */
  async remove(id: number, owner: Owner): Promise<boolean> {
    const file = recordFileName(id);
    try {
      return await this.folder.deleteIf(file, (text) => isOwnedBy(owner, text));
    } catch (error) {
      // The id's next owner protects its record, which then cannot even be opened for deletion.
      if (isOwnedBy(owner, await this.folder.read(file))) throw error;
      return false;
    }
  }

  /** {@link remove} for a session that has ended, whose id is then not given again for an hour. */
  async retire({ id, owner }: SessionRecord): Promise<boolean> {
    // First, so that there is no moment when the id is free. A full disk must not keep the record.
    await this.folder.write(retiredFileName(id, this.#host.clock.wallTime()), "").catch((error) =>
      this.#trace?.(`session ${id}: cannot retire its id: ${messageOf(error)}`)
    );
    return await this.remove(id, owner);
  }

  /** Keeps a line for `dure doctor`. It must hold nothing from a screen. Never fails. */
  noteFailure(text: string): Promise<void> {
    // Notes are queued: each rewrites the whole file, so two at once would lose one.
    return this.#noting = this.#noting.then(() => this.#note(text));
  }

  async #note(text: string): Promise<void> {
    try {
      const time = new Date(this.#host.clock.wallTime()).toISOString().replace(/\.\d+/, "");
      const line = `${time} ${text.replace(/\s*\n\s*/g, " ").slice(0, 2000)}`;
      const lines = [...await this.failures(), line].slice(-FAILURES_KEPT);
      await replaceFile(this.folder, this.self, FAILURES_FILE, `${lines.join("\n")}\n`);
    } catch (error) {
      this.#trace?.(`cannot note a failure: ${messageOf(error)}`);
    }
  }

  /** Oldest first. */
  async failures(): Promise<string[]> {
    return (await this.folder.read(FAILURES_FILE))?.split(/\r?\n/).filter(Boolean) ?? [];
  }

  #files(): string[] {
    try {
      return this.folder.list();
    } catch (cause) {
      throw new DureError(advisedMessage(cause, STORE_ADVICE), { cause });
    }
  }

  async #read(id: number): Promise<Claim | SessionRecord | undefined> {
    const file = recordFileName(id);
    const text = await this.folder.read(file).catch((error) => {
      throw new BadRecordError(`Cannot read session ${id}: ${messageOf(error)}`, true);
    });
    if (text === undefined) return undefined;
    const record = parseRecord(text);
    if (record && (record.kind === "reserved" || record.id === id)) return record;
    throw new BadRecordError(
      `${this.folder.pathOf(file)} is not the record of session ${id}\n` +
        "If no such session is running, delete the file",
      false,
    );
  }

  /** A store that cannot be changed still has to list, so a failure here is only traced. */
  async #reap(id: number, record: Claim | SessionRecord): Promise<void> {
    try {
      if (record.kind === "reserved") return void await this.remove(id, record.owner);
      const wasKilled = await this.interruptions.wasKilled(record.owner);
      if (!await this.retire(record) || wasKilled) return;
      // The first supervisors keep no restart record of their own.
      if (record.protocolVersion === FIRST_PROTOCOL_VERSION && record.exitCode === undefined) {
        await this.interruptions.keep(record.owner, restartRecordOf(record));
      }
      await this.noteFailure(
        `Session ${id} was lost: its supervisor (process ${record.owner.pid}) crashed, ` +
          "was ended by another program, or went with a logoff or restart",
      );
    } catch (error) {
      this.#trace?.(`session ${id}: cannot clear its record: ${messageOf(error)}`);
    }
  }

  /** Deletes the marks of ids whose retirement is over, and what dead processes were writing. */
  async #sweep(files: string[]): Promise<void> {
    const now = this.#host.clock.wallTime();
    for (const file of files) {
      const stager = stagerOf(file);
      const isAbandoned = stager && this.#host.processes.stateOf(stager) === "gone";
      if (isAbandoned || readRetired(file, now)?.isOver) await discardFile(this.folder, file);
    }
  }
}

function isOwnedBy(owner: Owner, text = ""): boolean {
  const record = parseRecord(text);
  return record !== undefined && sameOwner(record.owner, owner);
}
