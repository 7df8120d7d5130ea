// The process that ssh starts. The first one for a command runs it, and outlives its link: sshd ends
// a login's processes when its shell ends, not when the link does. Each later one only forwards
// between its own link and the first one's pipe.

import { LATE, RestartableTimer, within } from "../../ports/clock.ts";
import type { Host } from "../../ports/host.ts";
import type { Connection, Listener } from "../../ports/transport.ts";
import { messageOf } from "../../support/errors.ts";
import { PROMPT_MS, STARTUP_MS } from "../protocol/deadlines.ts";
import { ProtocolError } from "../protocol/frames.ts";
import { type FarChannel, FarUser } from "./far_user.ts";
import { Link } from "./link.ts";
import { ResumableChannel } from "./resumable_channel.ts";
import {
  GREETING,
  LINK_VERSIONS,
  linkFrame,
  type LinkMessage,
  outOfPlace,
  readToFarEnd,
  type ToFarEnd,
} from "./wire.ts";

/**
 * How long the last words of a command that had the terminal are kept. It ends without a link when
 * the user has taken the session to another terminal, and then the first will rarely be back.
 */
export const LAST_WORDS_MS = 10 * 60_000;

export interface FarEndOptions {
  readonly host: Pick<Host, "clock" | "transport" | "processes">;
  /** Standard input and output. */
  readonly connection: Connection;
  /** dure's version. */
  readonly release: string;
  /** Carries out the command, and gives its status. */
  readonly run: (start: LinkMessage<"start">, user: FarUser) => Promise<number>;
}

/** Resolves when the process should end, which it has to do even if the command has not. */
export async function serveFarEnd(options: FarEndOptions): Promise<void> {
  const { host: { clock, transport, processes }, connection, release } = options;
  await using cleanup = new AsyncDisposableStack();
  const listener = cleanup.adopt(transport.listen("session"), (listener) => listener.close());
  const { address } = listener;
  connection.write(GREETING).catch(() => {});
  const link = cleanup.use(new Link(connection, { clock, end: "far" }));
  link.send(
    linkFrame({ type: "hello", address, pid: processes.ownPid, release, ...LINK_VERSIONS }),
  );

  const join = await readJoin(link);
  if (join && join.address !== address) return await forward(options, link, join);
  // Also if the link is lost already. The local end may have sent the command, and only this process
  // can tell it that the command has yet to run.
  await new RemoteCommand(options).serve(listener, link, join);
}

async function readJoin(link: Link): Promise<LinkMessage<"join"> | undefined> {
  try {
    const frame = await link.receive();
    if (!frame) return undefined;
    const message = readToFarEnd(frame);
    if (message.type !== "join") throw outOfPlace(message);
    if (message.version >= LINK_VERSIONS.oldest && message.version <= LINK_VERSIONS.newest) {
      return message;
    }
    throw new ProtocolError(`There is no version ${message.version} of the protocol here`);
  } catch (error) {
    refuse(link, error);
  }
}

function refuse(link: Link, error: unknown): void {
  link.send(linkFrame({ type: "failed", reason: messageOf(error) }));
}

async function forward(
  { host: { clock, transport } }: FarEndOptions,
  link: Link,
  join: LinkMessage<"join">,
): Promise<void> {
  let connection;
  try {
    connection = await transport.connect(join.address, {
      serverPid: join.pid,
      timeoutMs: PROMPT_MS,
    });
  } catch (error) {
    return refuse(link, error);
  }
  if (!connection) return link.send(linkFrame({ type: "gone" }));
  await using pipe = new Link(connection, { clock, end: "far" });
  pipe.send(linkFrame(join));
  const copy = async (from: Link, to: Link) => {
    for (let frame; (frame = await from.receive());) to.send(frame);
  };
  await Promise.race([copy(link, pipe), copy(pipe, link)]).catch((error) => refuse(link, error));
}

/** One command, and the links that it is reached over, of which the latest counts. */
class RemoteCommand {
  #options: FarEndOptions;
  #channel: FarChannel;
  #user: FarUser | undefined;
  #link: Link | undefined;
  #serving: Promise<void> = Promise.resolve();
  #reconnectMs = STARTUP_MS;
  #expiry: RestartableTimer;
  #over = Promise.withResolvers<void>();

  constructor(options: FarEndOptions) {
    const { clock } = options.host;
    this.#options = options;
    this.#channel = new ResumableChannel(clock, readToFarEnd);
    this.#expiry = new RestartableTimer(clock, this.#over.resolve);
  }

  async serve(listener: Listener, first: Link, join?: LinkMessage<"join">): Promise<void> {
    using _expiry = this.#expiry;
    this.#expiry.restart(this.#reconnectMs);
    if (join) this.#adopt(first, join);
    else first.close();
    await Promise.race([this.#over.promise, this.#acceptLinks(listener)]);
    await this.#link?.close();
    await this.#serving;
  }

  async #acceptLinks(listener: Listener): Promise<void> {
    const { clock } = this.#options.host;
    for (let connection; (connection = await listener.accept());) {
      const link = new Link(connection, { clock, end: "far" });
      const join = await within(clock, PROMPT_MS, readJoin(link));
      if (join && join !== LATE) this.#adopt(link, join);
      else link.close();
    }
  }

  /** The local end may have given up the last link before this end has noticed anything. */
  #adopt(link: Link, { received }: LinkMessage<"join">): void {
    this.#link?.close();
    this.#link = link;
    this.#serving = this.#serving.then(async () => {
      this.#expiry[Symbol.dispose]();
      try {
        await this.#channel.run(link, received, (message) => this.#handle(message));
      } catch (error) {
        refuse(link, error);
        this.#over.resolve();
      }
      link.close();
      this.#expiry.restart(this.#reconnectMs);
    });
  }

  #handle(message: ToFarEnd): void {
    if (message.type === "quit") {
      this.#channel.acknowledge();
      this.#over.resolve();
    } else if (this.#user) this.#user.handle(message);
    else if (message.type === "start") this.#run(message).catch(this.#over.reject);
    else throw outOfPlace(message);
  }

  async #run(start: LinkMessage<"start">): Promise<void> {
    const channel = this.#channel;
    const user = this.#user = new FarUser(channel, start);
    this.#reconnectMs = start.reconnectMs;
    channel.send({ type: "exit", status: await this.#options.run(start, user) });
    if (user.isOnlyOnTerminal && this.#reconnectMs > LAST_WORDS_MS) {
      this.#reconnectMs = LAST_WORDS_MS;
      if (!channel.isLinked) this.#expiry.restart(LAST_WORDS_MS);
    }
    await channel.until(() => channel.keptBytes === 0);
    this.#over.resolve();
  }
}
