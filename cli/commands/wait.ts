import type { Invocation } from "../invocation.ts";
import { sessionOf } from "../sessions.ts";
import { reportWait, waitOptionsOf } from "../until.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { until, ...options } = waitOptionsOf(invocation);
  if (!until) {
    throw invocation.fault(
      "There is nothing to wait for",
      "Give --until, --until-regex, --until-gone, --until-idle or --until-exit",
    );
  }
  await using session = await sessionOf(invocation);
  return reportWait(await session.wait(until, options));
}
