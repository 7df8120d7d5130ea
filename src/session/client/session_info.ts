import { displayPath } from "../../support/display_path.ts";
import type { StoredSession } from "../store/store.ts";

/** A session, as `list` gives it. */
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
  readonly directory: string;
  readonly command: readonly string[];
  /** What has gone wrong with it, or may. */
  readonly warnings: readonly string[];
}

export function infoOf({ record, liveness }: StoredSession): SessionInfo {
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
    warnings: record.warnings,
  };
}
