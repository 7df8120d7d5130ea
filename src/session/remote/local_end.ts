// Runs one command on another machine, and logs in again whenever the link is lost.

import { pause, sleep, within } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import { DureError, messageOf, TimeoutError } from "../../support/errors.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { ProtocolError } from "../protocol/frames.ts";
import {
  Dialer,
  type DialerOptions,
  type DialOptions,
  farEndFailed,
  FarEndGoneError,
  type Joined,
} from "./dialer.ts";
import { FAREWELL_MS } from "./link.ts";
import { type LocalChannel, LocalUser, type LocalUserOptions } from "./local_user.ts";
import { excerpt, NetworkError } from "./login_failure.ts";
import { ResumableChannel } from "./resumable_channel.ts";
import { linkFrame, type LinkMessage, readToLocalEnd, type ToLocalEnd } from "./wire.ts";

/** The pause before each login after a lost link. It doubles from the first to the longest. */
const RETRY_MS = { first: 250, longest: 10_000 } as const;

export interface LocalEndOptions extends LocalUserOptions, DialerOptions, DialOptions {
  readonly start: LinkMessage<"start">;
  /** The command's own `--timeout`. A lost link is not waited for beyond it. */
  readonly timeoutMs?: number;
  readonly onWarning: (text: string) => void;
}

export class LocalEnd {
  #options: LocalEndOptions;
  #destination: string;
  #channel: LocalChannel;
  #user: LocalUser;
  #dialer: Dialer;
  #deadline: number;
  #status: number | undefined;
  #isQuitting = false;
  /** Whether the far end may be waiting for a link that will not come. */
  #isLeftRunning = false;

  constructor(options: LocalEndOptions) {
    this.#options = options;
    this.#destination = options.target.destination;
    this.#channel = new ResumableChannel(options.clock, readToLocalEnd);
    this.#user = new LocalUser(this.#channel, options);
    this.#dialer = new Dialer(options);
    this.#deadline = options.clock.wallTime() + (options.timeoutMs ?? Infinity);
  }

  /** Whether keys go to the command, Ctrl+C among them. */
  get isTakingKeys(): boolean {
    return this.#user.isTakingKeys;
  }

  /**
   * Gives the command's status. Aborting the signal stops the command, and makes this throw the
   * reason. However it ends, the terminal is left usable.
   */
  async run(): Promise<number> {
    await using cleanup = new AsyncDisposableStack();
    cleanup.defer(() => this.#warnIfLeftRunning());
    cleanup.defer(() => this.#user.close());
    try {
      for (let joined = await this.#begin();; joined = await this.#reconnect()) {
        await this.#serve(joined);
        if (this.#status !== undefined) return this.#status;
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      throw new DureError(
        `What came from ${this.#destination} is not dure's protocol. ${error.message}\n` +
          "See that nothing which the login shell's profile starts goes on printing",
        { cause: error },
      );
    }
  }

  async #begin(): Promise<Joined> {
    const { preamble, ...joined } = await this.#dialer.begin(this.#options);
    if (preamble) {
      this.#options.onWarning(
        `The login shell on ${this.#destination} printed ${excerpt(preamble)}` +
          ", which was left out\nHave its profile print only when it has a terminal",
      );
    }
    this.#channel.send(this.#options.start);
    return joined;
  }

  /** Carries out what comes over a link, until that is lost or the command is over. */
  async #serve({ link, received }: Joined): Promise<void> {
    const { clock, signal } = this.#options;
    await using _link = link;
    await this.#user.hideNotice();
    const ending = Promise.withResolvers<void>();
    using _abort = onAbort(signal, () => ending.resolve());
    using _failure = this.#user.failures.add(ending.reject);
    const served = this.#channel.run(link, received, (message) => this.#handle(message, ending));
    try {
      await Promise.race([served, ending.promise]);
    } catch (error) {
      // Not through the channel, which has stopped if the fault is in what it has read.
      this.#isQuitting = true;
      link.send(linkFrame({ type: "quit" }));
      await sleep(clock, FAREWELL_MS);
      throw error;
    }
    if (signal.aborted) this.#quit();
    // The far end leaves once it has our last word, which ending ssh now could lose.
    await within(clock, FAREWELL_MS, served.catch(() => {}));
  }

  #handle(message: ToLocalEnd, ending: PromiseWithResolvers<void>): Promise<void> | undefined {
    if (message.type === "failed") throw farEndFailed(this.#destination, message);
    if (this.#isQuitting || this.#status !== undefined) return;
    if (message.type !== "exit") {
      return this.#user.handle(message).catch((error) => {
        this.#isQuitting = true;
        ending.reject(error);
      });
    }
    this.#status = message.status;
    this.#channel.acknowledge();
    ending.resolve();
  }

  #quit(): void {
    if (!this.#isQuitting) this.#channel.send({ type: "quit" });
    this.#isQuitting = true;
  }

  async #reconnect(): Promise<Joined> {
    const { clock, signal, start, onSshLine, onWarning } = this.#options;
    // A signal that has ended ssh may reach this process a moment later.
    await pause(clock, RETRY_MS.first, signal);
    if (signal.aborted) await this.#quitByNewLink();
    signal.throwIfAborted();
    this.#isLeftRunning = start.reconnectMs > 0;
    if (start.reconnectMs === 0) throw new DureError(`The link to ${this.#destination} was lost`);

    const notice = `The link to ${this.#destination} is lost. Reconnecting; Ctrl+C gives up`;
    const hasOwnScreen = await this.#user.showNotice(notice);
    if (!hasOwnScreen) onWarning(notice);
    const lastLines: string[] = [];
    try {
      const joined = await this.#keepTrying(lastLines);
      this.#isLeftRunning = false;
      if (!hasOwnScreen) onWarning(`The link to ${this.#destination} is back`);
      return joined;
    } catch (error) {
      await this.#user.close();
      // ssh's reason has gone with the notice's screen.
      if (hasOwnScreen && !signal.aborted) lastLines.forEach(onSshLine);
      if (!(error instanceof FarEndGoneError)) throw error;
      this.#isLeftRunning = false;
      throw new DureError(`${messageOf(error)}\nTo see the sessions: ${start.prefix} list`);
    }
  }

  /** @param lastLines Takes what ssh has said at the last try. */
  async #keepTrying(lastLines: string[]): Promise<Joined> {
    const { clock, signal, start } = this.#options;
    const giveUpAt = clock.wallTime() + start.reconnectMs;
    for (let pauseMs: number = RETRY_MS.first;;) {
      const said = lastLines.splice(0);
      const onSshLine = (line: string) => {
        lastLines.push(line);
        if (!said.includes(line)) this.#options.onSshLine(line);
      };
      try {
        return await this.#dialer.rejoin("again", this.#channel.received, { signal, onSshLine });
      } catch (error) {
        if (!(error instanceof NetworkError)) throw error;
      }
      const now = clock.wallTime();
      if (now >= giveUpAt) throw new DureError(`Gave up reconnecting to ${this.#destination}`);
      if (now >= this.#deadline) {
        throw new TimeoutError(`Timed out with no link to ${this.#destination}`, "");
      }
      pauseMs = Math.min(2 * pauseMs, RETRY_MS.longest);
      await pause(clock, Math.min(pauseMs, giveUpAt - now, this.#deadline - now), signal);
      signal.throwIfAborted();
    }
  }

  /** Ctrl+C and a hang-up reach ssh as well, and may end it before it has passed `quit` on. */
  async #quitByNewLink(): Promise<void> {
    const { clock } = this.#options;
    const channel = this.#channel;
    this.#quit();
    if (channel.keptBytes === 0) return;
    const limit = new AbortController();
    using _timer = clock.after(PROMPT_MS, () => limit.abort());
    try {
      const options = { signal: limit.signal, onSshLine() {} };
      const { link, received } = await this.#dialer.rejoin("farewell", channel.received, options);
      await using _link = link;
      using _abort = onAbort(limit.signal, () => link.close());
      await channel.run(link, received, () => {});
      this.#isLeftRunning = channel.keptBytes > 0;
    } catch (error) {
      this.#isLeftRunning = !(error instanceof FarEndGoneError);
    }
  }

  #warnIfLeftRunning(): void {
    if (!this.#isLeftRunning) return;
    this.#options.onWarning(
      `The command may still be running on ${this.#destination}\n` +
        `To see the sessions: ${this.#options.start.prefix} list`,
    );
  }
}
