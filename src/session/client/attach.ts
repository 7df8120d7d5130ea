import type { HotKeys } from "../../keys/input_scanner.ts";
import type { Console } from "../../ports/console.ts";
import { DureError, messageOf } from "../../support/errors.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import type { SessionRecord } from "../store/record.ts";
import { Attachment } from "./attachment.ts";
import { connect } from "./connect.ts";
import type { Context } from "./context.ts";
import { refuseLoop, sessionAt } from "./nesting.ts";
import type { Ending, Switching } from "./relay.ts";

export interface AttachOptions {
  readonly console: Console;
  /** "restore" and "blank" take the session over, with and without its screen. */
  readonly mode: "restore" | "blank" | "watch";
  /** Whether terminals that are attached already stay so. */
  readonly share?: boolean;
  /** The most lines of history to restore. */
  readonly history?: number;
  readonly keysOf?: (record: SessionRecord) => HotKeys;
  /**
   * Asks the user which session to go to, and gives nothing if they want to stay.
   *
   * @param failure Why their last choice could not be entered.
   */
  readonly choose?: (from: SessionRecord, failure?: string) => Promise<SessionRecord | undefined>;
  /** Called once a session has accepted, before the console is taken over. Again after a switch. */
  readonly onAttached: (record: SessionRecord, warnings: readonly string[]) => void;
  /** Takes what cannot be shown while the app has the screen. */
  readonly onWarning: (text: string) => void;
}

/**
 * Shows a running session on the user's console, and then each that the user switches to. The
 * ending is the last one's.
 *
 * @param opened A channel to the session that is already open, which this closes.
 */
export async function showSession(
  context: Context,
  record: SessionRecord,
  options: AttachOptions,
  opened?: ClientChannel,
): Promise<Ending> {
  let shown = opened
    ? await Attachment.open(context, record, opened, options)
    : await enter(context, record, options);
  try {
    for (;;) {
      const ending = await shown.show();
      if (ending.kind !== "switching") return ending;
      // The last session is left only once the next has accepted.
      const { next, failure } = await findNext(context, shown.record, ending, options);
      if (ending.isPaused) await shown.reportSwitch((next ?? shown).record, failure);
      if (!next && ending.isPaused) shown.comeBack();
      else {
        await shown.close();
        shown = next ?? await enter(context, shown.record, options);
      }
    }
  } finally {
    await shown.close();
  }
}

async function enter(
  context: Context,
  record: SessionRecord,
  options: AttachOptions,
): Promise<Attachment> {
  await refuseLoop(context, options.console, record);
  return await Attachment.open(context, record, await connect(context, record), options);
}

async function findNext(
  context: Context,
  from: SessionRecord,
  { to }: Switching,
  options: AttachOptions,
): Promise<{ next?: Attachment; failure?: string }> {
  const restoring = { ...options, mode: "restore" } as const;
  try {
    if (to !== undefined) {
      const target = await sessionAt(context, to);
      if (!target) throw new DureError('That session has ended\n"dure list" shows the sessions');
      return { next: await enter(context, target, restoring) };
    }
    for (let failure: string | undefined;;) {
      const target = await options.choose?.(from, failure);
      if (!target || target.address === from.address) return {};
      try {
        return { next: await enter(context, target, restoring) };
      } catch (error) {
        failure = messageOf(error);
      }
    }
  } catch (error) {
    // `dure switch SESSION` waits for the reason, but nobody waits for the user's choice.
    if (to === undefined) options.onWarning(messageOf(error));
    return { failure: messageOf(error) };
  }
}
