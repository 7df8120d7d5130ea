import { enclosingSession } from "../../src/session/client/nesting.ts";
import { Session } from "../../src/session/client/session.ts";
import type { Invocation } from "../invocation.ts";
import { stderr } from "../output.ts";
import { contextOf, recordOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const enclosing = invocation.sessions.length === 0 ? await enclosingSession(context) : undefined;
  await using session = new Session(context, enclosing ?? await recordOf(context, invocation));
  if (!await session.detach()) stderr.line(`session ${session.id} was not attached`);
  return 0;
}
