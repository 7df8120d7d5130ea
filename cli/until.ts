// What send and wait share: their flags, and how they report.

import { firstToMeet, type SessionConnection } from "../src/session/client/connection.ts";
import { errorOfReport, type ScriptRequest } from "../src/session/client/perform.ts";
import type { SendOptions } from "../src/session/client/wait_options.ts";
import { parseValue } from "../src/support/schema.ts";
import { CONDITION_KINDS, CONDITIONS, type Until, untilSchema } from "../src/terminal/condition.ts";
import type { Invocation } from "./invocation.ts";
import { escapeControls, stderr, stdout } from "./output.ts";
import { reportDropped } from "./sessions.ts";

export function waitOptionsOf(invocation: Invocation): SendOptions & { until?: Until[] } {
  const flags = CONDITION_KINDS.map((kind) => CONDITIONS[kind].flag);
  const until = invocation.inOrder(flags).flatMap(({ flag, value }) => {
    const kind = CONDITION_KINDS[flags.indexOf(flag)];
    const read = kind === "idleMs"
      ? invocation.duration(flag, value)
      : !CONDITIONS[kind].value || value;
    const fault = (_: unknown, message: string) => invocation.fault(`--${flag} ${message}`);
    return (kind === "activity" ? value.split(",") : [read])
      .map((each) => parseValue(untilSchema(), { [kind]: each }, fault));
  });
  const idle = ["print", "settle"].find((flag) => until.length === 0 && invocation.has(flag));
  if (idle) {
    throw invocation.fault(
      `--${idle} needs something to wait for`,
      'Add a condition such as --until-idle 0.5, or use "dure peek"',
    );
  }
  return {
    until: until.length > 0 ? until : undefined,
    settleMs: invocation.duration("settle"),
    timeoutMs: invocation.duration("timeout"),
    screen: invocation.has("print") || invocation.has("json"),
  };
}

/** Puts the request to each session, prints what was asked for, and gives the exit status. */
export async function performAndReport(
  invocation: Invocation,
  connections: readonly SessionConnection[],
  request: ScriptRequest,
): Promise<number> {
  await using open = new AsyncDisposableStack();
  for (const each of connections) open.use(each);
  const { connection, report } = await firstToMeet(connections, request);
  const { id, name } = connection.record;
  const { outcome, condition = null, exitCode = null, screen } = report;
  const error = errorOfReport(id, request, report);

  let isWritten = true;
  if (invocation.has("json")) {
    const fields = { outcome: outcome.kind, session: id, condition, exitCode, screen };
    isWritten = stdout.line(JSON.stringify(fields, null, 2));
  } else if (!error) {
    // Standard output is the screen's alone, if that was asked for.
    const forName = invocation.has("print") ? stderr : stdout;
    if (invocation.sessions.length > 1) forName.line(escapeControls(name ?? String(id)));
    if (screen !== "") isWritten = stdout.line(screen);
  }
  if (error) throw error;
  reportDropped(report.dropped);
  // Only now: until the output has been written, the session has the only copy of it.
  if (isWritten && await stdout.delivered()) await connection.collect(report);
  return condition && ("exit" in condition || "prompt" in condition) ? exitCode ?? 0 : 0;
}
