import { SessionConnection } from "../../src/session/client/connection.ts";
import { findSession } from "../../src/session/client/find.ts";
import { enclosingSession } from "../../src/session/client/nesting.ts";
import { DureError } from "../../src/support/errors.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const [selector] = invocation.sessions;
  const from = await enclosingSession(context);
  if (!from) {
    throw new DureError('This terminal is in no session\nTo enter one, use "dure resume"');
  }
  const to = selector === undefined ? undefined : await findSession(context, selector);
  await using connection = new SessionConnection(context, from);
  await connection.switchTo(to);
  return 0;
}
