import type { Context } from "../../src/session/client/context.ts";
import type { Found } from "../../src/session/client/find.ts";
import { findToKill, killAll } from "../../src/session/client/kill.ts";
import { parseSelector } from "../../src/session/store/name.ts";
import { NoSuchSessionError } from "../../src/support/errors.ts";
import { contextOf } from "../context.ts";
import { throwGravest } from "../failures.ts";
import type { Invocation } from "../invocation.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const selectors = invocation.sessions.map(parseSelector);
  throwGravest(
    selectors.length > 0
      ? await killNamed(context, selectors)
      : await killEvery(context, { onlyExited: invocation.has("exited") }),
  );
  return 0;
}

async function killNamed(context: Context, selectors: (string | number)[]): Promise<unknown[]> {
  const [sessions, errors]: [Found[], unknown[]] = [[], []];
  for (const selector of selectors) {
    await findToKill(context, selector).then((it) => sessions.push(it), (it) => errors.push(it));
  }
  return [...errors, ...await killAll(context, sessions)];
}

async function killEvery(
  context: Context,
  { onlyExited }: { onlyExited: boolean },
): Promise<unknown[]> {
  const { entries, interrupted, problems } = await context.store.list();
  const errors = await killAll(
    context,
    onlyExited
      ? entries.filter(({ record }) => record.exitCode !== undefined)
      : [...entries, ...interrupted.map((each) => ({ interrupted: each }))],
  );
  return [
    // Such a record may be a session that is still running.
    ...problems.filter(({ isUnreadable }) => isUnreadable),
    // One that has ended by itself meanwhile is as the user wants it.
    ...errors.filter((error) => !(error instanceof NoSuchSessionError)),
  ];
}
