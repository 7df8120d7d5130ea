/** Sessions, wired to Windows. */
import * as z from "zod/mini";
import { windowsHost } from "../../ffi/win32/host.ts";
import { type Context, createContext } from "../../src/session/client/context.ts";
import { type SessionEvent, streamEvents } from "../../src/session/client/events.ts";
import { findSession } from "../../src/session/client/find.ts";
import { Session } from "../../src/session/client/session.ts";
import { infoOf, type SessionInfo } from "../../src/session/client/session_info.ts";
import { startSession } from "../../src/session/client/start.ts";
import {
  type SessionOptions,
  sessionOptionsSchema,
} from "../../src/session/protocol/start_options.ts";
import { firstUnreadable, type Trace } from "../../src/session/store/store.ts";
import { lazily, parseArgument } from "../../src/support/schema.ts";
import { type Origin, roleCommand } from "../roles/own_command.ts";

/** Which sessions are meant. */
export interface StoreOptions {
  /** The store's folder. The default is `DURE_HOME`, or else `dure` in the local application data. */
  readonly home?: string;
}

/** How the library starts a session. */
export interface StartOptions extends SessionOptions, StoreOptions, Pick<Origin, "executable"> {
  /** Makes `await using` end the session. By default it runs on, as sessions are meant to. */
  readonly killOnDispose?: boolean;
}

const storeSchema = lazily(() => z.strictObject({ home: z.optional(z.string()) }));

const startSchema = lazily(() =>
  z.extend(sessionOptionsSchema(), {
    ...storeSchema().shape,
    executable: z.optional(z.string()),
    killOnDispose: z.optional(z.boolean()),
  })
);

const eventsSchema = lazily(() =>
  z.extend(storeSchema(), { signal: z.optional(z.instanceof(AbortSignal)) })
);

function contextFor(options: StoreOptions): Context {
  return windowsContext(parseArgument(storeSchema(), options, "The options"));
}

/** Throws anywhere but on Windows. */
export function windowsContext(options: Origin & StoreOptions & { trace?: Trace }): Context {
  return createContext(windowsHost(), {
    home: options.home,
    trace: options.trace,
    supervisorCommand: () => roleCommand("__supervisor", options),
  });
}

/**
 * Starts an app in a new session, with no terminal attached. No shell is involved.
 *
 * @example
 * ```ts
 * import { assertEquals, assertStringIncludes } from "@std/assert";
 * import { start } from "@dure/dure";
 *
 * await using shell = await start(["cmd"], { killOnDispose: true });
 * const { screen } = await shell.send("set /a 6*7", { keys: ["Enter"], until: { text: "42" } });
 * assertStringIncludes(screen, "42");
 *
 * const { exitCode } = await shell.send("exit 3", { keys: ["Enter"], until: { exit: true } });
 * assertEquals(exitCode, 3);
 * ```
 *
 * @throws {UsageError} For an option or a config file that is wrong.
 * @throws {DureError} If the app cannot be started or the name is taken. Nothing is left running.
 */
export function start(command: readonly string[], options: StartOptions = {}): Promise<Session> {
  return startHandle(command, options, { shell: false });
}

/**
 * Starts a shell that reports its prompts, so that {@link Session.exec} can run commands in it.
 *
 * @param command `pwsh`, `powershell`, `cmd` or `bash`, with its arguments. The default is the
 * newest PowerShell.
 *
 * @example
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { shell } from "@dure/dure";
 *
 * await using session = await shell(["cmd"], { consoleHost: "bundled", killOnDispose: true });
 * const { output, exitCode } = await session.exec("echo hello& cmd /c exit 3");
 * assertEquals([output, exitCode], ["hello\n", 3]);
 * ```
 *
 * @throws {UsageError} For another program, or for arguments with which it would show no prompt.
 * @throws {DureError} As {@link start} does.
 */
export function shell(
  command: readonly string[] = [],
  options: StartOptions = {},
): Promise<Session> {
  return startHandle(command, options, { shell: true });
}

async function startHandle(
  command: readonly string[],
  options: StartOptions,
  { shell }: { shell: boolean },
): Promise<Session> {
  const { home, executable, killOnDispose, ...given } = parseArgument(
    startSchema(),
    options,
    "The options",
  );
  const context = windowsContext({ home, executable });
  const { record, channel } = await startSession(context, command, {
    ...given,
    shell,
    attach: false,
  });
  await channel.close();
  return new Session(context, record, { killOnDispose });
}

/**
 * A handle on the session that has an id or a name.
 *
 * @example
 * ```ts
 * import { assertRejects } from "@std/assert";
 * import { open, start, TimeoutError } from "@dure/dure";
 *
 * await using _running = await start(["cmd"], { name: "example", killOnDispose: true });
 *
 * await using session = await open("example");
 * await session.wait({ text: ">" });
 * await assertRejects(() => session.wait({ text: "never" }, { timeoutMs: 50 }), TimeoutError);
 * ```
 *
 * @throws {NoSuchSessionError}
 */
export async function open(session: number | string, options: StoreOptions = {}): Promise<Session> {
  const context = contextFor(options);
  return new Session(context, await findSession(context, session));
}

/**
 * The user's sessions, by ascending id.
 *
 * @example
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { list, start } from "@dure/dure";
 *
 * await using session = await start(["cmd"], { killOnDispose: true });
 * const listed = (await list()).find(({ id }) => id === session.id);
 * assertEquals(listed?.state, "detached");
 * ```
 *
 * @throws {DureError} If a record cannot be read, since that session would be missing.
 */
export async function list(options: StoreOptions = {}): Promise<SessionInfo[]> {
  const { entries, problems } = await contextFor(options).store.list();
  const unreadable = firstUnreadable(problems);
  if (unreadable) throw unreadable;
  return entries.map(infoOf);
}

/**
 * The events of all sessions, present and future, until the loop is left or `signal` is aborted.
 *
 * @example
 * ```ts
 * import { events, start } from "@dure/dure";
 *
 * await using session = await start(["cmd"], { killOnDispose: true });
 * for await (const event of events()) {
 *   if (event.type === "found" && event.session === session.id) break;
 * }
 * ```
 */
export function events(
  options: StoreOptions & { readonly signal?: AbortSignal } = {},
): AsyncGenerator<SessionEvent> {
  const { home, signal } = parseArgument(eventsSchema(), options, "The options");
  return streamEvents(windowsContext({ home }), undefined, signal);
}

/**
 * Ends the session that has an id or a name, and everything running in it.
 *
 * @example
 * ```ts
 * import { assertRejects } from "@std/assert";
 * import { kill, NoSuchSessionError, open, start } from "@dure/dure";
 *
 * const { id } = await start(["cmd"]);
 * await kill(id);
 * await assertRejects(() => open(id), NoSuchSessionError);
 * ```
 *
 * @throws {NoSuchSessionError}
 */
export async function kill(session: number | string, options: StoreOptions = {}): Promise<void> {
  await (await open(session, options)).kill();
}
