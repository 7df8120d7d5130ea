// Carries out what scripts ask of a session: type, wait, look. The model must be ready.

import { renderAnsi } from "../../screen/render/ansi.ts";
import { renderSvg } from "../../screen/render/svg.ts";
import { UsageError } from "../../support/errors.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Message } from "../protocol/messages.ts";
import type { SupervisedSession } from "./session.ts";

export type Answer = Omit<Message<"done">, "type" | "request">;

/** Each cell becomes an object, and a supervisor that ran out of heap would take its app along. */
export const MAX_PEEKED_CELLS = 5_000_000;

export function answerPeek(
  terminal: Terminal,
  { format, history }: Message<"peek">,
): Promise<Answer> {
  return terminal.look(() => {
    const { screen } = terminal.model;
    if (format === "text") return { screen: screen.text({ history }) };
    if (history && screen.historyRows * screen.size.columns > MAX_PEEKED_CELLS) {
      throw new UsageError(
        `The history has over ${MAX_PEEKED_CELLS} cells, which is too many for ${format}\n` +
          "Ask for it as text, or for the screen alone",
      );
    }
    const render = { ansi: renderAnsi, svg: renderSvg, json: JSON.stringify }[format];
    return { screen: render(screen.frame({ history })) };
  });
}

/** Types, then waits. */
export async function answerPerform(
  session: SupervisedSession,
  request: Message<"perform">,
  signal: AbortSignal,
): Promise<Answer> {
  const { terminal } = session;
  const { inputs, until, onlyNew, settleMs, timeoutMs, print } = request;
  const { outcome, screen } = await terminal.perform(
    { inputs, until, onlyNew, settleMs, timeoutMs, signal },
    (outcome) => {
      const isMet = outcome.kind === "met";
      const history = isMet && outcome.index !== undefined && "exit" in until[outcome.index];
      const isWanted = outcome.kind === "timeout" || print;
      return { outcome, screen: isWanted ? terminal.model.text({ history }) : undefined };
    },
  );
  // Whoever hears of the exit has to find it in the list, and be able to collect the session.
  const exitCode = terminal.hasExited ? await session.exited : undefined;
  return { outcome, screen, exitCode };
}
