import { enclosingSession } from "../../src/session/client/nesting.ts";
import { SessionConnection } from "../../src/session/client/connection.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { stderr } from "../output.ts";
import { recordOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const enclosing = invocation.sessions.length === 0 ? await enclosingSession(context) : undefined;
  const record = enclosing ?? await recordOf(context, invocation);
  await using connection = new SessionConnection(context, record);
  // Typed inside a shared session, it means the terminal that it was typed at.
  const { wasAttached } = await connection.ask({ type: "detach", leadOnly: Boolean(enclosing) });
  if (!wasAttached) stderr.line(`session ${record.id} was not attached`);
  return 0;
}
