import { piecesOf } from "../../terminal/strokes.ts";
import type { Message } from "../protocol/messages.ts";
import { notAShell } from "../shell/refusals.ts";
import { rememberGiven } from "./given_lines.ts";
import { PART_LENGTH, type Responder } from "./responder.ts";
import type { Answer } from "./script_requests.ts";
import type { SupervisedSession } from "./session.ts";

/** Runs a command, and sends its output no faster than the client takes it. */
export async function answerExec(
  { channel, signal }: Responder,
  session: SupervisedSession,
  { request, command, timeoutMs, isLive }: Message<"exec">,
): Promise<Answer> {
  const { shell, terminal } = session;
  if (!shell) throw notAShell();
  const onOutput = (text: string) => {
    for (const screen of piecesOf(text, PART_LENGTH)) {
      channel.send({ type: "part", request, screen });
    }
    return channel.flushed();
  };
  const result = await shell.exec({ command, timeoutMs, isLive, signal, onOutput });
  // Whoever hears of the exit has to find it in the list, and be able to collect the session.
  if (result.outcome === "exited") await session.exited;
  terminal.model.use((screen) => rememberGiven(screen, result.cursor));
  const screen = result.outcome === "timeout" ? [...terminal.model.peek()].join("") : undefined;
  return { ran: { ...result, screen } };
}
