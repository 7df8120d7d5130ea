import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { SessionScope } from "../mcp/scope.ts";
import { serveMcp } from "../mcp/server.ts";
import { stderr } from "../output.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { sessions } = invocation;
  const reachesAll = invocation.has("all");
  if (reachesAll && sessions.length > 0) throw invocation.fault("Give SESSION or --all, not both");
  const scope = await SessionScope.of(contextOf(invocation), reachesAll ? "all" : sessions);
  if (Deno.stdin.isTerminal()) {
    stderr.line('Waiting for an MCP client. To set one up, see "dure mcp --help". Ctrl+C leaves.');
  }
  await serveMcp(scope);
  return 0;
}
