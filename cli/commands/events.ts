import { streamEvents } from "../../src/session/client/events.ts";
import { findSessions } from "../../src/session/client/find.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const { sessions } = invocation;
  const records = sessions.length > 0 ? await findSessions(context, sessions) : undefined;
  for await (const event of streamEvents(context, records)) {
    if (!stdout.line(JSON.stringify(event))) break;
    await stdout.room();
  }
  return 0;
}
