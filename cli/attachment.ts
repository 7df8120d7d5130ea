// What the commands that show a session do before and after the app has the screen.

import { type AttachOptions, showSession } from "../src/session/client/attach.ts";
import { lostSupervisor } from "../src/session/client/connect.ts";
import type { Context } from "../src/session/client/context.ts";
import { selectorOf } from "../src/session/client/find.ts";
import type { ClientChannel } from "../src/session/protocol/channel.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import { DureError } from "../src/support/errors.ts";
import { asTyped, reportWarning, stderr } from "./output.ts";
import { userConsole } from "./user_console.ts";

/** Shows a session on this terminal, reports how that ended, and gives the exit status. */
export async function showOnConsole(
  context: Context,
  first: SessionRecord,
  choices: Omit<AttachOptions, "console" | "onAttached" | "onWarning">,
  channel?: ClientChannel,
): Promise<number> {
  const heldWarnings: string[] = [];
  let shown: SessionRecord | undefined;
  const ending = await showSession(context, first, {
    ...choices,
    console: userConsole(),
    onAttached(record, warnings) {
      // After a switch, the cursor is wherever the last app has left it.
      if (shown && stderr.isTerminal) stderr.write("\r\n\x1b[J");
      shown = record;
      stderr.line(`session ${record.id}`);
      warnings.forEach(reportWarning);
    },
    onWarning: (text) => heldWarnings.push(text),
  }, channel).finally(() => heldWarnings.forEach(reportWarning));

  const { id } = shown!;
  // It may have been renamed meanwhile.
  const now = await context.store.get(id).catch(() => undefined);
  const resume = `dure resume ${selectorOf(now?.record ?? shown!)}${
    choices.share ? " --share" : ""
  }`;
  const isWatching = choices.mode === "watch";
  switch (ending.kind) {
    case "exited":
      if (!ending.wasSeen) {
        stderr.line(`session ${id} exited with status ${ending.code}`);
        if (!isWatching) {
          stderr.line(
            `This terminal did not confirm that it got the output, so it is kept for: ${
              asTyped(resume)
            }`,
          );
        }
      }
      return isWatching ? 0 : ending.code;
    case "detached":
      if (!isWatching) stderr.line(`session ${id} detached. To go back: ${asTyped(resume)}`);
      return 0;
    case "displaced":
      throw new DureError(
        `Session ${id} was taken over by another terminal\nTo take it back: ${resume}`,
      );
    case "lost":
      throw lostSupervisor(id, ending.reason);
  }
}
