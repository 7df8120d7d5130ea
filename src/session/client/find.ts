import { displayPath } from "../../support/display_path.ts";
import { DureError, NoSuchSessionError } from "../../support/errors.ts";
import { closest } from "../../support/suggest.ts";
import type { InterruptedSession } from "../store/interruptions.ts";
import { foldName, parseSelector } from "../store/name.ts";
import type { SessionRecord } from "../store/record.ts";
import { firstUnreadable, type StoredSession } from "../store/store.ts";
import type { Context } from "./context.ts";

/** What an id or a name stands for. A live session comes before an interrupted one. */
export interface Found {
  readonly record?: SessionRecord;
  readonly interrupted?: InterruptedSession;
  /** The names that there are, if it stands for nothing. */
  readonly names?: readonly string[];
}

/** @param wanted As {@link parseSelector} gives it. */
export async function lookUp({ store }: Context, wanted: string | number): Promise<Found> {
  const isMeant = answersTo(wanted);
  const entry = await (typeof wanted === "number" ? store.get(wanted) : store.holderOf(wanted));
  if (entry) return { record: entry.record };

  const { entries, interrupted, problems } = await store.list();
  const records = entries.map(({ record }) => record);
  if (records.some(isMeant)) return { record: records.find(isMeant) };
  // The name may be in the very record that cannot be read.
  const unreadable = typeof wanted === "string" && firstUnreadable(problems);
  if (unreadable) throw unreadable;
  const names = [...records, ...interrupted].flatMap(({ name }) => name ?? []);
  return { interrupted: interrupted.find(isMeant), names };
}

/** The session that has an id or a name. */
export async function findSession(
  context: Context,
  selector: string | number,
): Promise<SessionRecord> {
  const wanted = parseSelector(selector);
  const found = await lookUp(context, wanted);
  if (found.record) return found.record;
  throw noSuchSession(wanted, found);
}

/** The interrupted session that has an id or a name. */
export async function findInterrupted(
  context: Context,
  selector: string | number,
): Promise<InterruptedSession> {
  const wanted = parseSelector(selector);
  // First, since another dure in the store may have given its id or its name to a live session.
  const interrupted = (await context.store.list()).interrupted.find(answersTo(wanted));
  if (interrupted) return interrupted;
  const { record, names } = await lookUp(context, wanted);
  if (!record) throw noSuchSession(wanted, { names });
  throw new DureError(
    `Session ${record.id} was not interrupted: its app ` +
      `${record.exitCode === undefined ? "is running" : "has ended by itself"}\n` +
      `To see it: dure resume ${selectorOf(record)}`,
  );
}

function answersTo(wanted: string | number): (session: { id: number; name?: string }) => boolean {
  return ({ id, name = "" }) =>
    typeof wanted === "number" ? id === wanted : foldName(name) === foldName(wanted);
}

/** The error for an id or a name that no live session has. */
export function noSuchSession(wanted: string | number, found: Found): NoSuchSessionError {
  const isId = typeof wanted === "number";
  const cause = `There is no session ${isId ? wanted : `named ${JSON.stringify(wanted)}`}`;
  if (found.interrupted) {
    return new NoSuchSessionError(
      `${cause}: it was interrupted\nTo start it again: dure restart ${
        selectorOf(found.interrupted)
      }`,
    );
  }
  const meant = !isId && closest(wanted, found.names ?? []);
  return new NoSuchSessionError(
    `${cause}\n${
      meant ? `Did you mean ${JSON.stringify(meant)}?` : '"dure list" shows the sessions'
    }`,
  );
}

/** What to type for a session in any shell: its name, unless that would need quotes. */
export function selectorOf({ id, name }: { id: number; name?: string | null }): string {
  return name && /^[\w.-]+$/.test(name) ? name : String(id);
}

/** The session of each id or name, once for each session. */
export async function findSessions(
  context: Context,
  selectors: readonly (string | number)[],
): Promise<SessionRecord[]> {
  const records = new Map<number, SessionRecord>();
  for (const selector of selectors) {
    const record = await findSession(context, selector);
    records.set(record.id, record);
  }
  return [...records.values()];
}

/**
 * The session that a user who names none means: the only one that was started in this directory.
 * Otherwise `ask` is shown them all, and gives an id or a name.
 */
export async function chooseSession(
  context: Context,
  ask: (entries: StoredSession[]) => Promise<string>,
): Promise<SessionRecord> {
  const { entries, interrupted, problems } = await context.store.list();
  const unreadable = firstUnreadable(problems);
  if (unreadable) {
    throw new DureError(`${unreadable.message}\nName the session that you mean`);
  }
  if (entries.length === 0) {
    throw new NoSuchSessionError(
      interrupted.length > 0
        ? 'There are no sessions but interrupted ones\nStart them again with "dure restart --all"'
        : 'There are no sessions\nStart one with "dure run COMMAND"',
    );
  }
  const here = context.host.surroundings.canonicalPath(".");
  const local = entries.filter(({ record: { id, directory } }) => {
    const verdict = directory === here ? "is" : "is not";
    context.trace?.(`session ${id}: ${displayPath(directory)} ${verdict} ${displayPath(here)}`);
    return directory === here;
  });
  // Read again after asking: the session may have ended, and its id been reused, meanwhile.
  return local.length === 1 ? local[0].record : await findSession(context, await ask(entries));
}
