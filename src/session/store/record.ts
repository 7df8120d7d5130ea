// The files `<id>.json`. Their spelling is shared with the Rust dure, so that each can list and
// kill the other's sessions, and neither hands out an id that the other holds.

import * as z from "zod/mini";
import type { Owner } from "../../ports/processes.ts";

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
}

export const MAX_ID = 0xffff_ffff;
/** The latest time that a `Date` can hold. */
const LAST_DATE_MS = 8.64e15;

export function recordFileName(id: number): string {
  return `${id}.json`;
}

export function idOfFileName(name: string): number | undefined {
  const id = Number(/^([1-9]\d*)\.json$/.exec(name)?.[1]);
  return id <= MAX_ID ? id : undefined;
}

function createSchema() {
  const pid = z.uint32();
  return z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("reserved"), owner: z.object({ pid, creation_time: z.bigint() }) }),
    z.object({
      kind: z.literal("published"),
      id: z.number(),
      supervisor_pid: pid,
      supervisor_creation_time: z.bigint(),
      pipe_name: z.string(),
      launch_directory: z.string(),
      command: z.array(z.string()),
      started_at_unix_ms: z.number().check(z.gte(0), z.lte(LAST_DATE_MS)),
      attached: z.boolean(),
      protocol_version: z.optional(z.number()),
      name: z.optional(z.string()),
      app: z.optional(z.object({ pid, creation_time: z.bigint() })),
      exit_code: z.optional(z.number()),
      elevated: z.optional(z.boolean()),
      warnings: z.optional(z.array(z.string())),
      via_mcp: z.optional(z.boolean()),
    }),
  ]);
}

let schema: ReturnType<typeof createSchema> | undefined;

// Creation times pass 2^53, so they go to and from JSON as source text, never as doubles.
function reviveTimes(key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? "";
  return key.endsWith("creation_time") && /^\d+$/.test(source) ? BigInt(source) : value;
}

function writeTimes(_key: string, value: unknown): unknown {
  const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
  return typeof value === "bigint" ? rawJSON(String(value)) : value;
}

/** Undefined for text that is no record. */
export function parseRecord(text: string): Claim | SessionRecord | undefined {
  let stored;
  try {
    stored = z.parse(schema ??= createSchema(), JSON.parse(text, reviveTimes));
  } catch {
    return undefined;
  }
  const owner = (from: { pid: number; creation_time: bigint }): Owner => ({
    pid: from.pid,
    createdAt: from.creation_time,
  });
  if (stored.kind === "reserved") return { kind: "reserved", owner: owner(stored.owner) };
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
  };
  return `${JSON.stringify(stored, writeTimes)}\n`;
}
