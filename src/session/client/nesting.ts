// A session that is shown inside itself, however indirectly, would feed on its own output for ever.

import type { Console } from "../../ports/console.ts";
import { DureError } from "../../support/errors.ts";
import { SESSION_ADDRESS_VARIABLE } from "../protocol/variables.ts";
import type { SessionRecord } from "../store/record.ts";
import { connect } from "./connect.ts";
import type { Context } from "./context.ts";
import { Requests } from "./requests.ts";

/** The address of the session that `console`, or else this process, is in. */
export function enclosingAddress({ host }: Context, console?: Console): string | undefined {
  return console?.within ?? host.surroundings.variable(SESSION_ADDRESS_VARIABLE);
}

/** The session that this process runs in, if it is one of this store's. */
export async function enclosingSession(context: Context): Promise<SessionRecord | undefined> {
  const address = enclosingAddress(context);
  return address === undefined ? undefined : await sessionAt(context, address);
}

export async function sessionAt(
  { store }: Context,
  address: string,
): Promise<SessionRecord | undefined> {
  const { entries } = await store.list();
  return entries.find(({ record }) => record.address === address)?.record;
}

/** Refuses to show `target` here if what is shown here ends up in `target`. */
export async function refuseLoop(
  context: Context,
  console: Console,
  target: SessionRecord,
): Promise<void> {
  const start = enclosingAddress(context, console);
  // DURE_SESSION_PIPE can be cleared, so also look for the app among this console's processes.
  const sharesConsole = target.app !== undefined && target.exitCode === undefined &&
    console.processIds().includes(target.app.pid);
  if (sharesConsole || start === target.address) throw loop(target, "inside");
  if (start === undefined) return;

  const { entries } = await context.store.list();
  // A Set's iterator also visits what is added meanwhile.
  const reached = new Set([start]);
  for (const address of reached) {
    const entry = entries.find(({ record }) => record.address === address);
    for (const outer of entry ? await shownIn(context, entry.record) : []) reached.add(outer);
    if (reached.has(target.address)) throw loop(target, "in a session that is shown inside");
  }
}

async function shownIn(context: Context, record: SessionRecord): Promise<readonly string[]> {
  try {
    await using channel = await connect(context, record);
    const requests = new Requests(record.id, channel, context.host.clock);
    return (await requests.ask({ type: "status" })).shownIn ?? [];
  } catch {
    // A session that does not answer relays nothing, and must not lock the user out of another.
    return [];
  }
}

function loop({ id }: SessionRecord, where: string): DureError {
  return new DureError(
    `Cannot show session ${id} inside itself: this terminal is ${where} session ${id}\n` +
      `Use another terminal. If this one was only opened from there, clear ${SESSION_ADDRESS_VARIABLE}`,
  );
}
