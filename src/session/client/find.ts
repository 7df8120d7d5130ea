import { displayPath } from "../../support/display_path.ts";
import { DureError, NoSuchSessionError } from "../../support/errors.ts";
import { closest } from "../../support/suggest.ts";
import { parseSelector } from "../store/name.ts";
import type { SessionRecord } from "../store/record.ts";
import { firstUnreadable, type StoredSession } from "../store/store.ts";
import type { Context } from "./context.ts";

/** The session that has an id or a name. */
export async function findSession(
  { store }: Context,
  selector: string | number,
): Promise<SessionRecord> {
  const wanted = parseSelector(selector);
  if (typeof wanted === "number") {
    const entry = await store.get(wanted);
    if (entry) return entry.record;
    throw new NoSuchSessionError(`There is no session ${wanted}\n"dure list" shows the sessions`);
  }
  const { entries, problems } = await store.list(wanted);
  if (entries.length > 0) return entries[0].record;
  // The name may be in the very record that cannot be read.
  const unreadable = firstUnreadable(problems);
  if (unreadable) throw unreadable;
  const names = (await store.list()).entries.flatMap(({ record }) => record.name ?? []);
  const meant = closest(wanted, names);
  throw new NoSuchSessionError(
    `There is no session named ${JSON.stringify(wanted)}\n` +
      (meant ? `Did you mean ${JSON.stringify(meant)}?` : '"dure list" shows the sessions'),
  );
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
  const { entries, problems } = await context.store.list();
  const unreadable = firstUnreadable(problems);
  if (unreadable) {
    throw new DureError(`${unreadable.message}\nName the session that you mean`);
  }
  if (entries.length === 0) {
    throw new NoSuchSessionError('There are no sessions\nStart one with "dure run COMMAND"');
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
