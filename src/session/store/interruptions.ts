// Sessions whose supervisor ended while their app ran. A reboot gives no warning, so each supervisor
// keeps a restart record from its start and deletes it when its app ends: one that outlives its
// supervisor stands for an interrupted session. Other programs in the store read only `<id>.json`.
//
//   running-KEY.restart              Its supervisor is not known to be gone
//   interrupted-KEY-ID-TIME.restart  The same file, renamed by the first command to find it gone
//   killed-KEY.restart               Empty. The supervisor's end is meant
//   restarting-KEY.lock              Held by whoever is starting it again
//
// KEY is the supervisor's process id and creation time.

import type { Folder } from "../../ports/folder.ts";
import type { Host } from "../../ports/host.ts";
import type { Owner } from "../../ports/processes.ts";
import { HOUR_MS } from "../../support/duration.ts";
import { messageOf } from "../../support/errors.ts";
import { livenessOf } from "./liveness.ts";
import { foldName } from "./name.ts";
import { formatRestartRecord, parseRestartRecord, type RestartRecord } from "./restart_record.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";
import { discardFile, replaceFile } from "./staging.ts";

export interface InterruptedSession extends RestartRecord {
  /** Stands for this session and no other, for good. */
  readonly key: string;
  /** When a command first found it so, in milliseconds since 1970. Nothing records the true time. */
  readonly interruptedAt: number;
}

export interface Interrupted {
  /** By ascending id. */
  readonly sessions: InterruptedSession[];
  /** A message for each file that cannot be used. */
  readonly faults: string[];
}

interface RestartFile {
  readonly file: string;
  readonly state: string;
  readonly key: string;
  readonly owner: Owner;
  readonly id?: number;
  readonly since?: number;
}

const RESTART_FILE = /^(running|interrupted|killed)-((\d+)-(\d+))(?:-(\d+)-(\d{1,15}))?\.restart$/;

export function keyOf({ pid, createdAt }: Owner): string {
  return `${pid}-${createdAt}`;
}

/** The id that a file keeps for an interrupted session. Undefined for any other file. */
export function interruptedIdOf(file: string): number | undefined {
  return restartFilesIn([file])[0]?.id;
}

/** The restart records of a store. */
export class Interruptions {
  #host: Host;
  #folder: Folder;
  #self: () => Owner;

  constructor(host: Host, folder: Folder, self: () => Owner) {
    this.#host = host;
    this.#folder = folder;
    this.#self = self;
  }

  /** Writes the restart record of the session that `supervisor` runs. */
  keep(supervisor: Owner, record: RestartRecord): Promise<void> {
    const file = `running-${keyOf(supervisor)}.restart`;
    return replaceFile(this.#folder, this.#self(), file, formatRestartRecord(record));
  }

  /** Deletes a session's restart record, if it has one. */
  async forget(key: string): Promise<void> {
    const remove = (file: string) => this.#folder.deleteIf(file, () => true);
    // In this order, a record that is being renamed is found under one name or the other.
    if (await remove(`running-${key}.restart`)) return;
    for (const { file } of this.#recordsOf(key)) await remove(file);
  }

  /** Forgets the interrupted sessions of a name, which has passed to another. */
  async forgetNamed(name: string): Promise<void> {
    const files = this.#folder.list();
    const live = restartFilesIn(files).map(({ owner }) => owner)
      .filter((owner) => this.#host.processes.stateOf(owner) === "running");
    for (const session of (await this.list(files, live)).sessions) {
      if (foldName(session.name ?? "") === foldName(name)) await this.forget(session.key);
    }
  }

  /**
   * Says, until disposed, that the end of `supervisor` is no interruption. It has to be said first:
   * a `kill` from inside the session dies with it. A store that cannot be written stops no kill.
   */
  async markKilled(supervisor: Owner): Promise<AsyncDisposable> {
    const file = `killed-${keyOf(supervisor)}.restart`;
    await this.#folder.write(file, "").catch(() => {});
    return { [Symbol.asyncDispose]: () => discardFile(this.#folder, file) };
  }

  /** Ask once the supervisor is known to be gone. */
  async wasKilled(supervisor: Owner): Promise<boolean> {
    return await this.#folder.read(`killed-${keyOf(supervisor)}.restart`) !== undefined;
  }

  /** The sole right to restart a session. Undefined if another has it, or has used it. */
  async reserve(key: string): Promise<Disposable | undefined> {
    using held = new DisposableStack();
    const lock = held.use(await this.#folder.lock(`restarting-${key}.lock`));
    return lock && this.#recordsOf(key).length > 0 ? held.move() : undefined;
  }

  /**
   * The interrupted sessions among `files`. Those that were killed or have lingered long enough are
   * cleared on the way.
   *
   * @param live Supervisors that are known not to be gone, whose files need not be read.
   */
  async list(files: readonly string[], live: readonly Owner[]): Promise<Interrupted> {
    const skipped = new Set(live.map(keyOf));
    const rest = restartFilesIn(files).filter(({ key }) => !skipped.has(key));
    const found: Interrupted = { sessions: [], faults: [] };
    await Promise.all(
      rest.filter(({ state }) => state !== "killed").map((each) =>
        this.#examine(each).then(
          (session) => session && found.sessions.push(session),
          (error) => found.faults.push(messageOf(error)),
        )
      ),
    );
    for (const { file, state, key, owner } of rest) {
      const isSpent = state === "killed" && this.#host.processes.stateOf(owner) === "gone" &&
        this.#recordsOf(key).length === 0;
      if (isSpent) await discardFile(this.#folder, file);
    }
    // A supervisor can die between writing its record and deleting the one that it replaces.
    const replaced = found.sessions.filter((old) => found.sessions.some((it) => replaces(it, old)));
    for (const { key } of replaced) await this.forget(key).catch(() => {});
    const sessions = found.sessions.filter((each) => !replaced.includes(each));
    return { ...found, sessions: sessions.sort((a, b) => a.id - b.id) };
  }

  async #examine(entry: RestartFile): Promise<InterruptedSession | undefined> {
    const { file, key, owner, since } = entry;
    const record = await this.#read(file);
    if (!record) return await this.#examineRenamed(entry);
    const now = Math.floor(this.#host.clock.wallTime());
    if (since === undefined && livenessOf(this.#host, owner, record.address) !== "gone") return;

    const session = { ...record, key, interruptedAt: since ?? now };
    const { lingerHours = DEFAULT_SETTINGS.lingerHours } = record;
    const isOver = Math.max(now - session.interruptedAt, 0) >= lingerHours * HOUR_MS;
    if (isOver || await this.wasKilled(owner)) return void await discardFile(this.#folder, file);
    if (since !== undefined) return session;
    try {
      const renamed = `interrupted-${key}-${record.id}-${now}.restart`;
      await this.#folder.rename(file, renamed, { replace: true });
      return session;
    } catch {
      // Either another command has been quicker, or the store cannot be changed and still lists.
      return await this.#read(file) ? session : await this.#examineRenamed(entry);
    }
  }

  /** For a file that has gone since the listing. Two logins after a reboot must both find it. */
  async #examineRenamed({ key, since }: RestartFile): Promise<InterruptedSession | undefined> {
    const renamed = since === undefined && this.#recordsOf(key).find((each) => each.since);
    return renamed ? await this.#examine(renamed) : undefined;
  }

  async #read(file: string): Promise<RestartRecord | undefined> {
    const text = await this.#folder.read(file);
    const record = text === undefined ? undefined : parseRestartRecord(text);
    if (typeof record !== "string") return record;
    const path = this.#folder.pathOf(file);
    throw new Error(
      record === "newer"
        ? `${path} is a session of a newer dure\nUse that dure to restart or kill it`
        : `${path} is damaged, so its session cannot be restarted\nDelete the file`,
    );
  }

  #recordsOf(key: string): RestartFile[] {
    return restartFilesIn(this.#folder.list())
      .filter((each) => each.key === key && each.state !== "killed");
  }
}

function replaces(later: InterruptedSession, earlier: InterruptedSession): boolean {
  return later.replaces === earlier.key ||
    later.startedAt > earlier.startedAt && earlier.name !== undefined &&
      foldName(later.name ?? "") === foldName(earlier.name);
}

function restartFilesIn(files: readonly string[]): RestartFile[] {
  return files.flatMap((file) => {
    const [, state, key, pid, createdAt, id, since] = RESTART_FILE.exec(file) ?? [];
    if (!state) return [];
    const owner = { pid: Number(pid), createdAt: BigInt(createdAt) };
    return { file, state, key, owner, ...id && { id: Number(id), since: Number(since) } };
  });
}
