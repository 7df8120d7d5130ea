/** Sessions, wired to Windows. */
import * as z from "zod/mini";
import type { Context } from "../../src/session/client/context.ts";
import { type SessionEvent, streamEvents } from "../../src/session/client/events.ts";
import { findInterrupted, findSession } from "../../src/session/client/find.ts";
import { findOrStart } from "../../src/session/client/find_or_start.ts";
import { findToKill, killAll } from "../../src/session/client/kill.ts";
import { planRestart, restartSession } from "../../src/session/client/restart.ts";
import { Session } from "../../src/session/client/session.ts";
import {
  type ListedSession,
  type SessionInfo,
  withInterrupted,
} from "../../src/session/client/session_info.ts";
import { type NewSession, startSession } from "../../src/session/client/start.ts";
import { surveySessions } from "../../src/session/client/survey.ts";
import {
  type SessionOptions,
  sessionOptionsSchema,
  startShape,
} from "../../src/session/protocol/start_options.ts";
import { firstUnreadable } from "../../src/session/store/store.ts";
import { lazily, parseArgument, signalSchema } from "../../src/support/schema.ts";
import type { Origin } from "../roles/own_command.ts";
import { windowsContext } from "./windows_context.ts";

export { windowsContext };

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

/** What a restart may do otherwise than the first start. */
export type RestartOptions = Pick<
  StartOptions,
  "directory" | "env" | "tied" | "home" | "executable" | "killOnDispose"
>;

/** Which sessions to list. */
export interface ListOptions extends StoreOptions {
  /** Whether to include those that were interrupted. */
  readonly all?: boolean;
}

const storeSchema = lazily(() => z.strictObject({ home: z.optional(z.string()) }));

const startSchema = lazily(() =>
  z.extend(sessionOptionsSchema(), {
    ...storeSchema().shape,
    executable: z.optional(z.string()),
    killOnDispose: z.optional(z.boolean()),
  })
);

const restartSchema = lazily(() =>
  z.pick(
    startSchema(),
    {
      ...{ directory: true, env: true, tied: true },
      ...{ home: true, executable: true, killOnDispose: true },
    } as const,
  )
);

const listSchema = lazily(() => z.extend(storeSchema(), { all: z.optional(z.boolean()) }));

const eventsSchema = lazily(() => z.extend(storeSchema(), { signal: z.optional(signalSchema()) }));

function contextFor(options: StoreOptions): Context {
  return windowsContext(parseArgument(storeSchema(), options, "The options"));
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
  return startHandle(
    startSchema(),
    options,
    (context, given) => startSession(context, command, { ...given, attach: false }),
  );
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
  return startHandle(
    startSchema(),
    options,
    (context, given) => startSession(context, command, { ...given, shell: true, attach: false }),
  );
}

/**
 * The session of a name, which is started if there is none. Programs that call this at once all get
 * the same one. An interrupted session of that name is replaced: see {@link restart}.
 *
 * @param command What to start. The default is what {@link shell} starts.
 *
 * @example
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { openOrStart } from "@dure/dure";
 *
 * await using first = await openOrStart("single", ["cmd"], { killOnDispose: true });
 * await using second = await openOrStart("single", ["cmd"]);
 * assertEquals(second.id, first.id);
 * ```
 *
 * @throws {DureError} As {@link start} does.
 */
export function openOrStart(
  name: string,
  command?: readonly string[],
  options: Omit<StartOptions, "name"> = {},
): Promise<Session> {
  return startHandle(z.omit(startSchema(), { name: true }), options, (context, given) => {
    parseArgument(startShape().name, name, "The name");
    const request = { ...given, name, shell: command === undefined, attach: false };
    return findOrStart(context, name, () => startSession(context, command ?? [], request));
  });
}

/**
 * Starts an interrupted session again, under its name and in its last directory. It does not ask.
 * Any of the user's programs could have written the command, so an elevated program should check
 * what {@link list} shows first.
 *
 * @example
 * ```ts
 * import { list, restart } from "@dure/dure";
 *
 * for (const { id, state, name } of await list({ all: true })) {
 *   if (state === "interrupted" && name === "web") await restart(id, { env: { PORT: "8080" } });
 * }
 * ```
 *
 * @throws {NoSuchSessionError}
 * @throws {DureError} If it is not interrupted, or cannot be started. It then stays as it was.
 */
export function restart(session: number | string, options: RestartOptions = {}): Promise<Session> {
  return startHandle(restartSchema(), options, async (context, changes) => {
    const plan = planRestart(context, await findInterrupted(context, session), changes);
    const { record, channel } = await restartSession(context, plan, { attach: false });
    return { record: { ...record, warnings: [...plan.warnings, ...record.warnings] }, channel };
  });
}

/** @param begin Is given the options that are about the session, and not about the handle. */
async function startHandle(
  schema: z.ZodMiniType<StartOptions>,
  options: StartOptions,
  begin: (
    context: Context,
    options: SessionOptions,
  ) => Promise<Pick<NewSession, "record"> & Partial<NewSession>>,
): Promise<Session> {
  const { home, executable, killOnDispose, ...given } = parseArgument(
    schema,
    options,
    "The options",
  );
  const context = windowsContext({ home, executable });
  const { record, channel } = await begin(context, given);
  await channel?.close();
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
 * The user's sessions, by ascending id, with what goes on in each. A supervisor that does not answer
 * delays this by a second at most, and its session gets a warning.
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
export function list(options?: StoreOptions & { readonly all?: false }): Promise<SessionInfo[]>;
export function list(options: ListOptions): Promise<ListedSession[]>;
export async function list(options: ListOptions = {}): Promise<ListedSession[]> {
  const { home, all } = parseArgument(listSchema(), options, "The options");
  const context = windowsContext({ home });
  const { entries, interrupted, problems } = await context.store.list();
  const unreadable = firstUnreadable(problems);
  if (unreadable) throw unreadable;
  return withInterrupted(await surveySessions(context, entries), all ? interrupted : []);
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
 * Ends the session that has an id or a name, and everything running in it. An interrupted one is
 * forgotten.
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
  const context = contextFor(options);
  for (const error of await killAll(context, [await findToKill(context, session)])) throw error;
}
