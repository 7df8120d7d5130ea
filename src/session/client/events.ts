// One stream of events from several sessions. Supervisors report what happens in theirs, and the
// store shows which sessions there are.

import { pause } from "../../ports/clock.ts";
import { messageOf, NoSuchSessionError } from "../../support/errors.ts";
import type { SessionHappening } from "../protocol/events.ts";
import { idOfFileName, recordFileName, type SessionRecord } from "../store/record.ts";
import { readRetired } from "../store/retired_ids.ts";
import { BadRecordError } from "../store/store.ts";
import type { Context } from "./context.ts";
import { streamAnswer } from "./streams.ts";

/** How often the store is looked at for new sessions. */
export const SCAN_MS = 250;

/** What the reader itself finds out about a session. */
type Finding =
  /** The first event of each session. `found` is for one that was there when reading began. */
  | { readonly type: "found" | "started" }
  /** The last. If `abrupt`, it was killed or its connection broke, and events may be missing. */
  | { readonly type: "ended"; readonly abrupt: boolean }
  /** In place of all others, for a session that cannot be asked. */
  | { readonly type: "unreachable"; readonly reason: string };

/** One event, with its session's id and name. */
export type SessionEvent = (SessionHappening | Finding) & {
  readonly time: Date;
  readonly session: number;
  readonly name: string | null;
};

type Emit = (event: SessionEvent) => Promise<void>;

/**
 * The events of `records` until all have ended, or else those of every session, present or future.
 * Each session's are in order.
 */
export async function* streamEvents(
  context: Context,
  records: readonly SessionRecord[] | undefined,
  signal?: AbortSignal,
): AsyncGenerator<SessionEvent> {
  const { readable, writable } = new TransformStream<SessionEvent, SessionEvent>();
  const writer = writable.getWriter();
  const emit: Emit = (event) => writer.write(event);
  const leaving = new AbortController();
  const stop = signal ? AbortSignal.any([signal, leaving.signal]) : leaving.signal;
  const work = records
    ? Promise.all(records.map((record) => relay(context, record, "found", emit, stop)))
    : relayAll(context, emit, stop);
  work.then(() => writer.close(), (error) => writer.abort(error)).catch(() => {});
  try {
    yield* readable;
  } finally {
    leaving.abort();
  }
}

/** @throws If the session cannot be asked. */
async function relay(
  context: Context,
  record: SessionRecord,
  first: "found" | "started",
  emit: Emit,
  signal: AbortSignal,
): Promise<void> {
  const say = (event: SessionHappening | Finding, time?: number) =>
    emit(stamped(context, record, event, time));
  const request = { type: "events", request: 0, fromStart: first === "started" } as const;
  let [isSubscribed, abrupt] = [false, false];
  try {
    for await (const message of streamAnswer(context, record, request, signal)) {
      isSubscribed = true;
      if (message.type === "event") await say(message.event, message.time);
      else await say({ type: first }, first === "started" ? record.startedAt : undefined);
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!isSubscribed && !(error instanceof NoSuchSessionError)) throw error;
    abrupt = true;
  }
  await say({ type: "ended", abrupt });
}

async function relayAll(context: Context, emit: Emit, signal: AbortSignal): Promise<never> {
  const { host: { clock }, store } = context;
  const unreachable = (session: { id: number; name?: string }, error: unknown) =>
    emit(stamped(context, session, { type: "unreachable", reason: messageOf(error) }));
  // An ended session's id stays marked in the store, so an id that is still there is no new session.
  let known = new Set<number>();
  for (let first: "found" | "started" = "found";; first = "started") {
    signal.throwIfAborted();
    const files = store.folder.list();
    const retired = new Set(files.flatMap((file) => {
      const mark = readRetired(file, clock.wallTime());
      return mark?.isOver === false ? mark.id : [];
    }));
    const present = retired.union(new Set(files.flatMap((file) => idOfFileName(file) ?? [])));
    known = known.intersection(present);
    for (const id of present.difference(known)) {
      const entry = await store.get(id).catch((error) => {
        if (error instanceof BadRecordError) return error;
        throw error;
      });
      // Only claimed so far, and looked at again next time.
      if (!entry && !retired.has(id) && store.folder.list().includes(recordFileName(id))) continue;
      known.add(id);
      if (entry instanceof BadRecordError) await unreachable({ id }, entry);
      else if (entry) {
        relay(context, entry.record, first, emit, signal)
          .catch((error) => signal.aborted ? undefined : unreachable(entry.record, error))
          // The reader has left.
          .catch(() => {});
      } else if (first === "started") {
        // It came and went between two looks.
        await emit(stamped(context, { id }, { type: "ended", abrupt: true }));
      }
    }
    await pause(clock, SCAN_MS, signal);
  }
}

function stamped(
  { host: { clock } }: Context,
  { id, name }: { id: number; name?: string },
  event: SessionHappening | Finding,
  time = clock.wallTime(),
): SessionEvent {
  return { time: new Date(time), session: id, name: name ?? null, ...event };
}
