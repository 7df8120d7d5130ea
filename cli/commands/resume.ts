import { requireConsole } from "../../src/console/console_checks.ts";
import { contextOf } from "../context.ts";
import { enterSession, entryFlagsOf } from "../entering.ts";
import type { Invocation } from "../invocation.ts";
import { recordOf } from "../sessions.ts";
import { userConsole } from "../user_console.ts";

export default async function (invocation: Invocation): Promise<number> {
  entryFlagsOf(invocation);
  const context = contextOf(invocation);
  requireConsole(userConsole(), 'From a script, use "dure peek", "dure send" or "dure wait"');
  return await enterSession(invocation, context, await recordOf(context, invocation));
}
