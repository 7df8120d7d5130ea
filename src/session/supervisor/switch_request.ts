import { DureError } from "../../support/errors.ts";
import type { Message } from "../protocol/messages.ts";
import { nextCall } from "./responder.ts";
import type { SupervisedSession } from "./session.ts";

/** Asks the terminal that typed last to move. If it is told where to, this waits until it has. */
export async function answerSwitch(
  { id, attachments: { lead } }: SupervisedSession,
  { to }: Message<"switch">,
  signal: AbortSignal,
): Promise<void> {
  if (!lead?.feed.isLive) {
    throw new DureError(
      `Session ${id} has no terminal to move: ${
        lead ? "its own is frozen" : "none is attached"
      }\n` +
        'To enter a session from another terminal, use "dure resume"',
    );
  }
  lead.channel.send({ type: "move", to });
  if (to === undefined) return;
  let end: Message<"switched"> | undefined;
  using _listening = lead.switches.add((message) => end ??= message);
  await nextCall([lead.switches, lead.departures], signal);
  if (end?.at === to) return;
  throw new DureError(
    end?.failure ?? 'The terminal did not say that it has moved\n"dure list" shows where it is',
  );
}
