import { parseSize } from "../../src/support/size.ts";
import type { Invocation } from "../invocation.ts";
import { sessionOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const size = parseSize(invocation.operands[0]);
  await using session = await sessionOf(invocation);
  await session.resize(size);
  return 0;
}
