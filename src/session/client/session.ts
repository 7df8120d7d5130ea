import * as z from "zod/mini";
import type { Frame } from "../../screen/frame.ts";
import { NoSuchSessionError, UsageError } from "../../support/errors.ts";
import { callbackSchema, lazily, parseArgument, signalSchema } from "../../support/schema.ts";
import { type Size, sizeSchema } from "../../support/size.ts";
import type { Until } from "../../terminal/condition.ts";
import type { SessionInput } from "../../terminal/input.ts";
import { PEEK_FORMATS, type PeekFormat } from "../protocol/messages.ts";
import { startShape } from "../protocol/start_options.ts";
import { FACTS_VERSION } from "../protocol/version.ts";
import type { SessionRecord } from "../store/record.ts";
import { requireProtocol } from "./connect.ts";
import { firstToMeet, SessionConnection } from "./connection.ts";
import type { Context } from "./context.ts";
import { type SessionEvent, streamEvents } from "./events.ts";
import {
  type ExecOptions,
  type ExecResult,
  type ExecStream,
  resultOfExec,
  streamOfExec,
} from "./exec.ts";
import { killSession } from "./kill.ts";
import { errorOfReport, type ScriptRequest, type WaitReport } from "./perform.ts";
import { gatherLines, type Lines, type ReadOptions, streamLines } from "./streams.ts";
import {
  type Conditions,
  type SendOptions,
  sendRequest,
  type WaitOptions,
  waitRequest,
} from "./wait_options.ts";

export interface WaitResult {
  /** The screen when the condition held, and after an exit the history too. Empty if not asked for. */
  readonly screen: string;
  /** The app's status after an exit. After a prompt, the last command's, if the shell has told it. */
  readonly exitCode?: number;
  /** The one that held, when a list of conditions was given. */
  readonly condition?: Until;
  /** How many older lines are missing from the history in `screen`, if any are. */
  readonly droppedLines?: number;
}

export interface PeekOptions {
  /** The default is plain text. */
  readonly format?: PeekFormat;
  /** Whether to put the history above the screen. */
  readonly scrollback?: boolean;
  /** Whether to give whole lines, as the app printed them, in place of rows. */
  readonly join?: boolean;
  /** Called if the history's limits have dropped older lines, with how many. */
  readonly onDropped?: (lines: number) => void;
  readonly signal?: AbortSignal;
}

const peekSchema = lazily(() =>
  z.partial(z.strictObject({
    format: z.enum(PEEK_FORMATS),
    scrollback: z.boolean(),
    join: z.boolean(),
    onDropped: callbackSchema<[lines: number]>(),
    signal: signalSchema(),
  }))
);

const eventsSchema = lazily(() => z.strictObject({ signal: z.optional(signalSchema()) }));

/** Each handle's connection, which is no part of the public API. */
const connections = new WeakMap<Session, SessionConnection>();

/**
 * A handle on a session, for driving it without taking it over. Disposing of the handle leaves the
 * session running, unless it was started with `killOnDispose`.
 */
export class Session implements AsyncDisposable {
  readonly id: number;
  /** What had gone wrong with the session, or might, when it was opened. */
  readonly warnings: readonly string[];
  #connection: SessionConnection;
  #name: string | null;
  #killOnDispose: boolean;

  constructor(context: Context, record: SessionRecord, { killOnDispose = false } = {}) {
    connections.set(this, this.#connection = new SessionConnection(context, record));
    this.#killOnDispose = killOnDispose;
    this.id = record.id;
    this.#name = record.name ?? null;
    this.warnings = record.warnings;
  }

  /** Its name when it was opened, or as this handle has renamed it. */
  get name(): string | null {
    return this.#name;
  }

  /**
   * Gives the session another name. An interrupted session of that name is replaced.
   *
   * @throws {UsageError} For a name that could be taken for an id or an option.
   * @throws {DureError} If a live session has it.
   */
  async rename(name: string): Promise<void> {
    parseArgument(startShape().name, name, "The name");
    requireProtocol(this.#connection.record, FACTS_VERSION, "rename it");
    await this.#connection.ask({ type: "rename", name });
    this.#name = name;
  }

  /**
   * Types the text, or gives a list of inputs in their order. Then presses each of `keys`, and waits
   * if asked to.
   *
   * @throws {UsageError} For an unknown key or option or an unusable condition, with nothing typed.
   * @throws {TimeoutError} With the last screen.
   */
  async send(
    input: string | readonly SessionInput[],
    options: SendOptions = {},
  ): Promise<WaitResult> {
    const request = sendRequest(input, options);
    const report = await this.#connection.perform(request, options.signal);
    return await resultOf(this.#connection, request, report, options.until);
  }

  /**
   * Waits until a condition holds, which it may already. Waiting for the exit collects the session.
   *
   * @throws {TimeoutError} With the last screen.
   */
  async wait(until: Conditions, options: WaitOptions = {}): Promise<WaitResult> {
    const request = waitRequest(until, options);
    const report = await this.#connection.perform(request, options.signal);
    return await resultOf(this.#connection, request, report, until);
  }

  /**
   * Runs a command in a session that `shell()` or `dure shell` has started. A command that fails is
   * a result, and no error.
   *
   * @throws {UsageError} For a command that is incomplete.
   * @throws {DureError} If a program is running in the shell, or its line is not empty.
   * @throws {ExecTimeoutError} If the command is still running after `timeoutMs`.
   */
  async exec(command: string, options: ExecOptions = {}): Promise<ExecResult> {
    return resultOfExec(await this.#connection.exec(command, options), options);
  }

  /** The same, with the output as it comes. The command is held while too much of it is unread. */
  execStream(command: string, options: Omit<ExecOptions, "onOutput"> = {}): ExecStream {
    return streamOfExec((options) => this.exec(command, options), options);
  }

  /** The screen as it is now. */
  async peek(options: PeekOptions = {}): Promise<string> {
    const { format = "text", scrollback: history = false, join, onDropped, signal } = parseArgument(
      peekSchema(),
      options,
      "The options",
    );
    const { screen, dropped } = await this.#connection.peek({ format, history, join }, { signal });
    if (dropped) onDropped?.(dropped);
    return screen ?? "";
  }

  /** The screen as data: cells, cursor, modes and title. */
  async frame(options: Omit<PeekOptions, "format"> = {}): Promise<Frame> {
    return JSON.parse(await this.peek({ ...options, format: "json" }));
  }

  /**
   * The finished lines of the history and the screen, and a cursor to go on from.
   *
   * @throws {UsageError} For a cursor that the session has not reached.
   */
  read(options: ReadOptions = {}): Promise<Lines> {
    return gatherLines(streamLines(this.#connection.context, this.#connection.record, options));
  }

  /**
   * The same in batches, and then new lines as they are finished, until the app has ended. A slow
   * reader does not slow the app: it is told how many lines it has missed.
   */
  follow(options: ReadOptions = {}): AsyncGenerator<Lines> {
    return streamLines(this.#connection.context, this.#connection.record, options, true);
  }

  /** What happens in the session from the first event, `found`, until it has ended. */
  events(options: { readonly signal?: AbortSignal } = {}): AsyncGenerator<SessionEvent> {
    const { signal } = parseArgument(eventsSchema(), options, "The options");
    return streamEvents(this.#connection.context, [this.#connection.record], signal);
  }

  /** @throws {DureError} If a terminal is attached, since the session has that one's size. */
  async resize(size: Size): Promise<void> {
    await this.#connection.resize(parseArgument(sizeSchema(), size, "The size"));
  }

  /**
   * Moves the terminal that typed last in this session to another, and resolves once it is there.
   *
   * @throws {DureError} If there is no such terminal, or it cannot enter the other session.
   */
  async switchTo(other: Session): Promise<void> {
    const to = connections.get(other)?.record;
    if (!to) throw new UsageError("That is not a session\nGive a handle from start() or open()");
    await this.#connection.switchTo(to);
  }

  /** Gives each attached terminal back to its shell. False if none was attached. */
  async detach(): Promise<boolean> {
    return (await this.#connection.ask({ type: "detach" })).wasAttached ?? false;
  }

  /**
   * Ends the app and everything that it started.
   *
   * @throws {NoSuchSessionError} If the session has already gone.
   */
  async kill(): Promise<void> {
    await this.close();
    await killSession(this.#connection.context, this.#connection.record);
  }

  /** Withdraws open requests and closes the connection. A later call opens another. */
  close(): Promise<void> {
    return this.#connection[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#killOnDispose) return await this.close();
    await this.kill().catch((error) => {
      if (!(error instanceof NoSuchSessionError)) throw error;
    });
  }
}

/**
 * Waits until a condition holds in any of several sessions, and says in which. One that ends or is
 * killed meanwhile leaves the others waiting.
 *
 * @example
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { start, waitAny } from "@dure/dure";
 *
 * await using slow = await start(["cmd"], { killOnDispose: true });
 * await using quick = await start(["cmd", "/c", "exit 3"]);
 * const { session, exitCode } = await waitAny([slow, quick], { exit: true });
 * assertEquals([session.id, exitCode], [quick.id, 3]);
 * ```
 *
 * @throws {TimeoutError} With the last screen of the first that is still running.
 */
export async function waitAny(
  sessions: readonly Session[],
  until: Conditions,
  options: WaitOptions = {},
): Promise<WaitResult & { readonly session: Session }> {
  const all = Array.isArray(sessions) ? sessions.map((each) => connections.get(each)) : [];
  if (all.length === 0 || !all.every((each) => each !== undefined)) {
    throw new UsageError("That is not a list of sessions\nGive handles from start() or open()");
  }
  const request = waitRequest(until, options);
  const { connection, report } = await firstToMeet(all, request, options.signal);
  const session = sessions[all.indexOf(connection)];
  return { ...await resultOf(connection, request, report, until), session };
}

async function resultOf(
  connection: SessionConnection,
  request: ScriptRequest,
  report: WaitReport,
  until: Conditions | undefined,
): Promise<WaitResult> {
  const error = errorOfReport(connection.record.id, request, report);
  if (error) throw error;
  await connection.collect(report);
  const { screen, exitCode, condition, dropped } = report;
  return {
    screen: condition ? screen : "",
    ...condition && ("exit" in condition || "prompt" in condition) && { exitCode },
    ...Array.isArray(until) && { condition },
    ...dropped ? { droppedLines: dropped } : {},
  };
}
