// Requests whose answer is a stream. Each has a connection of its own, which is read only as fast
// as the caller takes from it.

import * as z from "zod/mini";
import { LATE, within } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import { messageOf } from "../../support/errors.ts";
import { lazily, parseArgument, signalSchema } from "../../support/schema.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import type { Message, ToClient } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import { connect, lostSupervisor, requireProtocol } from "./connect.ts";
import type { Context } from "./context.ts";
import { errorOfRefusal, notResponding } from "./requests.ts";

/** Which of a session's finished lines to read. */
export interface ReadOptions {
  /** The `cursor` of an earlier read or `exec`. By default, from the start of the history. */
  readonly since?: number;
  /** Starts with no more than this many of the last lines. */
  readonly tail?: number;
  readonly signal?: AbortSignal;
}

/** Whole lines of a session's output. */
export interface Lines {
  /** Plain text, in which every line ends with a line feed. */
  readonly text: string;
  /** The `since` that goes on after these lines. */
  readonly cursor: number;
  /** How many lines that were asked for are no longer kept whole. */
  readonly dropped: number;
}

export const readOptionsSchema = lazily(() =>
  z.partial(z.strictObject({
    since: z.int().check(z.gte(0)),
    tail: z.int().check(z.gte(0)),
    signal: signalSchema(),
  }))
);

const LACKING = { read: "number its lines", events: "report events" };

/** Gives each message of the answer before `done`. */
export async function* streamAnswer(
  context: Context,
  record: SessionRecord,
  request: Message<"read" | "events">,
  signal?: AbortSignal,
): AsyncGenerator<ToClient> {
  const { id } = record;
  requireProtocol(record, 101, LACKING[request.type]);
  signal?.throwIfAborted();
  await using open = new AsyncDisposableStack();
  const channel = open.use(await connect(context, record));
  open.use(onAbort(signal, () => channel.close()));
  signal?.throwIfAborted();
  channel.send(request);
  // A stream that follows a quiet session may be silent for days, but it starts at once.
  const mayPause = request.type === "events" || request.follow;
  for (let isFirst = true;; isFirst = false) {
    const next = channel.receive()
      .catch((error): ToClient => ({ type: "failed", reason: messageOf(error) }));
    const message =
      await (mayPause && !isFirst ? next : within(context.host.clock, STARTUP_MS, next));
    signal?.throwIfAborted();
    if (message === LATE) throw notResponding(id);
    if (!message || message.type === "failed") throw lostSupervisor(id, message?.reason);
    if (message.type === "refused") throw errorOfRefusal(message);
    if (message.type === "done") return;
    yield message;
  }
}

/**
 * Gives lines in batches, of which there is at least one. The lines of a batch have consecutive
 * numbers. With `follow`, it goes on until the app has ended.
 */
export async function* streamLines(
  context: Context,
  record: SessionRecord,
  options: ReadOptions,
  follow = false,
): AsyncGenerator<Lines> {
  const { since, tail, signal } = parseArgument(readOptionsSchema(), options, "The options");
  const request = { type: "read", request: 0, since, tail, follow } as const;
  let [unfinished, dropped] = ["", 0];
  for await (const message of streamAnswer(context, record, request, signal)) {
    if (message.type !== "lines") continue;
    dropped += message.dropped;
    // A long line comes in several messages.
    const end = message.text.lastIndexOf("\n") + 1;
    if (end > 0 || message.text === "") {
      yield { text: unfinished + message.text.slice(0, end), cursor: message.cursor, dropped };
      [unfinished, dropped] = ["", 0];
    }
    unfinished += message.text.slice(end);
  }
}

export async function gatherLines(batches: AsyncIterable<Lines>): Promise<Lines> {
  let all = { text: "", cursor: 0, dropped: 0 };
  for await (const { text, cursor, dropped } of batches) {
    all = { text: all.text + text, cursor, dropped: all.dropped + dropped };
  }
  return all;
}
