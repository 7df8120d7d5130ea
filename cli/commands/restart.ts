import type { Context } from "../../src/session/client/context.ts";
import { findInterrupted } from "../../src/session/client/find.ts";
import { planRestart, restartSession } from "../../src/session/client/restart.ts";
import type { InterruptedSession } from "../../src/session/store/interruptions.ts";
import { DureError, messageOf, NoSuchSessionError } from "../../src/support/errors.ts";
import { contextOf } from "../context.ts";
import { throwGravest } from "../failures.ts";
import type { Invocation } from "../invocation.ts";
import { reportWarning, stderr } from "../output.ts";
import { askToRestart } from "../restart_question.ts";
import { startOptionsOf } from "../start_flags.ts";
import { announceStart } from "../starting.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { directory, env, tied } = startOptionsOf(invocation);
  const context = contextOf(invocation);
  const errors: unknown[] = [];
  for (const session of await sessionsMeant(context, invocation, errors)) {
    const plan = planRestart(context, session, { directory, env, tied });
    try {
      if (invocation.has("yes")) plan.warnings.forEach(reportWarning);
      else if (!await askToRestart(context, plan, "Restart it? [y/N] ")) {
        throw new DureError("The answer was not yes, so it stays interrupted");
      }
      await announceStart(await restartSession(context, plan, { attach: false }));
    } catch (cause) {
      const failure = new DureError(
        `Session ${session.id} was not restarted. ${messageOf(cause)}`,
        { cause },
      );
      errors.push(cause instanceof NoSuchSessionError ? cause : failure);
    }
  }
  throwGravest(errors);
  return 0;
}

/** @param errors Takes one for each interrupted session whose record cannot be used. */
async function sessionsMeant(
  context: Context,
  { sessions: [selector] }: Invocation,
  errors: unknown[],
): Promise<InterruptedSession[]> {
  if (selector !== undefined) return [await findInterrupted(context, selector)];
  const { interrupted, problems } = await context.store.list();
  errors.push(...problems);
  if (interrupted.length + problems.length === 0) stderr.line("No session was interrupted");
  return interrupted;
}
