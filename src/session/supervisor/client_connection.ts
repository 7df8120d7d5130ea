import { LATE, within } from "../../ports/clock.ts";
import { DureError, TimeoutError, UsageError } from "../../support/errors.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { ProtocolError } from "../protocol/frames.ts";
import type { Message, Request, ToSupervisor } from "../protocol/messages.ts";
import type { AttachedTerminal } from "./attached_terminal.ts";
import { answerExec } from "./exec_request.ts";
import { failureText } from "./failure_text.ts";
import { sendLines } from "./line_sender.ts";
import type { Responder } from "./responder.ts";
import {
  type Answer,
  answerPeek,
  answerPerform,
  answerSetSize,
  sendAnswer,
} from "./script_requests.ts";
import type { SupervisedSession } from "./session.ts";
import { answerSwitch } from "./switch_request.ts";
import type { WatchingTerminal } from "./watching_terminal.ts";

/** The most sends and waits that one connection may have open. */
export const MAX_OPEN_REQUESTS = 256;

/** Requests that may stay open, while the connection takes others. */
const LASTING: readonly Request["type"][] = ["perform", "exec", "read", "events", "switch"];

/** One connection to a session. Whatever goes wrong with it ends it, and nothing else. */
export class ClientConnection {
  #session: SupervisedSession;
  #channel: SupervisorChannel;
  #scope = new DisposableStack();
  #requests = new Map<number, AbortController>();
  /** Called when the last open request has been answered. */
  #onIdle: (() => void) | undefined;
  #attached: AttachedTerminal | undefined;
  #watcher: WatchingTerminal | undefined;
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
    for (const request of this.#requests.values()) request.abort();
    this.#scope.dispose();
    // If this was the starter, the app's first output need no longer be held back for it.
    this.#session.begin();
    await this.#channel.close();
  }

  /** Closes the connection once what it was sent has been taken, or has waited long enough. */
  async close(): Promise<void> {
    const { clock, exitCode } = this.#session;
    // An exit decides every wait, and those answers are still to be sent.
    if (exitCode !== undefined && this.#requests.size > 0) {
      await within(clock, PROMPT_MS, new Promise<void>((resolve) => this.#onIdle = resolve));
    }
    await within(clock, PROMPT_MS, this.#channel.flushed());
    await this.#channel.close();
  }

  /** Closes a script's connection now, and a terminal's once it has the status. */
  closeWhenServed(): void {
    if (this.#attached || this.#watcher) this.#collected.promise.then(() => this.close());
    else this.close();
  }

  async #handle(message: ToSupervisor): Promise<void> {
    const session = this.#session;
    const { attachments, terminal: { model, input } } = session;
    switch (message.type) {
      case "bytes": {
        const attached = this.#demandAttached();
        const taken = attachments.type(attached, message.bytes);
        const waits = input.isCongested && attached === attachments.lead;
        return waits ? await attached.whileAttached(taken) : undefined;
      }
      case "reply":
        await model.ready();
        return attachments.reply(this.#demandAttached(), message.text);
      case "describe": {
        const attached = this.#demandAttached();
        // Not awaited, so that the first keys do not wait for the model to load.
        model.ready().then(() => attachments.describe(attached, message.replies));
        return;
      }
      case "resize":
        if (this.#watcher) return this.#watcher.resize(message.size);
        return attachments.resize(this.#demandAttached(), message.size);
      case "progress":
        return this.#attached?.feed.noteProgress();
      case "seen":
        return session.facts.markSeen();
      case "away":
        await model.ready();
        return attachments.pause(this.#demandAttached());
      case "back":
        return attachments.resume(this.#demandAttached(), message);
      case "switched":
        return this.#demandAttached().switches.notify(message);
      case "attach":
      case "watch":
        return await this.#join(message);
      case "collect":
        this.#collected.resolve();
        return session.collect();
      case "cancel":
        return this.#requests.get(message.request)?.abort();
      case "start":
      case "commit":
        throw new ProtocolError("The session has already started");
      case "drive":
        throw new ProtocolError("The client speaks an older protocol");
      default: {
        if (this.#requests.has(message.request)) throw new ProtocolError("That request is open");
        // Answers would pile up for a client that asks and does not read.
        await this.#channel.flushed();
        const answered = this.#answer(message);
        if (!LASTING.includes(message.type)) await answered;
      }
    }
  }

  #demandAttached(): AttachedTerminal {
    if (this.#attached) return this.#attached;
    throw new ProtocolError("Only an attached client may send that");
  }

  async #join(message: Message<"attach" | "watch">): Promise<void> {
    const session = this.#session;
    if (this.#attached || this.#watcher) throw new ProtocolError("The client is attached already");
    if (message.type === "watch" || message.share || !session.terminal.model.isCurrent) {
      await session.terminal.model.ready();
    }
    // Either a client is refused here, or it is there in time to be sent the status.
    if (session.isOver) throw new DureError("The session has ended");
    if (message.type === "watch") {
      this.#watcher = session.watch(this.#channel, message, this.#scope);
    } else {
      this.#attached = this.#scope.adopt(
        session.attach(this.#channel, message),
        (attached) => session.attachments.remove([attached]),
      );
    }
  }

  async #answer(message: Exclude<Request, { type: "drive" }>): Promise<void> {
    const { request } = message;
    const withdrawal = new AbortController();
    this.#requests.set(request, withdrawal);
    try {
      const { clock } = this.#session;
      const responder = { channel: this.#channel, clock, signal: withdrawal.signal };
      await sendAnswer(responder, request, await this.#carryOut(message, responder));
    } catch (error) {
      const screen = error instanceof TimeoutError ? error.screen : undefined;
      const why = error instanceof UsageError
        ? "usage"
        : screen === undefined
        ? "failure"
        : "timeout";
      // Nobody reads the answer to a request that was withdrawn, and it could fill the pipe.
      if (withdrawal.signal.aborted) return;
      this.#channel.send({ type: "refused", request, why, reason: failureText(error), screen });
    } finally {
      this.#requests.delete(request);
      if (this.#requests.size === 0) this.#onIdle?.();
    }
  }

  async #carryOut(
    message: Exclude<Request, { type: "drive" }>,
    responder: Responder,
  ): Promise<Answer> {
    const session = this.#session;
    if (message.type === "status") {
      const terminals = session.attachments.count;
      const facts = message.facts ? { ...session.facts.read(), terminals } : undefined;
      return { shownIn: session.shownIn, facts };
    }
    if (message.type === "detach") return { wasAttached: await session.detach(message) };
    if (LASTING.includes(message.type) && this.#requests.size > MAX_OPEN_REQUESTS) {
      throw new UsageError(`One handle may have ${MAX_OPEN_REQUESTS} sends and waits open at once`);
    }
    await session.terminal.model.ready();
    switch (message.type) {
      case "peek":
        return await answerPeek(session.terminal, message);
      case "perform":
        return await answerPerform(session, message, responder.signal);
      case "exec":
        return await answerExec(responder, session, message);
      case "setSize":
        return answerSetSize(session, message);
      case "rename":
        await session.rename(message.name);
        return {};
      case "read":
        await sendLines(responder, session.terminal, message);
        return {};
      case "switch":
        await answerSwitch(session, message, responder.signal);
        return {};
      case "events":
        await session.events.sendTo(responder, message);
        return {};
    }
  }
}
