import { type Clock, LATE, RestartableTimer, within } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import { DureError, messageOf, TimeoutError, UsageError } from "../../support/errors.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import type { Message, Request } from "../protocol/messages.ts";
import { lostSupervisor } from "./connect.ts";

type Unnumbered<R> = R extends Request ? Omit<R, "request"> : never;

export interface AskOptions {
  readonly signal?: AbortSignal;
  /** Takes the screen as it comes, in place of the answer. Nothing is read while it is awaited. */
  readonly onPart?: (screen: string) => unknown;
}

interface OpenRequest extends PromiseWithResolvers<Message<"done">> {
  readonly onPart?: (screen: string) => Promise<void>;
}

/** Requests to one session over one channel, any number at once. */
export class Requests {
  #id: number;
  #channel: ClientChannel;
  #clock: Clock;
  #open = new Map<number, OpenRequest>();
  #count = 0;
  #isReading = false;
  #isClosed = false;

  constructor(id: number, channel: ClientChannel, clock: Clock) {
    this.#id = id;
    this.#channel = channel;
    this.#clock = clock;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  async ask(message: Unnumbered<Request>, options: AskOptions = {}): Promise<Message<"done">> {
    const parts: string[] = [];
    const { signal, onPart = (part: string) => parts.push(part) } = options;
    // The supervisor would drop a connection that stayed silent, under a later request's feet.
    if (signal?.aborted) this.#channel.send({ type: "cancel", request: this.#count++ });
    signal?.throwIfAborted();
    const request = this.#count++;
    const answer = Promise.withResolvers<Message<"done">>();
    // The supervisor keeps the time. This is for one that has stopped altogether.
    using backstop = new RestartableTimer(
      this.#clock,
      () => this.#withdraw(request, notResponding(this.#id)),
    );
    const allowed =
      message.type === "perform" || message.type === "drive" || message.type === "exec"
        ? message.timeoutMs
        : 0;
    if (allowed !== undefined) backstop.restart(allowed + STARTUP_MS);
    this.#channel.send({ ...message, request });
    this.#open.set(request, {
      ...answer,
      onPart: async (part) => {
        try {
          backstop[Symbol.dispose]();
          await onPart(part);
          // A command may be silent for as long as it is allowed to run.
          const silence = message.type === "exec" ? allowed : 0;
          if (silence !== undefined && this.#open.has(request)) {
            backstop.restart(silence + STARTUP_MS);
          }
        } catch (error) {
          this.#withdraw(request, error);
        }
      },
    });
    if (!this.#isReading) this.#read();

    using _abort = onAbort(signal, () => this.#withdraw(request, signal?.reason));
    const done = await answer.promise;
    if (done.screen) onPart(done.screen);
    return { ...done, screen: parts.join("") };
  }

  /** Tells the supervisor that the status has arrived, and waits until the id and name are free. */
  async collect(): Promise<void> {
    this.#channel.send({ type: "collect" });
    // A request that was never sent is answered only by the end of the connection.
    const closed = Promise.withResolvers<Message<"done">>();
    this.#open.set(this.#count++, closed);
    if (!this.#isReading) this.#read();
    if (await within(this.#clock, STARTUP_MS, closed.promise.catch(() => {})) === LATE) {
      await this.close();
    }
  }

  close(reason: unknown = new DureError(`The handle of session ${this.#id} was closed`)) {
    this.#isClosed = true;
    for (const answer of this.#open.values()) answer.reject(reason);
    this.#open.clear();
    return this.#channel.close();
  }

  #withdraw(request: number, reason: unknown): void {
    this.#open.get(request)?.reject(reason);
    this.#open.delete(request);
    // Closing withdraws it too, and ends the read that would keep this program from exiting.
    if (this.#open.size === 0) this.close();
    else this.#channel.send({ type: "cancel", request });
  }

  /** Reads only while an answer is due, so that an idle handle keeps no program running. */
  async #read(): Promise<void> {
    this.#isReading = true;
    try {
      while (this.#open.size > 0) {
        const message = await this.#channel.receive();
        if (message?.type === "part") {
          await this.#open.get(message.request)?.onPart?.(message.screen);
          continue;
        }
        if (message?.type !== "done" && message?.type !== "refused") {
          const reason = message?.type === "failed" ? message.reason : undefined;
          return void this.close(lostSupervisor(this.#id, reason));
        }
        const answer = this.#open.get(message.request);
        this.#open.delete(message.request);
        if (message.type === "done") answer?.resolve(message);
        else answer?.reject(errorOfRefusal(message));
      }
    } catch (error) {
      this.close(lostSupervisor(this.#id, messageOf(error)));
    } finally {
      this.#isReading = false;
    }
  }
}

export function notResponding(id: number): DureError {
  return new DureError(
    `Session ${id} does not respond\nTry again, or end it with "dure kill ${id}"`,
  );
}

export function errorOfRefusal({ why, reason, screen = "" }: Message<"refused">): DureError {
  if (why === "timeout") return new TimeoutError(reason, screen);
  return why === "usage" ? new UsageError(reason) : new DureError(reason);
}
