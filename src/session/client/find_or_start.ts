import { sleep } from "../../ports/clock.ts";
import { NoSuchSessionError } from "../../support/errors.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import type { InterruptedSession } from "../store/interruptions.ts";
import { NameTakenError, parseSelector } from "../store/name.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Context } from "./context.ts";
import { lookUp, noSuchSession } from "./find.ts";
import type { NewSession } from "./start.ts";

/** How often to look for a session that another process is starting. */
export const RIVAL_POLL_MS = 50;

/**
 * The session of a name, or else the one that `start` starts under it. Of several processes that do
 * this at once, one gets the name's lock and the others get its session. An id is never started
 * anew, but may be an interrupted session's.
 *
 * @param start Is given the interrupted session of that name, if there is one. It may be called
 * again if it has lost a race to a start that then failed.
 */
export async function findOrStart(
  context: Context,
  selector: string | number,
  start: (interrupted: InterruptedSession | undefined) => Promise<NewSession>,
): Promise<NewSession | { record: SessionRecord; channel?: undefined }> {
  const { store, host: { clock } } = context;
  const wanted = parseSelector(selector);
  let lost: { error: Error; deadline: number } | undefined;
  for (;;) {
    const found = await lookUp(context, wanted);
    if (found.record) return { record: found.record };
    if (typeof wanted === "number" && !found.interrupted) throw noSuchSession(wanted, found);
    if (lost && clock.now() >= lost.deadline) throw lost.error;
    // After a power cut a lock's file is there without a holder, so it counts only after a refusal.
    if (!lost || !await store.isNameLocked(String(wanted))) {
      try {
        return await start(found.interrupted);
      } catch (error) {
        if (!(error instanceof NameTakenError || error instanceof NoSuchSessionError)) throw error;
        lost ??= { error, deadline: clock.now() + 2 * STARTUP_MS };
      }
    }
    await sleep(clock, RIVAL_POLL_MS);
  }
}
