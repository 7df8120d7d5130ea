import { windowsConsole } from "../../ffi/win32/console.ts";
import { requireConsole } from "../../src/console/console_checks.ts";
import { resumeSession } from "../../src/session/client/attach.ts";
import { MAX_SCROLLBACK } from "../../src/session/protocol/start_options.ts";
import { DEFAULT_SETTINGS, loadSettings } from "../../src/session/store/settings.ts";
import { messageOf } from "../../src/support/errors.ts";
import { attachConsole, detachKeyFlag } from "../attachment.ts";
import type { Invocation } from "../invocation.ts";
import { reportWarning } from "../output.ts";
import { contextOf, recordOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const keyFlag = detachKeyFlag(invocation);
  const history = invocation.number("history", { min: 0, max: MAX_SCROLLBACK, whole: true });
  const context = contextOf(invocation);
  requireConsole(windowsConsole, 'From a script, use "dure peek", "dure send" or "dure wait"');
  const record = await recordOf(context, invocation);
  // A slip in the config must never stand between a user and a running app.
  const settings = await loadSettings(context.store.folder).catch((error) => {
    reportWarning(messageOf(error));
    return DEFAULT_SETTINGS;
  });
  const { detachKey } = { ...settings, ...keyFlag };
  return await attachConsole(
    record,
    { mode: invocation.has("no-restore") ? "blank" : "restore", history, detachKey },
    (options) => resumeSession(context, record, options),
  );
}
