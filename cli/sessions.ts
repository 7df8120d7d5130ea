// What the session commands share: the store, and the choice of a session.

import { SessionConnection } from "../src/session/client/connection.ts";
import type { Context } from "../src/session/client/context.ts";
import { chooseSession, findSession, findSessions } from "../src/session/client/find.ts";
import { Session } from "../src/session/client/session.ts";
import { infoOf } from "../src/session/client/session_info.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import type { StoredSession } from "../src/session/store/store.ts";
import { DureError } from "../src/support/errors.ts";
import { contextOf } from "./context.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning, stderr } from "./output.ts";
import { userConsole } from "./user_console.ts";

/** The session that the command line names or, if it names none, that the user means. */
export function recordOf(context: Context, invocation: Invocation): Promise<SessionRecord> {
  const { sessions: [session], command } = invocation;
  if (session !== undefined) return findSession(context, session);
  return chooseSession(context, (entries) => ask(context, entries, command.name));
}

export async function sessionOf(invocation: Invocation): Promise<Session> {
  const context = contextOf(invocation);
  return new Session(context, await recordOf(context, invocation));
}

/** A connection to each session that the command line names, once for each. */
export async function connectionsOf(invocation: Invocation): Promise<SessionConnection[]> {
  const context = contextOf(invocation);
  const records = await findSessions(context, invocation.sessions);
  return records.map((record) => new SessionConnection(context, record));
}

/** Says that a history which was printed has lost its beginning. */
export function reportDropped(lines = 0): void {
  if (lines === 0) return;
  reportWarning(
    `The history has dropped its oldest ${lines === 1 ? "line" : `${lines} lines`}\n` +
      'To keep more, give "dure run" a larger --scrollback, or a --log',
  );
}

async function ask(context: Context, entries: StoredSession[], command: string): Promise<string> {
  const noChoice = (why: string) =>
    new DureError(`${why}\nName the session, as in: dure ${command} ${entries[0].record.id}`);
  if (!userConsole().isInteractive()) {
    const { sessionTable } = await import("./session_table.ts");
    const sessions = entries.map((each) => infoOf(each));
    stderr.line((await sessionTable(sessions, { output: stderr })).join("\n"));
    throw noChoice("There is no terminal to ask on");
  }
  const { pickSession } = await import("./session_picker.ts");
  const chosen = await pickSession(context, { question: `Session to ${command}:` });
  if (!chosen) throw noChoice("No session was chosen");
  return String(chosen.id);
}
