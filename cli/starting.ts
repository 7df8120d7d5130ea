// What run and shell share: starting a session from their flags, and attaching to it.

import { windowsConsole } from "../ffi/win32/console.ts";
import { requireConsole, sizeOf } from "../src/console/console_checks.ts";
import type { ConsoleHostKind } from "../src/ports/pseudoconsole.ts";
import { attachOn } from "../src/session/client/attach.ts";
import { startSession } from "../src/session/client/start.ts";
import {
  MAX_LINGER_HOURS,
  MAX_SCROLLBACK,
  type SessionOptions,
} from "../src/session/protocol/start_options.ts";
import { loadSettings } from "../src/session/store/settings.ts";
import { parseSize } from "../src/support/size.ts";
import { attachConsole, detachKeyFlag } from "./attachment.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning, stdout } from "./output.ts";
import { contextOf } from "./sessions.ts";

export async function startFrom(
  invocation: Invocation,
  { shell }: { shell: boolean },
): Promise<number> {
  const options = { ...startOptionsOf(invocation), shell };
  const keyFlag = detachKeyFlag(invocation);
  const context = contextOf(invocation);

  if (invocation.has("detach")) {
    const started = await startSession(context, invocation.program, { ...options, attach: false });
    await started.channel.close();
    started.record.warnings.forEach(reportWarning);
    if (keyFlag.detachKey) {
      reportWarning('--detach-key is for a terminal, and is not kept\nGive it to "dure resume"');
    }
    stdout.line(String(started.record.id));
    return 0;
  }

  requireConsole(windowsConsole, "To start a session from a script, add --detach");
  const settings = await loadSettings(context.store.folder);
  const { record, channel } = await startSession(context, invocation.program, {
    ...options,
    settings,
    size: sizeOf(windowsConsole),
    attach: true,
  });
  const { detachKey } = { ...settings, ...keyFlag };
  return await attachConsole(
    record,
    { mode: "restore", detachKey },
    (options) => attachOn(context, record, channel, options),
  );
}

function startOptionsOf(invocation: Invocation): SessionOptions {
  const size = invocation.text("size");
  return {
    name: invocation.text("name"),
    size: size === undefined ? undefined : parseSize(size),
    log: invocation.text("log"),
    scrollback: invocation.number("scrollback", { min: 0, max: MAX_SCROLLBACK, whole: true }),
    lingerHours: invocation.number("linger-hours", { min: 0, max: MAX_LINGER_HOURS }),
    consoleHost: invocation.text("console-host") as ConsoleHostKind | undefined,
    tied: invocation.has("tied"),
  };
}
