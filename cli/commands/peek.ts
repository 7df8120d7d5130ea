import type { PeekFormat } from "../../src/session/protocol/messages.ts";
import type { Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";
import { sessionOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  await using session = await sessionOf(invocation);
  const screen = await session.peek({
    format: invocation.text("format") as PeekFormat | undefined,
    scrollback: invocation.has("scrollback"),
  });
  if (screen !== "") stdout.write(screen.endsWith("\n") ? screen : `${screen}\n`);
  return 0;
}
