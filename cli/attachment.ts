// What run, resume and watch say before and after the app has the screen.

import { windowsConsole } from "../ffi/win32/console.ts";
import type { Chord } from "../src/keys/chord.ts";
import { parseDetachSetting } from "../src/keys/detach_key.ts";
import type { AttachOptions } from "../src/session/client/attach.ts";
import { lostSupervisor } from "../src/session/client/connect.ts";
import type { Ending } from "../src/session/client/relay.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import { DureError } from "../src/support/errors.ts";
import type { Invocation } from "./invocation.ts";
import { reportWarning, stderr } from "./output.ts";

/** What `--detach-key` says, to be laid over the config's settings. */
export function detachKeyFlag(invocation: Invocation): { detachKey?: Chord } {
  const text = invocation.text("detach-key");
  return text === undefined ? {} : { detachKey: parseDetachSetting(text) };
}

/** Runs `attach` on this console, reports how it ended, and gives the exit status. */
export async function attachConsole(
  { id, name }: SessionRecord,
  choices: Pick<AttachOptions, "mode" | "history" | "detachKey">,
  attach: (options: AttachOptions) => Promise<Ending>,
): Promise<number> {
  const heldWarnings: string[] = [];
  const ending = await attach({
    ...choices,
    console: windowsConsole,
    onAttached(warnings) {
      stderr.line(`session ${id}`);
      warnings.forEach(reportWarning);
    },
    onWarning: (text) => heldWarnings.push(text),
  }).finally(() => heldWarnings.forEach(reportWarning));

  const resume = `dure resume ${name !== undefined && /^[\w.-]+$/.test(name) ? name : id}`;
  const isWatching = choices.mode === "watch";
  switch (ending.kind) {
    case "exited":
      if (!ending.wasSeen) {
        stderr.line(`session ${id} exited with status ${ending.code}`);
        if (!isWatching) {
          stderr.line(
            `This terminal did not confirm that it got the output, so it is kept for: ${resume}`,
          );
        }
      }
      return isWatching ? 0 : ending.code;
    case "detached":
      if (!isWatching) stderr.line(`session ${id} detached. To go back: ${resume}`);
      return 0;
    case "displaced":
      throw new DureError(
        `Session ${id} was taken over by another terminal\nTo take it back: ${resume}`,
      );
    case "lost":
      throw lostSupervisor(id, ending.reason);
  }
}
