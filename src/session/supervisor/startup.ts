import { LATE, within } from "../../ports/clock.ts";
import type { LogFile } from "../../ports/folder.ts";
import type { Host } from "../../ports/host.ts";
import type { Listener } from "../../ports/transport.ts";
import { advisedMessage, DureError, messageOf } from "../../support/errors.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { PROMPT_MS, STARTUP_MS } from "../protocol/deadlines.ts";
import { type Message, PROTOCOL_VERSION } from "../protocol/messages.ts";
import { SESSION_ADDRESS_VARIABLE, SESSION_VARIABLE } from "../protocol/variables.ts";
import { onSystemHost } from "../shell/refusals.ts";
import { planShell } from "../shell/shell_start.ts";
import { formatRecord, type SessionRecord } from "../store/record.ts";
import { restartRecordOf } from "../store/restart_record.ts";
import { Store, STORE_ADVICE } from "../store/store.ts";
import { bannerOf, tieWarning } from "./banner.ts";
import { RestartWriter } from "./restart_writer.ts";
import type { SessionParts } from "./session_parts.ts";

/** What to do about a step that fails without advice of its own. */
const STEP_ADVICE = {
  "opening its pipe": 'Try again, or run "dure doctor"',
  "claiming its name and id": STORE_ADVICE,
  "opening its log": "Name a file that you may write, in a folder that exists",
  "starting the app": "Check that the same command starts there without dure",
  "publishing its record": STORE_ADVICE,
};

/** Enough for a share that has to be connected first, and less than the starter waits. */
export const LOG_OPEN_MS = 20_000;

interface Progress {
  step: keyof typeof STEP_ADVICE;
}

/** A session that its starter knows of. */
export interface Started {
  readonly parts: Omit<SessionParts, "loadScreen">;
  readonly listener: Listener;
  readonly starterAttaches: boolean;
}

/**
 * Starts the session that the starter asks for. Unless the starter confirms that it has heard, all
 * of it is undone: a start that was reported as failed leaves no app and no record.
 */
export async function acceptStart(
  host: Host,
  starter: SupervisorChannel,
): Promise<Started | undefined> {
  const request = await within(host.clock, STARTUP_MS, starter.receive());
  if (request === LATE || request?.type !== "start") return undefined;

  const progress: Progress = { step: "opening its pipe" };
  try {
    await using undo = new AsyncDisposableStack();
    const started = await assemble(host, request, undo, progress);
    const record = formatRecord(started.parts.record);
    const { consoleHost } = started.parts.app;
    starter.send({ type: "started", record, tie: host.processes.ownTie(), consoleHost });
    const reply = await within(host.clock, PROMPT_MS, starter.receive());
    if (reply === LATE || reply?.type !== "commit") return undefined;
    undo.move();
    await replaceInterrupted(started.parts.store, request);
    starter.send({ type: "committed" });
    return started;
  } catch (error) {
    const { step } = progress;
    await starter.send({ type: "failed", step, reason: advisedMessage(error, STEP_ADVICE[step]) });
    return undefined;
  }
}

async function assemble(
  host: Host,
  request: Message<"start">,
  undo: AsyncDisposableStack,
  progress: Progress,
): Promise<Started> {
  const { command, directory, environment, size, name, scrollback, lingerHours } = request;
  const listener = undo.adopt(host.transport.listen("session"), (listener) => listener.close());

  progress.step = "claiming its name and id";
  const store = new Store(host, request.home);
  const heldName = name === undefined ? undefined : undo.use(await store.holdName(name));
  const id = await store.claim();
  undo.defer(async () => void await store.remove(id, store.self));
  heldName?.pointTo(id);

  progress.step = "opening its log";
  const log = request.log === undefined ? undefined : await openLog(host, request.log);
  undo.defer(() => void log?.close());

  progress.step = "starting the app";
  const warning = tieWarning(host.processes.ownTie());
  const banner = warning && request.attach ? bannerOf(warning, size) : undefined;
  const shell = request.shell && planShell(request.shell, command);
  const app = host.binding.spawn({
    command: shell?.command ?? command,
    directory,
    environment,
    variables: {
      ...shell?.variables,
      [SESSION_VARIABLE]: String(id),
      [SESSION_ADDRESS_VARIABLE]: listener.address,
    },
    size,
    // So that a `dure run` inside this session makes one that is independent of it.
    allowBreakaway: true,
    spareDetached: true,
    consoleHost: request.consoleHost,
    codePages: request.codePages,
    startRow: banner?.rows,
  });
  undo.defer(() => app.close());

  progress.step = "publishing its record";
  const record: SessionRecord = {
    kind: "published",
    id,
    name,
    owner: store.self,
    app: host.processes.identify(app.pid),
    address: listener.address,
    directory: host.surroundings.canonicalPath(directory),
    command,
    startedAt: host.clock.wallTime(),
    attached: false,
    elevated: host.processes.isElevated(),
    ...request.viaMcp && { viaMcp: true },
    detachKey: request.detachKey,
    warnings: [warning, shell && app.consoleHost?.kind === "system" && onSystemHost().message]
      .filter((each) => typeof each === "string"),
    protocolVersion: PROTOCOL_VERSION,
  };
  const restart = new RestartWriter(host, store, {
    ...restartRecordOf(record),
    ...{ directory, size, scrollback, lingerHours, log: request.log },
    ...{ consoleHost: request.consoleHost, replaces: request.replaces, ...request.restart },
  });
  undo.defer(() => restart.remove());
  // Both at once, since each waits for the disk. Neither may still be under way in an undo.
  const writes = [store.publish(record), restart.update()];
  await Promise.allSettled(writes);
  const [isPublished] = await Promise.all(writes);
  if (!isPublished) throw new DureError(`Another session has taken the id ${id}`);

  const { clock } = host;
  const parts = { host, clock, app, size, scrollback, lingerHours, log, banner, shell };
  const stored = { store, record, heldName, restart };
  return { parts: { ...parts, ...stored }, listener, starterAttaches: request.attach };
}

/** Only once the start is certain: one that fails leaves the interrupted session as it was. */
async function replaceInterrupted(
  store: Store,
  { name, replaces }: Message<"start">,
): Promise<void> {
  try {
    if (replaces !== undefined) await store.interruptions.forget(replaces);
    if (name !== undefined) await store.interruptions.forgetNamed(name);
  } catch (error) {
    await store.noteFailure(`An interrupted session could not be cleared: ${messageOf(error)}`);
  }
}

async function openLog(host: Host, path: string): Promise<LogFile> {
  const log = await within(host.clock, LOG_OPEN_MS, host.openLog(path));
  if (log === LATE) throw new DureError(`${path} did not open within ${LOG_OPEN_MS / 1000} s`);
  return log;
}
