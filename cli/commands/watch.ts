import { windowsConsole } from "../../ffi/win32/console.ts";
import { requireConsole } from "../../src/console/console_checks.ts";
import { resumeSession } from "../../src/session/client/attach.ts";
import { attachConsole } from "../attachment.ts";
import type { Invocation } from "../invocation.ts";
import { contextOf, recordOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  requireConsole(windowsConsole, 'From a script, use "dure peek"');
  const record = await recordOf(context, invocation);
  return await attachConsole(
    record,
    { mode: "watch", detachKey: ["Control", "c"] },
    (options) => resumeSession(context, record, options),
  );
}
