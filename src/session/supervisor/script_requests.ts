// Carries out what scripts ask of a session: type, wait, look. The model must be ready.

import { type Clock, sleep } from "../../ports/clock.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import type { Message } from "../protocol/messages.ts";
import type { SupervisedSession } from "./session.ts";

export interface Answer extends Omit<Message<"done">, "type" | "request" | "screen"> {
  /** In pieces, each of which is made when it is asked for. */
  readonly screen?: Iterable<string>;
}

/** A screen is sent on once this much of it has been made. */
const PART_LENGTH = 64 * 1024;
/** How long making a screen may keep keys, output and other clients waiting. */
const TURN_MS = 4;

/** Sends an answer no faster than the client takes it, and stops if that has gone. */
export async function sendAnswer(
  { channel, clock }: { channel: SupervisorChannel; clock: Clock },
  request: number,
  { screen: pieces, ...answer }: Answer,
): Promise<void> {
  let screen = "";
  let turnEnds = clock.now() + TURN_MS;
  for (const piece of pieces ?? []) {
    screen += piece;
    if (screen.length >= PART_LENGTH) {
      if (!await channel.send({ type: "part", request, screen })) return;
      screen = "";
    }
    if (clock.now() < turnEnds) continue;
    await sleep(clock, 0);
    turnEnds = clock.now() + TURN_MS;
  }
  channel.send({ type: "done", request, ...answer, screen: pieces && screen });
}

export function answerPeek(
  terminal: Terminal,
  { format, history, join }: Message<"peek">,
): Promise<Answer> {
  return terminal.look(() => {
    const { screen } = terminal.model;
    const dropped = history ? screen.droppedLines : undefined;
    return { screen: screen.peek({ format, history, join }), dropped };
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
  const answer = await terminal.perform(
    { inputs, until, onlyNew, settleMs, timeoutMs, signal },
    (outcome) => {
      const isMet = outcome.kind === "met";
      const history = isMet && outcome.index !== undefined && "exit" in until[outcome.index];
      const isWanted = outcome.kind === "timeout" || print;
      if (!isWanted) return { outcome };
      const dropped = history ? terminal.model.use((screen) => screen.droppedLines) : undefined;
      return { outcome, screen: terminal.model.peek({ history }), dropped };
    },
  );
  // Whoever hears of the exit has to find it in the list, and be able to collect the session.
  const exitCode = terminal.hasExited ? await session.exited : undefined;
  return { ...answer, exitCode };
}
