// What the commands that show a session on this terminal share.

import { attachOn, type AttachOptions, resumeSession } from "../src/session/client/attach.ts";
import type { Context } from "../src/session/client/context.ts";
import { parseDetachSetting } from "../src/keys/detach_key.ts";
import type { ClientChannel } from "../src/session/protocol/channel.ts";
import { MAX_SCROLLBACK } from "../src/session/protocol/start_options.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import { DEFAULT_SETTINGS, loadSettings } from "../src/session/store/settings.ts";
import { messageOf } from "../src/support/errors.ts";
import { attachConsole, detachKeyFlag } from "./attachment.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning } from "./output.ts";

/** What the flags say of entering. Call it early too, so that a slip in one starts or asks nothing. */
export function entryFlagsOf(
  invocation: Invocation,
): Pick<AttachOptions, "mode" | "history" | "detachKey"> {
  return {
    mode: invocation.has("no-restore") ? "blank" : "restore",
    history: invocation.number("history", { min: 0, max: MAX_SCROLLBACK, whole: true }),
    ...detachKeyFlag(invocation),
  };
}

/**
 * Shows a session on this terminal until it is left, and gives the exit status.
 *
 * @param channel The start-up channel, if this command has started the session.
 */
export async function enterSession(
  invocation: Invocation,
  context: Context,
  record: SessionRecord,
  channel?: ClientChannel,
): Promise<number> {
  // A slip in the config must never stand between a user and a running app.
  const settings = await loadSettings(context.store.folder).catch((error) => {
    reportWarning(messageOf(error));
    return DEFAULT_SETTINGS;
  });
  const detachKey = record.detachKey ? parseDetachSetting(record.detachKey) : settings.detachKey;
  return await attachConsole(
    record,
    { detachKey, ...entryFlagsOf(invocation) },
    (options) =>
      channel
        ? attachOn(context, record, channel, options)
        : resumeSession(context, record, options),
  );
}
