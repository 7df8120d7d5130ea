// Starting an interrupted session again. Any of the user's programs could have written its record,
// so a restart is planned first, for the user to see, and a plan reaches no other machine.

import { displayPath } from "../../support/display_path.ts";
import { DureError, NoSuchSessionError } from "../../support/errors.ts";
import type { SessionOptions } from "../protocol/start_options.ts";
import type { InterruptedSession } from "../store/interruptions.ts";
import { isDrivePath } from "../store/restart_record.ts";
import type { Context } from "./context.ts";
import { type NewSession, type StartRequest, startSession } from "./start.ts";

/** What a restart may do otherwise than the first start. */
export type RestartChanges = Pick<SessionOptions, "directory" | "env" | "tied">;

export interface RestartPlan extends RestartChanges {
  readonly session: InterruptedSession;
  readonly command: readonly string[];
  readonly directory: string;
  /** How it will differ from the session that was. */
  readonly warnings: readonly string[];
}

const RELATIVE_PROGRAM = /^(?![a-z]:|[\\/]{2}).*[\\/]/i;

export function planRestart(
  context: Context,
  session: InterruptedSession,
  changes: RestartChanges = {},
): RestartPlan {
  const warnings: string[] = [];
  const { lastDirectory } = session;
  let directory = session.directory;
  if (changes.directory !== undefined) {
    directory = context.host.surroundings.absolutePath(changes.directory);
  } else if (lastDirectory !== undefined && lastDirectory !== directory) {
    if (isLocalDirectory(context, lastDirectory)) directory = lastDirectory;
    else warnings.push(`Its last directory, ${lastDirectory}, is gone or is not on this machine`);
  }

  // A program that was named by a relative path is the same file wherever the app has wandered.
  const [program, ...args] = session.restartWith ?? session.command;
  const hasWandered = changes.directory === undefined && directory !== session.directory;
  const isMoved = hasWandered && RELATIVE_PROGRAM.test(program);
  const command = [isMoved ? `${session.directory}\\${program}` : program, ...args];

  const given = new Set(Object.keys(changes.env ?? {}).map((name) => name.toUpperCase()));
  const lost = session.variables.filter((name) => !given.has(name.toUpperCase()));
  if (lost.length > 0) {
    warnings.push(
      `It was started with its own ${lost.join(", ")}, and dure stores no variable's value\n` +
        "Unless you give that again with --env, it gets this terminal's",
    );
  }
  return { ...changes, session, command, directory, warnings };
}

/**
 * Carries a plan out. If that fails, the session stays interrupted.
 *
 * @throws {NoSuchSessionError} If another command has restarted or killed it since, or is at it.
 */
export async function restartSession(
  context: Context,
  { session, command, directory, env, tied }: RestartPlan,
  how: Pick<StartRequest, "attach" | "size">,
): Promise<NewSession> {
  using reserved = await context.store.interruptions.reserve(session.key);
  if (!reserved) {
    throw new NoSuchSessionError(
      `Session ${session.id} has been restarted or killed by another command\n` +
        '"dure list" shows the sessions',
    );
  }
  if (canonicalOf(context, directory) === undefined) {
    throw new DureError(
      `There is no directory ${directory}\nGive another, as in: dure restart ${session.id} --cwd .`,
    );
  }
  const { name, shell, size, log, scrollback, lingerHours, consoleHost, detachKey } = session;
  return await startSession(context, command, {
    ...{ name, shell, size, log, scrollback, lingerHours, consoleHost, detachKey },
    ...{ directory, env, tied, ...how },
    restartWith: session.restartWith && command,
    viaMcp: session.viaMcp,
    replaces: session,
  });
}

/** A mapped drive or a link can lead to the network too, which the canonical path shows. */
function isLocalDirectory(context: Context, path: string): boolean {
  return isDrivePath(path) && isDrivePath(displayPath(canonicalOf(context, path) ?? ""));
}

/** Undefined if it cannot be opened. */
function canonicalOf({ host }: Context, path: string): string | undefined {
  try {
    return host.surroundings.canonicalPath(path);
  } catch {
    return undefined;
  }
}
