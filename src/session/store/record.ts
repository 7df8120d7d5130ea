// The files `<id>.json`. Their spelling is shared with the Rust dure, so that each can list and
// kill the other's sessions, and neither hands out an id that the other holds.

import type { Owner } from "../../ports/processes.ts";
import {
  hasFields,
  isBigInt,
  isBoolean,
  isNumber,
  isOneOf,
  isText,
  isTexts,
  isTime,
  isUint32,
  orAbsent,
} from "../../support/guards.ts";
import { formatStored, parseStored } from "./stored_json.ts";

/** An id that is taken while its session starts. */
export interface Claim {
  readonly kind: "reserved";
  readonly owner: Owner;
}

export interface SessionRecord {
  readonly kind: "published";
  readonly id: number;
  readonly name?: string;
  /** The supervisor. */
  readonly owner: Owner;
  readonly app?: Owner;
  readonly address: string;
  /** Canonical. */
  readonly directory: string;
  readonly command: readonly string[];
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  /** For display only: it lags behind the truth. */
  readonly attached: boolean;
  /** Present once the app has ended. */
  readonly exitCode?: number;
  readonly elevated: boolean;
  readonly warnings: readonly string[];
  readonly protocolVersion?: number;
  /** Present if `dure mcp` started it, which lets any `dure mcp` reach it. */
  readonly viaMcp?: true;
  /** The detach key that it was started with, or "none". Otherwise the config's applies. */
  readonly detachKey?: string;
}

export const MAX_ID = 0xffff_ffff;

export function recordFileName(id: number): string {
  return `${id}.json`;
}

export function idOfFileName(name: string): number | undefined {
  const id = Number(/^([1-9]\d*)\.json$/.exec(name)?.[1]);
  return id <= MAX_ID ? id : undefined;
}

const isStoredOwner = hasFields({ pid: isUint32, creation_time: isBigInt });
const isStoredClaim = hasFields({ kind: isOneOf("reserved"), owner: isStoredOwner });
const isStoredRecord = hasFields({
  kind: isOneOf("published"),
  id: isNumber,
  supervisor_pid: isUint32,
  supervisor_creation_time: isBigInt,
  pipe_name: isText,
  launch_directory: isText,
  command: isTexts,
  started_at_unix_ms: isTime,
  attached: isBoolean,
  protocol_version: orAbsent(isNumber),
  name: orAbsent(isText),
  app: orAbsent(isStoredOwner),
  exit_code: orAbsent(isNumber),
  elevated: orAbsent(isBoolean),
  warnings: orAbsent(isTexts),
  via_mcp: orAbsent(isBoolean),
  detach_key: orAbsent(isText),
});

/** Undefined for text that is no record. */
export function parseRecord(text: string): Claim | SessionRecord | undefined {
  const stored = parseStored(text);
  const owner = (from: { pid: number; creation_time: bigint }): Owner => ({
    pid: from.pid,
    createdAt: from.creation_time,
  });
  if (isStoredClaim(stored)) return { kind: "reserved", owner: owner(stored.owner) };
  if (!isStoredRecord(stored)) return undefined;
  return {
    kind: "published",
    id: stored.id,
    name: stored.name,
    owner: { pid: stored.supervisor_pid, createdAt: stored.supervisor_creation_time },
    app: stored.app && owner(stored.app),
    address: stored.pipe_name,
    directory: stored.launch_directory,
    command: stored.command,
    startedAt: stored.started_at_unix_ms,
    attached: stored.attached,
    exitCode: stored.exit_code,
    elevated: stored.elevated ?? false,
    warnings: stored.warnings ?? [],
    protocolVersion: stored.protocol_version,
    ...stored.via_mcp && { viaMcp: true },
    ...stored.detach_key && { detachKey: stored.detach_key },
  };
}

export function formatRecord(record: Claim | SessionRecord): string {
  const owner = ({ pid, createdAt }: Owner) => ({ pid, creation_time: createdAt });
  const stored = record.kind === "reserved" ? { kind: "reserved", owner: owner(record.owner) } : {
    kind: "published",
    id: record.id,
    supervisor_pid: record.owner.pid,
    supervisor_creation_time: record.owner.createdAt,
    pipe_name: record.address,
    launch_directory: record.directory,
    command: record.command,
    started_at_unix_ms: record.startedAt,
    attached: record.attached,
    protocol_version: record.protocolVersion,
    name: record.name,
    app: record.app && owner(record.app),
    exit_code: record.exitCode,
    elevated: record.elevated,
    warnings: record.warnings,
    via_mcp: record.viaMcp,
    detach_key: record.detachKey,
  };
  return formatStored(stored);
}
