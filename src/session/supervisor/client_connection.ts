import { LATE, within } from "../../ports/clock.ts";
import { DureError, TimeoutError, UsageError } from "../../support/errors.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { ProtocolError } from "../protocol/frames.ts";
import type { Message, Request, ToSupervisor } from "../protocol/messages.ts";
import type { AttachedTerminal } from "./attached_terminal.ts";
import { type Answer, withdrawn } from "./driver.ts";
import { failureText } from "./failure_text.ts";
import type { SupervisedSession } from "./session.ts";
import type { WatchingTerminal } from "./watching_terminal.ts";

/** The most sends and waits that one connection may have open. */
export const MAX_OPEN_REQUESTS = 256;

/** One connection to a session. Whatever goes wrong with it ends it, and nothing else. */
export class ClientConnection {
  #session: SupervisedSession;
  #channel: SupervisorChannel;
  #scope = new DisposableStack();
  #requests = new Map<number, DisposableStack>();
  /** Called when the last open request has been answered. */
  #onIdle: (() => void) | undefined;
  #viewer: AttachedTerminal | undefined;
  #spectator: WatchingTerminal | undefined;
  #collected = Promise.withResolvers<void>();

  constructor(session: SupervisedSession, channel: SupervisorChannel) {
    this.#session = session;
    this.#channel = channel;
  }

  /** Resolves when the connection is over. Never rejects. */
  async serve(): Promise<void> {
    try {
      let message = await within(this.#session.clock, PROMPT_MS, this.#channel.receive());
      if (message === LATE) throw new ProtocolError(`Nothing came within ${PROMPT_MS / 1000} s`);
      for (; message; message = await this.#channel.receive()) await this.#handle(message);
    } catch (error) {
      this.#channel.send({ type: "failed", reason: failureText(error) });
    }
    for (const request of this.#requests.values()) request.dispose();
    this.#scope.dispose();
    // Once the client that started the session has gone, nobody is owed its first bytes.
    this.#session.begin();
    await this.#channel.close();
  }

  /** Closes the connection once what it was sent has been taken, or has waited long enough. */
  async close(): Promise<void> {
    const { clock, exitCode } = this.#session;
    // An exit decides every wait, though some only after a moment.
    if (exitCode !== undefined && this.#requests.size > 0) {
      await within(clock, PROMPT_MS, new Promise<void>((resolve) => this.#onIdle = resolve));
    }
    await within(clock, PROMPT_MS, this.#channel.flushed());
    await this.#channel.close();
  }

  /** Spares a client that has the status from waiting for slower ones. */
  closeOnceCollected(): void {
    this.#collected.promise.then(() => this.close());
  }

  async #handle(message: ToSupervisor): Promise<void> {
    const session = this.#session;
    switch (message.type) {
      case "bytes": {
        const viewer = this.#attached();
        const taken = session.type(viewer, message.bytes);
        return session.input.isCongested ? await viewer.whileOwner(taken) : undefined;
      }
      case "reply":
        await session.mirror.ready();
        return session.reply(this.#attached(), message.text);
      case "resize":
        if (this.#spectator) return this.#spectator.resize(message.size);
        return session.resize(this.#attached(), message.size);
      case "progress":
        return this.#viewer?.noteProgress();
      case "attach":
      case "watch":
        return await this.#join(message);
      case "collect":
        this.#collected.resolve();
        return session.collect();
      case "cancel":
        return this.#requests.get(message.request)?.dispose();
      case "start":
      case "commit":
        throw new ProtocolError("The session has already started");
      default: {
        if (this.#requests.has(message.request)) throw new ProtocolError("That request is open");
        // Answers would pile up for a client that asks and does not read.
        await this.#channel.flushed();
        const answered = this.#answer(message);
        if (message.type !== "drive") await answered;
      }
    }
  }

  #attached(): AttachedTerminal {
    if (this.#viewer) return this.#viewer;
    throw new ProtocolError("Only an attached client may send that");
  }

  async #join(message: Message<"attach" | "watch">): Promise<void> {
    const session = this.#session;
    if (this.#viewer || this.#spectator) throw new ProtocolError("The client is attached already");
    if (message.type === "watch" || !session.mirror.isCurrent) await session.mirror.ready();
    // Either a client is refused here, or it is there in time to be sent the status.
    if (session.isOver) throw new DureError("The session has ended");
    if (message.type === "watch") {
      this.#spectator = session.watch(this.#channel, message, this.#scope);
    } else {
      this.#viewer = this.#scope.adopt(
        session.attach(this.#channel, message),
        (viewer) => session.release(viewer),
      );
    }
  }

  async #answer(message: Request): Promise<void> {
    const { request } = message;
    using scope = new DisposableStack();
    this.#requests.set(request, scope);
    scope.defer(() => {
      this.#requests.delete(request);
      if (this.#requests.size === 0) this.#onIdle?.();
    });
    try {
      this.#channel.send({ type: "done", request, ...await this.#carryOut(message, scope) });
    } catch (error) {
      const isTimeout = error instanceof TimeoutError;
      this.#channel.send({
        type: "refused",
        request,
        why: isTimeout ? "timeout" : error instanceof UsageError ? "usage" : "failure",
        reason: failureText(error),
        screen: isTimeout ? error.screen : undefined,
      });
    }
  }

  async #carryOut(message: Request, scope: DisposableStack): Promise<Answer> {
    const session = this.#session;
    if (message.type === "status") return { shownIn: session.shownIn };
    if (message.type === "detach") return { wasAttached: await session.detach() };
    if (message.type === "drive" && this.#requests.size > MAX_OPEN_REQUESTS) {
      throw new UsageError(`One handle may have ${MAX_OPEN_REQUESTS} sends and waits open at once`);
    }
    await session.mirror.ready();
    if (scope.disposed) throw withdrawn();
    if (message.type === "drive") return await session.driver.drive(message, scope);
    return { screen: session.driver.peek(message.format, message.history) };
  }
}
