import { LATE, within } from "../../ports/clock.ts";
import type { DetachedProcess } from "../../ports/processes.ts";
import type { ConsoleHostChoice, Environment } from "../../ports/pseudoconsole.ts";
import type { Listener } from "../../ports/transport.ts";
import { DureError } from "../../support/errors.ts";
import { quoteCommand } from "../../support/quote.ts";
import { parseArgument } from "../../support/schema.ts";
import type { Size } from "../../support/size.ts";
import { type ClientChannel, clientChannel } from "../protocol/channel.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";
import {
  commandSchema,
  type SessionOptions,
  sessionOptionsSchema,
} from "../protocol/start_options.ts";
import { HOME_VARIABLE } from "../protocol/variables.ts";
import { chooseShell } from "../shell/shell_kind.ts";
import type { InterruptedSession } from "../store/interruptions.ts";
import { NameTakenError } from "../store/name.ts";
import { parseRecord, type SessionRecord } from "../store/record.ts";
import { loadSettings, type Settings } from "../store/settings.ts";
import type { Context } from "./context.ts";

export interface NewSession {
  readonly record: SessionRecord;
  /** The start-up connection, which is now an ordinary one. The caller closes it. */
  readonly channel: ClientChannel;
  /** A supervisor from before version 101 does not say. */
  readonly consoleHost?: ConsoleHostChoice;
}

export interface StartRequest extends SessionOptions {
  /** Whether the caller will attach on the new channel, and so is owed the app's very first bytes. */
  readonly attach: boolean;
  /** In place of the config file's. */
  readonly settings?: Settings;
  /** Whether the command is a shell that is to report its prompts. It may then be empty. */
  readonly shell?: boolean;
  /** Whether `dure mcp` is the starter. */
  readonly viaMcp?: true;
  /** The interrupted session that it takes the place of. */
  readonly replaces?: Pick<InterruptedSession, "key" | "variables">;
}

const DEFAULT_SIZE: Size = { columns: 120, rows: 30 };

/** Starts a supervisor and has it start the app. If this throws, neither is left running. */
export async function startSession(
  context: Context,
  command: readonly string[],
  options: StartRequest,
): Promise<NewSession> {
  const { attach: _1, settings: _2, viaMcp: _3, replaces: _4, shell, ...given } = options;
  const isDefaultShell = shell && Array.isArray(command) && command.length === 0;
  if (!isDefaultShell) parseArgument(commandSchema(), command, "The command");
  parseArgument(sessionOptionsSchema(), given, "The options");
  const { transport, processes } = context.host;
  const listener = transport.listen("startup");
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => listener.close());

  const supervisorCommand = [
    ...context.supervisorCommand(),
    listener.address,
    String(processes.ownPid),
  ];
  context.trace?.(`supervisor: ${quoteCommand(supervisorCommand)}`);
  const supervisor = cleanup.use(
    processes.startDetached(supervisorCommand, { tied: options.tied }),
  );
  await using unlessStarted = new AsyncDisposableStack();
  unlessStarted.defer(() => supervisor.terminate());

  // All of this overlaps with the supervisor's own start.
  const request = await prepare(context, command, options);
  const channel = unlessStarted.use(await accept(context, listener, supervisor));
  const started = await within(
    context.host.clock,
    STARTUP_MS,
    shakeHands(context, channel, request),
  );
  if (started === LATE) throw timedOut("start the app");
  unlessStarted.move();
  return started;
}

async function prepare(
  { host: { surroundings, processes }, store, isHomeMoved, trace }: Context,
  given: readonly string[],
  options: StartRequest,
): Promise<Message<"start">> {
  const home = store.folder.path;
  const directory = surroundings.absolutePath(options.directory ?? ".");
  if (!directory.isWellFormed()) throw new DureError("The directory's name is not Unicode text");
  const environment = withVariables(surroundings.environment(), {
    ...options.env,
    // A dure inside the session must find this store from any directory.
    ...(isHomeMoved && { [HOME_VARIABLE]: home }),
  });
  const choose = (command: readonly string[]) =>
    options.shell
      ? chooseShell(processes, command, { directory, environment })
      : { command, kind: undefined };
  const { command, kind } = choose(given);
  const { restartWith, replaces } = options;
  const { image, rule } = processes.locate(command[0], directory, environment);
  trace?.(`program: ${image} (by ${rule})`);
  const settings = options.settings ?? await loadSettings(store.folder);
  // Listing clears the records of dead sessions, and sets the ids of interrupted ones aside.
  await store.list();
  return {
    type: "start",
    home,
    command: [...command],
    directory,
    environment,
    size: options.size ?? DEFAULT_SIZE,
    name: options.name,
    log: options.log === undefined ? undefined : surroundings.absolutePath(options.log),
    scrollback: options.scrollback ?? settings.scrollback,
    lingerHours: options.lingerHours ?? settings.lingerHours,
    attach: options.attach,
    consoleHost: options.consoleHost ?? settings.consoleHost,
    shell: kind,
    viaMcp: options.viaMcp,
    codePages: surroundings.codePages(),
    detachKey: options.detachKey,
    restart: {
      restartWith: restartWith && [...restartWith],
      // A shell may be restarted as another program, which then runs as under "dure run".
      shell: kind !== undefined && (!restartWith || succeeds(() => choose(restartWith))),
      variables: [...new Set([...replaces?.variables ?? [], ...Object.keys(options.env ?? {})])],
    },
    replaces: replaces?.key,
  };
}

/** `changes` replace or unset variables however `base` spells them, as names ignore case. */
function withVariables(
  base: Environment,
  changes: NonNullable<SessionOptions["env"]>,
): Environment {
  const changed = new Set(Object.keys(changes).map((name) => name.toUpperCase()));
  return Object.fromEntries([
    ...Object.entries(base).filter(([name]) => !changed.has(name.toUpperCase())),
    ...Object.entries(changes).filter((entry): entry is [string, string] => entry[1] !== undefined),
  ]);
}

function succeeds(step: () => unknown): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

async function accept(
  { host }: Context,
  listener: Listener,
  supervisor: DetachedProcess,
): Promise<ClientChannel> {
  const first = Promise.race([listener.accept(), supervisor.exited]);
  const outcome = await within(host.clock, STARTUP_MS, first);
  if (outcome === LATE || outcome === null) throw timedOut("appear");
  if (typeof outcome === "number") throw supervisorFailed(`exited with status ${outcome}`);
  return clientChannel(outcome);
}

async function shakeHands(
  { trace }: Context,
  channel: ClientChannel,
  request: Message<"start">,
): Promise<NewSession> {
  channel.send(request);
  const reply = await channel.receive();
  if (reply?.type === "failed") {
    const nameTaken = new NameTakenError(request.name ?? "");
    if (reply.reason === nameTaken.message) throw nameTaken;
    throw new DureError(`The session failed while ${reply.step}. ${reply.reason}`);
  }
  const record = reply?.type === "started" ? parseRecord(reply.record) : undefined;
  if (reply?.type !== "started" || record?.kind !== "published") {
    throw supervisorFailed("ended before it had started the app");
  }
  trace?.(`job: tie to the launcher: ${reply.tie}`);
  const { consoleHost } = reply;
  if (consoleHost) trace?.(`console host: ${consoleHost.kind}: ${consoleHost.reason}`);
  channel.send({ type: "commit" });
  if ((await channel.receive())?.type === "committed") return { record, channel, consoleHost };
  throw supervisorFailed("gave up waiting for this process, and undid the start");
}

function supervisorFailed(what: string): DureError {
  return new DureError(`The session's supervisor ${what}\nTry again, or run "dure doctor"`);
}

function timedOut(what: string): DureError {
  return supervisorFailed(`did not ${what} within ${STARTUP_MS / 1000} s`);
}
