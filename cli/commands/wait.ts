import { waitRequest } from "../../src/session/client/wait_options.ts";
import { CONDITIONS } from "../../src/terminal/condition.ts";
import type { Invocation } from "../invocation.ts";
import { connectionsOf } from "../sessions.ts";
import { performAndReport, waitOptionsOf } from "../until.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { until, ...options } = waitOptionsOf(invocation);
  if (!until) {
    const flags = Object.values(CONDITIONS).map(({ flag }) => `--${flag}`);
    throw invocation.fault("There is nothing to wait for", `Give any of ${flags.join(", ")}`);
  }
  const request = waitRequest(until, { ...options, new: invocation.has("new") });
  return await performAndReport(invocation, await connectionsOf(invocation), request);
}
