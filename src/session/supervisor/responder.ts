// What the answers that come in several messages share.

import { type Clock, sleep } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";

/** A long answer is sent on once this much of it has been made. */
export const PART_LENGTH = 64 * 1024;
/** How long making an answer may keep keys, output and other clients waiting. */
const TURN_MS = 4;

/** The way back to the client that made a request. */
export interface Responder {
  readonly channel: SupervisorChannel;
  readonly clock: Clock;
  /** Aborted when the request is withdrawn, or the client has gone. */
  readonly signal: AbortSignal;
}

/** Lets other work run between the steps of a long job. */
export class Turns {
  #clock: Clock;
  #endsAt: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#endsAt = clock.now() + TURN_MS;
  }

  get isOver(): boolean {
    return this.#clock.now() >= this.#endsAt;
  }

  async next(): Promise<void> {
    await sleep(this.#clock, 0);
    this.#endsAt = this.#clock.now() + TURN_MS;
  }
}

/** Resolves when any of `sources` calls its listeners. Rejects with the signal's reason. */
export async function nextCall(
  sources: readonly { add(listener: () => void): Disposable }[],
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  using listening = new DisposableStack();
  await new Promise<void>((resolve) => {
    for (const source of sources) listening.use(source.add(() => resolve()));
    listening.use(onAbort(signal, () => resolve()));
  });
  signal.throwIfAborted();
}
