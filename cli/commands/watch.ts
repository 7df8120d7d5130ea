import { requireConsole } from "../../src/console/console_checks.ts";
import { showOnConsole } from "../attachment.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { recordOf } from "../sessions.ts";
import { userConsole } from "../user_console.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  requireConsole(userConsole(), 'From a script, use "dure peek"');
  return await showOnConsole(context, await recordOf(context, invocation), {
    mode: "watch",
    keysOf: () => ({ detachKey: ["Control", "c"] }),
  });
}
