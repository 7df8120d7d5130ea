import { displayPath } from "../../support/display_path.ts";
import type { SessionActivity } from "../../terminal/activity.ts";
import type { SessionFacts } from "../protocol/facts.ts";
import type { InterruptedSession } from "../store/interruptions.ts";
import type { StoredSession } from "../store/store.ts";

/** A session, as `list` gives it. What is not known is null. Its texts are the app's, unescaped. */
export interface SessionInfo {
  readonly id: number;
  readonly name: string | null;
  /** "unknown" when this process may not inspect the supervisor, as across some logons. */
  readonly state: "attached" | "detached" | "exited" | "unknown";
  /** The app's status, once it has ended. */
  readonly exitCode: number | null;
  /** The supervisor's process id. */
  readonly pid: number;
  readonly startedAt: Date;
  /** Where it was started. */
  readonly directory: string;
  readonly command: readonly string[];
  readonly title: string | null;
  /** "blocked" means that it needs you. */
  readonly activity: SessionActivity;
  /** The app's own words for its activity. */
  readonly detail: string | null;
  /** The last notification, until somebody has seen it. */
  readonly notice: string | null;
  /** Since the app's last output. */
  readonly idleSeconds: number | null;
  /** The directory that the app last reported. */
  readonly currentDirectory: string | null;
  /** The name of the app or, if that is a shell, of the program that it is running. */
  readonly foreground: string | null;
  /** How many terminals are attached. */
  readonly terminals: number | null;
  /** What has gone wrong with it, or may. */
  readonly warnings: readonly string[];
}

/** A session whose supervisor ended while its app ran, and which can be restarted. */
export interface InterruptedInfo extends Omit<SessionInfo, "state" | "pid"> {
  readonly state: "interrupted";
  readonly pid: null;
  /** When dure first found it interrupted. */
  readonly interruptedAt: Date;
  /** What a restart runs in place of `command`. */
  readonly restartWith: readonly string[] | null;
}

export type ListedSession = SessionInfo | InterruptedInfo;

export function infoOf({ record, liveness }: StoredSession, facts?: SessionFacts): SessionInfo {
  const running = liveness === "unknown" ? "unknown" : record.attached ? "attached" : "detached";
  return {
    id: record.id,
    name: record.name ?? null,
    state: record.exitCode === undefined ? running : "exited",
    exitCode: record.exitCode ?? null,
    pid: record.owner.pid,
    startedAt: new Date(record.startedAt),
    directory: displayPath(record.directory),
    command: record.command,
    ...factFields(facts),
    warnings: record.warnings,
  };
}

export function infoOfInterrupted(session: InterruptedSession): InterruptedInfo {
  return {
    id: session.id,
    name: session.name ?? null,
    state: "interrupted",
    exitCode: null,
    pid: null,
    startedAt: new Date(session.startedAt),
    directory: session.directory,
    command: session.command,
    ...factFields({ currentDirectory: session.lastDirectory }),
    warnings: [],
    interruptedAt: new Date(session.interruptedAt),
    restartWith: session.restartWith ?? null,
  };
}

/** Both kinds together, by ascending id. */
export function withInterrupted(
  sessions: readonly SessionInfo[],
  interrupted: readonly InterruptedSession[],
): ListedSession[] {
  return [...sessions, ...interrupted.map(infoOfInterrupted)].sort((a, b) => a.id - b.id);
}

function factFields(facts: Partial<SessionFacts> = {}): Pick<SessionInfo, keyof SessionFacts> {
  return {
    title: facts.title ?? null,
    activity: facts.activity ?? "unknown",
    detail: facts.detail ?? null,
    notice: facts.notice ?? null,
    idleSeconds: facts.idleSeconds ?? null,
    currentDirectory: facts.currentDirectory ?? null,
    foreground: facts.foreground ?? null,
    terminals: facts.terminals ?? null,
  };
}
