// Asks supervisors what goes on in their sessions. None of that is in the store, since it comes from
// the screen. This is all that `list` says to them, so it does without the protocol's schemas.

import { within } from "../../ports/clock.ts";
import type { Connection } from "../../ports/transport.ts";
import { messageOf } from "../../support/errors.ts";
import { hasFields, isNumber, isOneOf, isText, orAbsent } from "../../support/guards.ts";
import { ACTIVITIES } from "../../terminal/activity.ts";
import type { SessionFacts } from "../protocol/facts.ts";
import { encodeFrame, FrameDecoder, parseJsonBody } from "../protocol/frames.ts";
import { toFrame } from "../protocol/message_frames.ts";
import { FACTS_VERSION, FIRST_PROTOCOL_VERSION, PROTOCOL_VERSION } from "../protocol/version.ts";
import type { SessionRecord } from "../store/record.ts";
import type { StoredSession } from "../store/store.ts";
import type { Context } from "./context.ts";
import { infoOf, type SessionInfo } from "./session_info.ts";

/** For all supervisors together. With what goes before and after, a listing waits under a second. */
export const SURVEY_MS = 900;

const isAnswer = hasFields({
  facts: hasFields({
    title: orAbsent(isText),
    activity: isOneOf(...ACTIVITIES),
    detail: orAbsent(isText),
    notice: orAbsent(isText),
    idleSeconds: isNumber,
    currentDirectory: orAbsent(isText),
    foreground: orAbsent(isText),
    terminals: isNumber,
  }),
});

/** Each session with its facts. One whose supervisor does not answer in time gets a warning. */
export async function surveySessions(
  context: Context,
  entries: readonly StoredSession[],
): Promise<SessionInfo[]> {
  const sessions = entries.map((entry) => infoOf(entry));
  const trouble: (string | undefined)[] = [];
  await using open = new AsyncDisposableStack();
  const asking = entries.map(async (entry, index) => {
    if (whyNotAsked(context, entry.record)) return;
    trouble[index] = "It did not answer in time, so its activity is unknown";
    try {
      const facts = await ask(context, entry.record, open);
      [sessions[index], trouble[index]] = [infoOf(entry, facts), undefined];
    } catch (error) {
      trouble[index] = `It could not be asked for its activity: ${messageOf(error)}`;
    }
  });
  await within(context.host.clock, SURVEY_MS, Promise.all(asking));
  return sessions.map((info, index) =>
    trouble[index] ? { ...info, warnings: [...info.warnings, trouble[index]] } : info
  );
}

/** Why a session's activity cannot be known here, in words that follow its id. */
export function whyNotAsked({ host }: Context, record: SessionRecord): string | undefined {
  const { protocolVersion: version = 0, elevated } = record;
  if (version < FIRST_PROTOCOL_VERSION) return "started by another program named dure";
  if (version < FACTS_VERSION) return "started by an older dure";
  if (version > PROTOCOL_VERSION) return "started by a newer dure";
  if (elevated && !host.processes.isElevated()) return "elevated, and this terminal is not";
}

/** Undefined if the session has ended meanwhile. */
async function ask(
  { host }: Context,
  { address, owner }: SessionRecord,
  open: AsyncDisposableStack,
): Promise<SessionFacts | undefined> {
  const options = { serverPid: owner.pid, timeoutMs: SURVEY_MS };
  const connection = await host.transport.connect(address, options);
  if (!connection || open.disposed) return void await connection?.close();
  open.defer(() => connection.close());
  const request = encodeFrame(toFrame({ type: "status", request: 0, facts: true }));
  const [answer] = await Promise.all([firstMessage(connection), connection.write(request)]);
  if (answer === undefined || isAnswer(answer)) return answer?.facts;
  throw new Error(hasFields({ reason: isText })(answer) ? answer.reason : "Its answer is garbled");
}

async function firstMessage(connection: Connection): Promise<unknown> {
  const decoder = new FrameDecoder();
  for (let chunk; (chunk = await connection.read());) {
    decoder.push(chunk);
    const frame = decoder.next();
    if (frame) return parseJsonBody(frame.body);
  }
}
