import { parseKey } from "../../keys/chord.ts";
import type { Frame } from "../../screen/frame.ts";
import { NoSuchSessionError, UsageError } from "../../support/errors.ts";
import { checkUntil, type Until } from "../../terminal/wait/until.ts";
import { type Message, PEEK_FORMATS, type PeekFormat } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import { connect } from "./connect.ts";
import type { Context } from "./context.ts";
import { killSession } from "./kill.ts";
import { Requests } from "./requests.ts";

export interface WaitOptions {
  /** The default is 30 s, and no limit when waiting for the exit. `Infinity` lifts the limit. */
  readonly timeoutMs?: number;
  /** Whether the result holds the screen. The default is yes. */
  readonly screen?: boolean;
  /** Withdraws the request. The session is unharmed, and input not yet typed is not typed. */
  readonly signal?: AbortSignal;
}

export interface SendOptions extends WaitOptions {
  /** Pressed in order after the text, such as `Enter`, `Control+c` or `up`. */
  readonly keys?: readonly string[];
  /** Sends the text as a paste, between markers if the app has asked for them. */
  readonly paste?: boolean;
  /** What to wait for afterwards. Neither the earlier screen nor the echo of the text counts. */
  readonly until?: Until;
}

export interface WaitResult {
  /** The screen when the condition held, and after an exit the history too. Empty if not asked for. */
  readonly screen: string;
  /** The app's status, when it was the exit that was waited for. */
  readonly exitCode?: number;
}

export interface PeekOptions {
  /** The default is plain text. */
  readonly format?: PeekFormat;
  /** Whether to put the history above the screen. */
  readonly scrollback?: boolean;
  readonly signal?: AbortSignal;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
/** In UTF-16 code units. */
export const MAX_INPUT_LENGTH = 16 * 1024 * 1024;

/**
 * A handle on a session, for driving it without taking it over. Disposing of the handle leaves the
 * session running, unless it was started with `killOnDispose`.
 */
export class Session implements AsyncDisposable {
  readonly id: number;
  readonly name: string | null;
  /** What had gone wrong with the session, or might, when it was opened. */
  readonly warnings: readonly string[];
  #context: Context;
  #record: SessionRecord;
  #killOnDispose: boolean;
  #requests: Requests | undefined;
  #connecting: Promise<Requests> | undefined;

  constructor(context: Context, record: SessionRecord, { killOnDispose = false } = {}) {
    this.#context = context;
    this.#record = record;
    this.#killOnDispose = killOnDispose;
    this.id = record.id;
    this.name = record.name ?? null;
    this.warnings = record.warnings;
  }

  /**
   * Types `text`, presses each key, and then waits if asked to.
   *
   * @throws {UsageError} For an unknown key or an unusable condition, with nothing typed.
   * @throws {TimeoutError} With the last screen.
   */
  async send(text: string, options: SendOptions = {}): Promise<WaitResult> {
    const { until, paste = false, signal, screen: print = true } = options;
    const keys = (options.keys ?? []).map((key) => [...parseKey(key)]);
    if (until) checkUntil(until);
    if (text.length > MAX_INPUT_LENGTH) throw textTooLong();
    const isExit = until !== undefined && "exit" in until;
    const limit = options.timeoutMs ?? (isExit ? Infinity : DEFAULT_TIMEOUT_MS);
    if (!(limit >= 0)) throw new UsageError(`${limit} is not a time to wait`);
    const timeoutMs = limit === Infinity ? undefined : limit;

    const requests = await this.#connect(signal);
    const request = { type: "drive", text, paste, keys, until, timeoutMs, print } as const;
    const { screen = "", exitCode } = await requests.ask(request, signal);
    if (!isExit) return { screen };
    await requests.collect();
    return { screen, exitCode };
  }

  /**
   * Waits until a condition holds, which it may already. Waiting for the exit collects the session.
   *
   * @throws {TimeoutError} With the last screen.
   */
  async wait(until: Until, options: WaitOptions = {}): Promise<WaitResult> {
    // To `send`, a missing condition would mean not to wait at all.
    checkUntil(until);
    return await this.send("", { ...options, until });
  }

  /** The screen as it is now. */
  async peek({ format = "text", scrollback = false, signal }: PeekOptions = {}): Promise<string> {
    if (!PEEK_FORMATS.includes(format)) {
      throw new UsageError(`"${format}" is not a format\nUse ${PEEK_FORMATS.join(", ")}`);
    }
    return (await this.#ask({ type: "peek", format, history: scrollback }, signal)).screen ?? "";
  }

  /** The screen as data: cells, cursor, modes and title. */
  async frame(options: Omit<PeekOptions, "format"> = {}): Promise<Frame> {
    return JSON.parse(await this.peek({ ...options, format: "json" }));
  }

  /** Gives the attached terminal back to its shell. False if none was attached. */
  async detach(): Promise<boolean> {
    return (await this.#ask({ type: "detach" })).wasAttached ?? false;
  }

  /**
   * Ends the app and everything that it started.
   *
   * @throws {NoSuchSessionError} If the session has already gone.
   */
  async kill(): Promise<void> {
    await this.close();
    await killSession(this.#context, this.#record);
  }

  /** Withdraws open requests and closes the connection. A later call opens another. */
  async close(): Promise<void> {
    await this.#connecting?.catch(() => {});
    await this.#requests?.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#killOnDispose) return await this.close();
    await this.kill().catch((error) => {
      if (!(error instanceof NoSuchSessionError)) throw error;
    });
  }

  async #ask(...[message, signal]: Parameters<Requests["ask"]>): Promise<Message<"done">> {
    return await (await this.#connect(signal)).ask(message, signal);
  }

  /** On first use, since a supervisor drops a connection that opens in silence. */
  #connect(signal?: AbortSignal): Requests | Promise<Requests> {
    signal?.throwIfAborted();
    if (this.#requests?.isClosed === false) return this.#requests;
    return this.#connecting ??= connect(this.#context, this.#record)
      .then((channel) => this.#requests = new Requests(this.id, channel, this.#context.host.clock))
      .finally(() => this.#connecting = undefined);
  }
}

export function textTooLong(): UsageError {
  return new UsageError(
    `The text is longer than the limit of ${MAX_INPUT_LENGTH} characters\n` +
      "Send it in parts, or have the app read it from a file",
  );
}
