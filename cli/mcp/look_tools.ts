// The tools that change nothing.

import * as z from "zod/mini";
import { type Lines, readOptionsSchema, streamLines } from "../../src/session/client/streams.ts";
import { surveySessions } from "../../src/session/client/survey.ts";
import { CappedText, countLineEnds } from "./capped_text.ts";
import {
  defineTool,
  described,
  LENGTH_FIELD,
  SESSION_FIELD,
  type Tool,
  type ToolResult,
} from "./tool.ts";

const { since, tail } = readOptionsSchema().shape;

export const LOOK_TOOLS: readonly Tool[] = [
  defineTool({
    name: "peek",
    description: "Give a session's screen as it is now, with any prompt or full-screen app.",
    isReadOnly: true,
    input: {
      ...SESSION_FIELD,
      format: described(
        "ansi adds colours, which may show what is selected",
        z._default(z.enum(["text", "ansi"]), "text"),
      ),
      ...LENGTH_FIELD,
    },
    async call({ session, format, maxCharacters }, { scope, signal }) {
      await using connection = await scope.connect(session);
      const { screen } = await connection.peek({ format, history: false }, { signal });
      const { text } = new CappedText(maxCharacters, screen).result;
      return { session: connection.record.id, screen: text };
    },
  }),
  defineTool({
    name: "read",
    description: "Give a session's finished lines, and a cursor to go on from. If more is true, " +
      "call it again with that cursor. dropped counts lines that are no longer kept.",
    isReadOnly: true,
    input: {
      ...SESSION_FIELD,
      since: described("A cursor or omittedSince from an earlier call", since),
      tail: described("Start with no more than this many of the last lines", tail),
      ...LENGTH_FIELD,
    },
    async call({ session, maxCharacters, ...options }, { scope, signal }) {
      const { context, record } = await scope.connect(session);
      const batches = streamLines(context, record, { ...options, signal });
      return { session: record.id, ...await firstPage(batches, maxCharacters) };
    },
  }),
  defineTool({
    name: "list",
    description: "List the sessions that this server may reach, also those of earlier " +
      'conversations. An activity of "blocked" means that one waits for an answer.',
    isReadOnly: true,
    input: {},
    async call(_input, { scope }) {
      const { entries, problems } = await scope.context.store.list();
      const reached = entries.filter(({ record }) => scope.includes(record));
      const sessions = (await surveySessions(scope.context, reached))
        .map((info) => ({ ...info, startedAt: info.startedAt.toISOString() }));
      const unreadableRecords = problems.filter(({ isUnreadable }) => isUnreadable).length;
      return { sessions, ...unreadableRecords > 0 && { unreadableRecords } };
    },
  }),
];

/** As many whole lines as fit. A line that is too long by itself loses its middle. */
async function firstPage(batches: AsyncIterable<Lines>, limit: number): Promise<ToolResult> {
  let [text, cursor, dropped] = ["", 0, 0];
  for await (const batch of batches) {
    dropped += batch.dropped;
    const room = limit - text.length;
    const fitting = batch.text.slice(0, room).lastIndexOf("\n") + 1;
    const end = fitting || (text === "" ? batch.text.indexOf("\n") + 1 : 0);
    text += batch.text.slice(0, end);
    cursor = batch.cursor - countLineEnds(batch.text.slice(end));
    if (end === batch.text.length && text.length <= limit) continue;
    const { text: capped, omitted } = new CappedText(limit, text).result;
    return { cursor, dropped, more: true, omitted: omitted || undefined, text: capped };
  }
  return { cursor, dropped, more: false, text };
}
