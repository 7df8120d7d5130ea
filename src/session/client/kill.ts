import { DureError, messageOf, NoSuchSessionError } from "../../support/errors.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { keyOf } from "../store/interruptions.ts";
import type { SessionRecord } from "../store/record.ts";
import { checkElevation } from "./connect.ts";
import type { Context } from "./context.ts";

/** Ends a session without its cooperation, so this works whatever it speaks and however it hangs. */
export async function killSession(context: Context, record: SessionRecord): Promise<void> {
  const { id, owner, app } = record;
  const { processes } = context.host;
  checkElevation(context, record);
  await using _meant = await context.store.interruptions.markKilled(owner);
  const wasRunning = await processes.terminate(owner, PROMPT_MS).catch((cause) => {
    throw new DureError(`Cannot kill session ${id}. ${messageOf(cause)}`, { cause });
  });
  await context.store.retire(record);
  await context.store.interruptions.forget(keyOf(owner));
  if (!wasRunning) throw new NoSuchSessionError(`Session ${id} has already ended`);
  // Its job is ending the app already. Waiting lets the caller delete the files that it had open.
  if (app) await processes.terminate(app, PROMPT_MS).catch(() => {});
}
