// What it takes to start a session again. It holds no variable's value and nothing from the screen.

import type { ConsoleHostKind } from "../../ports/pseudoconsole.ts";
import { displayPath } from "../../support/display_path.ts";
import {
  hasFields,
  isBoolean,
  isNumber,
  isOneOf,
  isText,
  isTexts,
  isTime,
  isUint32,
  orAbsent,
} from "../../support/guards.ts";
import type { Size } from "../../support/size.ts";
import type { SessionRecord } from "./record.ts";
import { formatStored, parseStored } from "./stored_json.ts";

/** Raised when a field changes its meaning. Adding one that a reader may ignore does not raise it. */
const FORMAT_VERSION = 1;

export interface RestartRecord {
  readonly id: number;
  readonly name?: string;
  /** The supervisor's pipe, which tells whether it lives when its process cannot be inspected. */
  readonly address: string;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly command: readonly string[];
  /** What to start in place of `command`. */
  readonly restartWith?: readonly string[];
  /** Whether what a restart starts is a shell that is to report its prompts. */
  readonly shell: boolean;
  /** Where it was started, as the user spelled it. */
  readonly directory: string;
  /** Where the app last said that it was. It is the app's claim. */
  readonly lastDirectory?: string;
  /** The names of the variables that it was given on top of its starter's. */
  readonly variables: readonly string[];
  readonly size?: Size;
  readonly log?: string;
  readonly scrollback?: number;
  readonly lingerHours?: number;
  readonly consoleHost?: ConsoleHostKind;
  readonly detachKey?: string;
  readonly viaMcp?: true;
  /** The key of the interrupted session that it is a restart of. */
  readonly replaces?: string;
}

const isCommand = (value: unknown): value is string[] => isTexts(value) && Boolean(value[0]);

const hasVersion = hasFields({ version: isUint32 });
const isStoredRestart = hasFields({
  version: isOneOf(FORMAT_VERSION),
  id: (value): value is number => isUint32(value) && value > 0,
  name: orAbsent(isText),
  pipe_name: isText,
  started_at_unix_ms: isTime,
  command: isCommand,
  restart_with: orAbsent(isCommand),
  shell: isBoolean,
  launch_directory: isText,
  last_directory: orAbsent(isText),
  variable_names: isTexts,
  size: orAbsent(hasFields({ columns: isUint32, rows: isUint32 })),
  log: orAbsent(isText),
  scrollback: orAbsent(isUint32),
  linger_hours: orAbsent((value): value is number => isNumber(value) && value >= 0),
  console_host: orAbsent(isOneOf<ConsoleHostKind>("bundled", "system")),
  detach_key: orAbsent(isText),
  via_mcp: orAbsent(isBoolean),
  replaces: orAbsent(isText),
});

/** The record, or why the text gives none. */
export function parseRestartRecord(text: string): RestartRecord | "newer" | "damaged" {
  const stored = parseStored(text);
  if (hasVersion(stored) && stored.version > FORMAT_VERSION) return "newer";
  if (!isStoredRestart(stored)) return "damaged";
  return {
    id: stored.id,
    name: stored.name,
    address: stored.pipe_name,
    startedAt: stored.started_at_unix_ms,
    command: stored.command,
    restartWith: stored.restart_with,
    shell: stored.shell,
    directory: stored.launch_directory,
    lastDirectory: stored.last_directory,
    variables: stored.variable_names,
    size: stored.size && { columns: stored.size.columns, rows: stored.size.rows },
    log: stored.log,
    scrollback: stored.scrollback,
    lingerHours: stored.linger_hours,
    consoleHost: stored.console_host,
    detachKey: stored.detach_key,
    viaMcp: stored.via_mcp || undefined,
    replaces: stored.replaces,
  };
}

export function formatRestartRecord(record: RestartRecord): string {
  return formatStored({
    version: FORMAT_VERSION,
    id: record.id,
    name: record.name,
    pipe_name: record.address,
    started_at_unix_ms: record.startedAt,
    command: record.command,
    restart_with: record.restartWith,
    shell: record.shell,
    launch_directory: record.directory,
    last_directory: record.lastDirectory,
    variable_names: record.variables,
    size: record.size,
    log: record.log,
    scrollback: record.scrollback,
    linger_hours: record.lingerHours,
    console_host: record.consoleHost,
    detach_key: record.detachKey,
    via_mcp: record.viaMcp,
    replaces: record.replaces,
  });
}

/** As much of a restart record as a session's own record tells. */
export function restartRecordOf(record: SessionRecord): RestartRecord {
  const { id, name, address, startedAt, command, detachKey, viaMcp } = record;
  const directory = displayPath(record.directory);
  const shared = { id, name, address, startedAt, command, detachKey, viaMcp };
  return { ...shared, directory, shell: false, variables: [] };
}

/**
 * Whether a path starts with a drive, and has only what a directory's name can have. That rules out
 * `\\host\share`, where a mere look would offer the user's credentials to that host.
 */
export function isDrivePath(path: string): boolean {
  return /^[a-z]:[\\/][^<>:"|?*\p{Cc}\p{Cs}]{0,255}$/iu.test(path);
}
