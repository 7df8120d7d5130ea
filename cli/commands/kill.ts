import type { Invocation } from "../invocation.ts";
import { sessionOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  await (await sessionOf(invocation)).kill();
  return 0;
}
