// The tools that type into a session and wait for it.

import * as z from "zod/mini";
import type { SessionConnection } from "../../src/session/client/connection.ts";
import { errorOfReport, type ScriptRequest } from "../../src/session/client/perform.ts";
import { readOptionsSchema, streamLines } from "../../src/session/client/streams.ts";
import { sendRequest, waitRequest } from "../../src/session/client/wait_options.ts";
import { messageOf } from "../../src/support/errors.ts";
import { oneOfSchema } from "../../src/support/schema.ts";
import { sizeSchema } from "../../src/support/size.ts";
import { untilListSchema } from "../../src/terminal/condition.ts";
import { keyboardShape, pointerShape } from "../../src/terminal/input.ts";
import { CappedText, countLineEnds } from "./capped_text.ts";
import {
  defineTool,
  described,
  LENGTH_FIELD,
  SESSION_FIELD,
  TIMEOUT_FIELD,
  type Tool,
  type ToolResult,
} from "./tool.ts";

const UNTIL = described(
  'Conditions, of which the first to hold ends the wait. Each is one of {"text": "shows"}, ' +
    '{"regex": "RE2"}, {"gone": "text"}, {"idleMs": 500} for a still screen, {"prompt": true} ' +
    "for the end of a shell's command, " +
    '{"activity": "blocked"} (or working, done, error, idle) for what the program reports of ' +
    'itself, and {"exit": true} for the end of the session\'s program',
  untilListSchema(),
);

const WAIT_FIELDS = {
  since: described(
    "A cursor from an earlier call. The lines finished since then are given as output",
    readOptionsSchema().shape.since,
  ),
  ...TIMEOUT_FIELD,
  ...LENGTH_FIELD,
};

export const DRIVE_TOOLS: readonly Tool[] = [
  defineTool({
    name: "send",
    description: "Type, press keys and use the mouse in a session, wait for its answer, and give " +
      "the screen. Neither the echo nor earlier text meets a condition. Leave a password to the " +
      'user, who can type it after "dure resume SESSION".',
    input: {
      ...SESSION_FIELD,
      inputs: described(
        'In order. Each is one of {"text": "typed"}, {"paste": "text"}, {"key": "Enter"} (or ' +
          'ctrl+c, up, esc…), {"click": "text on the screen"}, and {"scroll": 3} (negative is up)',
        z.array(oneOfSchema({ ...keyboardShape(), key: z.string(), ...pointerShape() }))
          .check(z.minLength(1)),
      ),
      until: z.optional(UNTIL),
      ...WAIT_FIELDS,
    },
    async call({ session, inputs, until, timeoutSeconds, ...options }, { scope, signal }) {
      const timeoutMs = timeoutSeconds * 1000;
      // With no condition, the screen would be the one from before the input.
      const screen = Boolean(until?.length);
      const request = sendRequest(inputs, { until: screen ? until : undefined, timeoutMs, screen });
      await using connection = await scope.connect(session);
      return await perform(connection, request, options, signal);
    },
  }),
  defineTool({
    name: "wait",
    description: "Wait until a condition holds in a session, which it may already, and give the " +
      "screen. After a prompt or an exit, it gives the exitCode.",
    input: {
      ...SESSION_FIELD,
      until: UNTIL,
      new: z.optional(described("Ignore what is on the screen already", z.boolean())),
      ...WAIT_FIELDS,
    },
    async call({ session, until, timeoutSeconds, ...options }, { scope, signal }) {
      const request = waitRequest(until, { new: options.new, timeoutMs: timeoutSeconds * 1000 });
      await using connection = await scope.connect(session);
      return await perform(connection, request, options, signal);
    },
  }),
  defineTool({
    name: "resize",
    description: "Set the size of a session that no terminal is attached to.",
    input: { ...SESSION_FIELD, size: sizeSchema() },
    async call({ session, size }, { scope }) {
      await using connection = await scope.connect(session);
      await connection.resize(size);
      return { session: connection.record.id, size };
    },
  }),
];

async function perform(
  connection: SessionConnection,
  request: ScriptRequest,
  { since, maxCharacters }: { since?: number; maxCharacters: number },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { id: session } = connection.record;
  const report = await connection.perform(request, signal);
  const { outcome, condition = null, exitCode = null } = report;
  // The input has been typed, so a failure to read must not look like a failure to send.
  const lines: ToolResult = since === undefined
    ? {}
    : await linesSince(connection, { since, signal }, maxCharacters)
      .catch((error) => ({ outputError: messageOf(error) }));
  // Once a command or the app has ended, the screen would only repeat the lines.
  const hasEnded = condition && ("prompt" in condition || "exit" in condition);
  const showsScreen = outcome.kind === "timeout" ||
    request.print && !(hasEnded && "output" in lines);
  const screen = showsScreen ? new CappedText(maxCharacters, report.screen).result : undefined;
  // The session has the only copy of what was left out, and one of the user's is theirs to collect.
  const isWhole = !screen?.omitted && !lines.omitted && !lines.outputError && !signal.aborted;
  if (isWhole && connection.record.viaMcp) await connection.collect(report);
  return {
    ...{ session, outcome: outcome.kind, condition, exitCode },
    reason: errorOfReport(session, request, report)?.message.split("\n")[0],
    failed: outcome.kind === "exited" ||
      outcome.kind === "timeout" && outcome.typed !== undefined,
    ...screen && { screen: screen.text, dropped: report.dropped || undefined },
    ...lines,
  };
}

async function linesSince(
  { context, record }: SessionConnection,
  options: { since: number; signal: AbortSignal },
  maxCharacters: number,
): Promise<ToolResult> {
  const output = new CappedText(maxCharacters);
  let [cursor, dropped] = [options.since, 0];
  let first: number | undefined;
  for await (const batch of streamLines(context, record, options)) {
    first ??= batch.cursor - countLineEnds(batch.text);
    output.add(batch.text);
    [cursor, dropped] = [batch.cursor, dropped + batch.dropped];
  }
  const { text, omitted, headLines } = output.result;
  const omittedSince = first! + headLines;
  return { cursor, dropped, ...omitted > 0 && { omitted, omittedSince }, output: text };
}
