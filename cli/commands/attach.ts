import { requireConsole } from "../../src/console/console_checks.ts";
import type { Context } from "../../src/session/client/context.ts";
import { findOrStart } from "../../src/session/client/find_or_start.ts";
import { planRestart, type RestartPlan, restartSession } from "../../src/session/client/restart.ts";
import { startSession } from "../../src/session/client/start.ts";
import { checkName } from "../../src/session/protocol/name.ts";
import { parseSelector } from "../../src/session/store/name.ts";
import { DureError } from "../../src/support/errors.ts";
import { contextOf } from "../context.ts";
import { enterSession, entryFlagsOf } from "../entering.ts";
import type { Invocation } from "../invocation.ts";
import { reportWarning } from "../output.ts";
import { askToRestart } from "../restart_question.ts";
import { startOptionsOf } from "../start_flags.ts";
import { onThisTerminal } from "../starting.ts";
import { userConsole } from "../user_console.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { sessions: [name], program } = invocation;
  const options = startOptionsOf(invocation);
  entryFlagsOf(invocation);
  const context = contextOf(invocation);
  requireConsole(userConsole(), 'From a script, use "dure run --detach --name NAME COMMAND"');

  const answers = new Map<string, boolean>();
  const { record, channel } = await findOrStart(context, name, async (interrupted) => {
    if (interrupted) {
      const plan = planRestart(context, interrupted, { env: options.env, tied: options.tied });
      const { key } = interrupted;
      if (!answers.has(key)) answers.set(key, await wantsRestart(context, invocation, plan));
      if (answers.get(key)) return await restartSession(context, plan, onThisTerminal());
    }
    return await startSession(context, program, {
      ...options,
      ...onThisTerminal(),
      name: checkName(name),
      shell: program.length === 0,
    });
  });
  return await enterSession(invocation, context, record, channel);
}

/** False if the user wants a new session in its place. That loses it, so it is nobody's default. */
async function wantsRestart(
  context: Context,
  invocation: Invocation,
  plan: RestartPlan,
): Promise<boolean> {
  if (invocation.has("yes")) return plan.warnings.forEach(reportWarning), true;
  const isNamed = typeof parseSelector(invocation.sessions[0]) === "string";
  const choices = isNamed ? "[y, or n for a new session in its place]" : "[y/N]";
  const answer = await askToRestart(context, plan, `Restart it? ${choices} `);
  if (answer || (answer === false && isNamed)) return answer;
  throw new DureError(`Session ${plan.session.id} was not restarted, and stays interrupted`);
}
