import { SessionConnection } from "../../src/session/client/connection.ts";
import type { PeekFormat } from "../../src/session/protocol/messages.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";
import { recordOf, reportDropped } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const format = (invocation.text("format") ?? "text") as PeekFormat;
  const context = contextOf(invocation);
  await using connection = new SessionConnection(context, await recordOf(context, invocation));
  const unread = new AbortController();
  let last = "\n";
  try {
    const { dropped } = await connection.peek(
      { format, history: invocation.has("scrollback"), join: invocation.has("join") },
      {
        signal: unread.signal,
        onPart: (part) => stdout.write(last = part) ? stdout.room() : unread.abort(),
      },
    );
    if (!last.endsWith("\n")) stdout.line();
    reportDropped(dropped);
  } catch (error) {
    if (!unread.signal.aborted) throw error;
  }
  return 0;
}
