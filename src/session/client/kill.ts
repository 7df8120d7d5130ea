import { DureError, messageOf, NoSuchSessionError } from "../../support/errors.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { SESSION_ADDRESS_VARIABLE } from "../protocol/variables.ts";
import { keyOf } from "../store/interruptions.ts";
import { parseSelector } from "../store/name.ts";
import type { SessionRecord } from "../store/record.ts";
import { checkElevation } from "./connect.ts";
import type { Context } from "./context.ts";
import { type Found, lookUp, noSuchSession } from "./find.ts";

/** Ends a session without its cooperation, so this works whatever it speaks and however it hangs. */
export async function killSession(context: Context, record: SessionRecord): Promise<void> {
  const { id, owner, app } = record;
  const { processes } = context.host;
  checkElevation(context, record);
  await using _meant = await context.store.interruptions.markKilled(owner);
  const wasRunning = await processes.terminate(owner, PROMPT_MS).catch((cause) => {
    throw new DureError(`Cannot kill session ${id}. ${messageOf(cause)}`, { cause });
  });
  await context.store.interruptions.forget(keyOf(owner));
  await context.store.retire(record);
  if (!wasRunning) throw new NoSuchSessionError(`Session ${id} has already ended`);
  // Its job is ending the app already. Waiting lets the caller delete the files that it had open.
  if (app) await processes.terminate(app, PROMPT_MS).catch(() => {});
}

/** The live or interrupted session that an id or a name stands for, for {@link killAll}. */
export async function findToKill(context: Context, selector: string | number): Promise<Found> {
  const wanted = parseSelector(selector);
  const found = await lookUp(context, wanted);
  if (found.record || found.interrupted) return found;
  throw noSuchSession(wanted, found);
}

/** Ends live sessions and forgets interrupted ones. One that fails stops no other. Gives the errors. */
export async function killAll(context: Context, sessions: readonly Found[]): Promise<unknown[]> {
  const { host, store } = context;
  const keys = new Set(sessions.flatMap(({ interrupted }) => interrupted?.key ?? []));
  const records = new Map(
    sessions.flatMap(({ record }) => record ? [[record.address, record]] : []),
  );
  // The session that this process runs in goes last, since this process goes with it.
  const ownAddress = host.surroundings.variable(SESSION_ADDRESS_VARIABLE) ?? "";
  const own = records.get(ownAddress);
  records.delete(ownAddress);

  const errors: unknown[] = [];
  const attempt = (work: Promise<unknown>) => work.catch((error) => errors.push(error));
  await Promise.all([
    ...keys.values().map((key) => attempt(store.interruptions.forget(key))),
    ...records.values().map((record) => attempt(killSession(context, record))),
  ]);
  if (own) await attempt(killSession(context, own));
  return errors;
}
