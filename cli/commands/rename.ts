import { checkName } from "../../src/session/protocol/name.ts";
import type { Invocation } from "../invocation.ts";
import { sessionOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const name = checkName(invocation.operands[0]);
  await using session = await sessionOf(invocation);
  await session.rename(name);
  return 0;
}
