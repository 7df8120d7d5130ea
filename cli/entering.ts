// What the commands that attach this terminal to a session share.

import { parseDetachSetting } from "../src/keys/detach_key.ts";
import type { HotKeys } from "../src/keys/input_scanner.ts";
import type { AttachOptions } from "../src/session/client/attach.ts";
import type { Context } from "../src/session/client/context.ts";
import type { ClientChannel } from "../src/session/protocol/channel.ts";
import { MAX_SCROLLBACK } from "../src/session/protocol/start_options.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import { DEFAULT_SETTINGS, loadSettings } from "../src/session/store/settings.ts";
import { messageOf } from "../src/support/errors.ts";
import { showOnConsole } from "./attachment.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning } from "./output.ts";

/** What the flags say of entering. Call it early too, so that a slip in one starts or asks nothing. */
export function entryFlagsOf(
  invocation: Invocation,
): Pick<AttachOptions, "mode" | "share" | "history"> & { readonly keys: HotKeys } {
  return {
    mode: invocation.has("no-restore") ? "blank" : "restore",
    share: invocation.has("share"),
    history: invocation.number("history", { min: 0, max: MAX_SCROLLBACK, whole: true }),
    keys: keysOfSetting(invocation.text("detach-key")),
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
  const { keys, ...flags } = entryFlagsOf(invocation);
  // A slip in the config must never stand between a user and a running app.
  const { detachKey, switchKey } = await loadSettings(context.store.folder).catch((error) => {
    reportWarning(messageOf(error));
    return DEFAULT_SETTINGS;
  });
  return await showOnConsole(context, record, {
    ...flags,
    keysOf: (shown) => ({ detachKey, switchKey, ...keysOfSetting(shown.detachKey), ...keys }),
    async choose(from, failure) {
      const { pickSession } = await import("./session_picker.ts");
      return await pickSession(context, { question: "Switch to:", from, failure });
    },
  }, channel);
}

/** Empty if there is no setting. `none` is one, and hides any that it is laid over. */
function keysOfSetting(detachKey: string | undefined): HotKeys {
  return detachKey === undefined ? {} : { detachKey: parseDetachSetting(detachKey) };
}
