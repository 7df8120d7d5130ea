// Carries out what scripts ask of a session: type, wait, look. The model must be ready.

import { DureError } from "../../support/errors.ts";
import { isTyped } from "../../terminal/input.ts";
import type { WaitOutcome } from "../../terminal/request.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Message } from "../protocol/messages.ts";
import { leadUpToLastPointing } from "./pointing.ts";
import { PART_LENGTH, type Responder, Turns } from "./responder.ts";
import type { SupervisedSession } from "./session.ts";

export interface Answer extends Omit<Message<"done">, "type" | "request" | "screen"> {
  /** In pieces, each of which is made when it is asked for. */
  readonly screen?: Iterable<string>;
}

/** Sends an answer no faster than the client takes it, and stops if that has gone. */
export async function sendAnswer(
  { channel, clock }: Responder,
  request: number,
  { screen: pieces, ...answer }: Answer,
): Promise<void> {
  let screen = "";
  const turns = new Turns(clock);
  for (const piece of pieces ?? []) {
    screen += piece;
    if (screen.length >= PART_LENGTH) {
      if (!await channel.send({ type: "part", request, screen })) return;
      screen = "";
    }
    if (turns.isOver) await turns.next();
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

export function answerSetSize(session: SupervisedSession, { size }: Message<"setSize">): Answer {
  if (!session.terminal.isRunning) throw new DureError("The app has ended, so it takes no size");
  if (session.isAttached) {
    throw new DureError(
      `Session ${session.id} has the size of the terminal that is attached to it\n` +
        `Resize that terminal, or free the session with "dure detach ${session.id}"`,
    );
  }
  session.setSize(size);
  return {};
}

/** Types, then waits. */
export async function answerPerform(
  session: SupervisedSession,
  request: Message<"perform">,
  signal: AbortSignal,
): Promise<Answer> {
  const { terminal, clock } = session;
  const { until, onlyNew, settleMs, print } = request;
  const read = (outcome: WaitOutcome): Answer => {
    const held = outcome.kind === "met" && outcome.index !== undefined && until[outcome.index];
    const history = held && "exit" in held;
    const lastStatus = held && "prompt" in held ? terminal.prompts.exitCode : undefined;
    const isWanted = outcome.kind === "timeout" || print;
    if (!isWanted) return { outcome, lastStatus };
    const dropped = history ? terminal.model.use((screen) => screen.droppedLines) : undefined;
    return { outcome, lastStatus, screen: terminal.model.peek({ history }), dropped };
  };
  const deadline = clock.now() + (request.timeoutMs ?? Infinity);
  const timeoutMs = () => deadline === Infinity ? undefined : Math.max(deadline - clock.now(), 0);
  // Without the mouse nothing is awaited, so that requests are typed in the order that they came.
  const inputs = request.inputs.every(isTyped)
    ? request.inputs
    : await leadUpToLastPointing(terminal, request.inputs, { timeoutMs, signal });
  const answer = Array.isArray(inputs)
    ? await terminal.perform(
      { inputs, until, onlyNew, settleMs, timeoutMs: timeoutMs(), signal },
      read,
    )
    : { ...read(inputs.outcome), awaited: inputs.awaited };
  // Whoever hears of the exit has to find it in the list, and be able to collect the session.
  const exitCode = terminal.hasExited ? await session.exited : undefined;
  return { ...answer, exitCode };
}
