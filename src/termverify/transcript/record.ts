/**
 * The records of `termverify.transcript/v1`. Member names are the format's own. Every object may
 * also hold members whose names start with `x-`, which the types leave out.
 */

export const PROTOCOL = "termverify.transcript/v1";
export const SUBJECT_FORMAT = "termverify.replay-subject/v1";

/** The constraints of a run, in the order in which they are negotiated. */
export const CONSTRAINTS = [
  "seed",
  "clock",
  "locale",
  "timezone",
  "terminal",
  "filesystem",
  "network",
] as const;

export type Constraint = (typeof CONSTRAINTS)[number];

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

/** What a run asks of its surroundings. */
export type RunConfig = Readonly<{
  /** An unsigned 64-bit number in decimal. */
  seed: string;
  clock: Readonly<{ mode: "manual"; initial_ms: number }>;
  /** `C`, or a language tag such as `en-US`. */
  locale: string;
  timezone: string;
  terminal: Readonly<{ columns: number; rows: number; capabilities: readonly string[] }>;
  filesystem: Readonly<{ mode: "sandbox"; root_id: string }>;
  network:
    | Readonly<{ mode: "deny" }>
    | Readonly<{ mode: "allow-list"; allowed: readonly Endpoint[] }>;
}>;

export type Endpoint = Readonly<{ host: string; port: number }>;

/** Both members are identifiers: they match `[a-z0-9._-]+`. */
export type Versioned = Readonly<{ id: string; version: string }>;

/** What was run, and what recorded it. */
export type Subject = Readonly<{
  format: typeof SUBJECT_FORMAT;
  application: Readonly<{ id: string; version: string; build: string }>;
  fixture: Versioned;
  adapter: Versioned;
  normalizer: Versioned;
  state_schema: Versioned;
  platform?: Readonly<{ os: string; architecture: string }>;
}>;

/** Set by the operating system, guaranteed by a runtime, or only handed over. */
export type Tier = "os" | "constructive" | "delivered";

export type Delivery =
  | Readonly<{ channel: "hello-config" | "wire-message" }>
  | Readonly<{ channel: "spawn-env"; env: Readonly<Record<string, string>>; cwd?: string }>;

export type CapabilityResult =
  | Readonly<{
    constraint: Constraint;
    status: "applied";
    effective: RunConfig[Constraint];
    tier: Tier;
    /** Present exactly when the tier is `delivered`. */
    delivery?: Delivery;
  }>
  | Readonly<{ constraint: Constraint; status: "unsupported"; reason: string }>;

export type Exit = Readonly<{ kind: "code"; value: number } | { kind: "signal"; value: string }>;

/** Programs branch on `code`; `message` is for people. */
export type Notice = Readonly<{ code: string; message: string; details?: Json }>;

export type UiRegion = Readonly<{
  id: string;
  role: string;
  bounds: Readonly<{ column: number; row: number; columns: number; rows: number }>;
}>;

export type Ui = Readonly<{
  regions: readonly UiRegion[];
  focus: string | null;
  mode: string | null;
  cursor: Readonly<{ column: number; row: number; visible: boolean }>;
}>;

/** A screen as plain text: exactly `rows` lines. */
export type TextFrame = Readonly<{ columns: number; rows: number; lines: readonly string[] }>;

export type ObservedEvent = Readonly<{ type: string; data: Json }>;

/** `at_ms` is the run's manual time, which only `input.clock_advanced` moves. */
type Timed<Members = unknown> = Readonly<{ at_ms: number } & Members>;

export type Observation = Timed<{
  state: Json;
  events: readonly ObservedEvent[];
  ui: Ui;
  frame?: TextFrame;
  process?: Readonly<{ state: "running" } | { state: "exited"; exit: Exit }>;
}>;

type MouseAction =
  | { action: "press" | "release"; button: "left" | "middle" | "right" }
  | { action: "scroll"; delta: number }
  | { action: "move" };

/** The payload of each kind of record. */
export type Payloads = {
  "run.started": Readonly<{ config: RunConfig; subject: Subject }>;
  "capability.result": CapabilityResult;
  "input.key": Timed<{ keys: readonly string[] }>;
  "input.text": Timed<{ text: string }>;
  "input.clipboard_set": Timed<{ text: string }>;
  "input.resize": Timed<{ columns: number; rows: number }>;
  "input.mouse": Timed<{ column: number; row: number } & MouseAction>;
  "input.clock_advanced": Timed<{ delta_ms: number }>;
  "input.stop": Timed;
  "diagnostic": Timed<Notice>;
  "observation": Observation;
  "run.finished": Readonly<{ exit: Exit }>;
  "run.failed": Readonly<{ error: Notice }>;
  "run.unsupported": Readonly<{ constraint: Constraint }> & Notice;
};

export type Kind = keyof Payloads;
export type InputKind = Extract<Kind, `input.${string}`>;
export type OutcomeKind = "run.finished" | "run.failed" | "run.unsupported";

/** A record before it has a place in a transcript. */
export type Entry<K extends Kind = Kind> = {
  [Each in K]: Readonly<{ kind: Each; payload: Payloads[Each] }>;
}[K];

type Envelope = Readonly<{ protocol: typeof PROTOCOL; run_id: string; seq: number; id: string }>;

/** One line of a transcript. */
export type TranscriptRecord<K extends Kind = Kind> = Envelope & Entry<K>;

export type Transcript = readonly TranscriptRecord[];

export function isInput<E extends Entry>(entry: E): entry is E & Entry<InputKind> {
  return entry.kind.startsWith("input.");
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a member is an extension, which any object may hold and readers ignore. */
export function isExtension(key: string): boolean {
  return key.startsWith("x-");
}

/** An index as it appears in record ids and redaction markers. */
export function padIndex(index: number, width = 4): string {
  return String(index).padStart(width, "0");
}
