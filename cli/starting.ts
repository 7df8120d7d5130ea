// What the commands that start a session share.

import { requireConsole, sizeOf } from "../src/console/console_checks.ts";
import { type NewSession, type StartRequest, startSession } from "../src/session/client/start.ts";
import { contextOf } from "./context.ts";
import { enterSession } from "./entering.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning, stdout } from "./output.ts";
import { startOptionsOf } from "./start_flags.ts";
import { userConsole } from "./user_console.ts";

/** `dure run` and `dure shell`. */
export async function startFrom(
  invocation: Invocation,
  { shell }: { shell: boolean },
): Promise<number> {
  const options = { ...startOptionsOf(invocation), shell };
  const context = contextOf(invocation);
  const start = (how: Pick<StartRequest, "attach" | "size">) =>
    startSession(context, invocation.program, { ...options, ...how });

  if (invocation.has("detach")) return await announceStart(await start({ attach: false })), 0;
  requireConsole(userConsole(), "To start a session from a script, add --detach");
  const { record, channel } = await start(onThisTerminal());
  return await enterSession(invocation, context, record, channel);
}

/** How to start a session that this terminal is about to attach to. */
export function onThisTerminal(): Pick<StartRequest, "attach" | "size"> {
  return { attach: true, size: sizeOf(userConsole()) };
}

/** Leaves a new session to itself, and prints its id. */
export async function announceStart({ record, channel }: NewSession): Promise<void> {
  await channel.close();
  record.warnings.forEach(reportWarning);
  stdout.line(String(record.id));
}
