// What clients and supervisors say to each other.
//
// The protocol only grows. A running supervisor is never upgraded, so a newer client has to speak
// every version back to the first: add optional fields and new messages, raise the version, and
// change nothing that is here. Readers ignore fields that they do not know.

import * as z from "zod/mini";
import { sizeSchema as size } from "../../support/size.ts";
import { ACTIVITIES } from "../../terminal/activity.ts";
import { untilListSchema, untilSchema } from "../../terminal/condition.ts";
import { sessionInputSchema } from "../../terminal/input.ts";
import type { WaitOutcome } from "../../terminal/request.ts";
import { happeningSchema } from "./events.ts";
import { execEndingSchema, SHELL_KINDS, shellCommandSchema } from "./exec.ts";
import type { SessionFacts } from "./facts.ts";
import { parseJsonBody, ProtocolError, type WireFrame } from "./frames.ts";
import { BYTES_FRAME, JSON_FRAME } from "./message_frames.ts";
import { message } from "./message_schema.ts";
import { commandSchema, startShape } from "./start_options.ts";

export { FIRST_PROTOCOL_VERSION, PROTOCOL_VERSION } from "./version.ts";

/** Far more than a client asks for. */
const MAX_REPLIES = 256;

export const PEEK_FORMATS = ["text", "ansi", "json", "svg"] as const;
export type PeekFormat = typeof PEEK_FORMATS[number];

const count = () => z.number().check(z.gte(0));
const strings = () => z.array(z.string());

function outcome(): z.ZodMiniType<WaitOutcome> {
  return z.union([
    z.object({ kind: z.literal("met"), index: z.optional(count()) }),
    z.object({ kind: z.literal("timeout"), typed: z.optional(count()) }),
    z.object({ kind: z.literal("exited"), tookInput: z.boolean() }),
  ]);
}

function facts(): z.ZodMiniType<SessionFacts> {
  const text = z.optional(z.string());
  return z.object({
    ...{ title: text, activity: z.enum(ACTIVITIES), detail: text, notice: text },
    ...{ idleSeconds: count(), currentDirectory: text, foreground: text, terminals: count() },
  });
}

// Each schema is built on first use: a short command needs one or two, and pays for no more.
const TO_SUPERVISOR = {
  /** The first message on the start-up pipe. */
  start: () => {
    const { directory, size, name, log, scrollback, lingerHours, consoleHost } = startShape();
    return message("start", {
      home: z.string(),
      command: commandSchema(),
      directory,
      /** All of it, and not only what the starter adds. */
      environment: z.record(z.string(), z.string()),
      size,
      name: z.optional(name),
      log: z.optional(log),
      scrollback,
      lingerHours,
      /** Whether the starter means to attach. */
      attach: z.boolean(),
      // Since version 101.
      consoleHost: z.optional(consoleHost),
      /** Given if the app is a shell that is to report its prompts. */
      shell: z.optional(z.enum(SHELL_KINDS)),
      viaMcp: z.optional(z.literal(true)),
      codePages: z.optional(z.object({ input: count(), output: count() })),
      detachKey: z.optional(z.string()),
      /** What its restart record holds beyond the above. */
      restart: z.optional(z.object({
        restartWith: z.optional(commandSchema()),
        shell: z.boolean(),
        variables: strings(),
      })),
      /** The key of the interrupted session that this one takes the place of. */
      replaces: z.optional(z.string().check(z.regex(/^\d+-\d+$/))),
    });
  },
  /** The starter has seen `started`. Without this, the start is undone. */
  commit: () => message("commit", {}),

  /** `within` is the address of the session that the client itself runs in. */
  attach: () =>
    message("attach", {
      size: size(),
      restore: z.boolean(),
      within: z.optional(z.string()),
      /** The most lines of history to restore. Since version 101. */
      history: z.optional(count()),
      /** Whether other terminals may stay. Since version 102. */
      share: z.optional(z.boolean()),
    }),
  watch: () => message("watch", { size: size(), within: z.optional(z.string()) }),
  resize: () => message("resize", { size: size() }),
  /** The terminal's answer to a query. */
  reply: () => message("reply", { text: z.string() }),
  /** All that the terminal has answered to the client's own queries. Since version 101. */
  describe: () => message("describe", { replies: strings().check(z.maxLength(MAX_REPLIES)) }),
  /** The terminal is slow, but is still taking output. */
  progress: () => message("progress", {}),
  // These four are since version 102.
  /** The user has pressed a key that the app does not get, and so has seen any notification. */
  seen: () => message("seen", {}),
  /** The terminal keeps its place, and wants no output until `back`. Answered with `paused`. */
  away: () => message("away", {}),
  /** Answered with `repaint`. */
  back: () =>
    message("back", {
      /** Whether it takes the lead, as after a key. */
      leads: z.optional(z.boolean()),
    }),
  /** The end of a switch: the address of the session that the terminal is in, and why if it stayed. */
  switched: () => message("switched", { at: z.string(), failure: z.optional(z.string()) }),
  /** The exit status has reached someone, so the session may go. */
  collect: () => message("collect", {}),

  // Requests. Each gets `done` or `refused` with the same number, unless it is cancelled.
  /** Since version 101. */
  perform: () =>
    message("perform", {
      request: count(),
      inputs: z.array(sessionInputSchema()),
      until: untilListSchema(),
      onlyNew: z.boolean(),
      settleMs: z.optional(count()),
      timeoutMs: z.optional(count()),
      print: z.boolean(),
    }),
  /** The command's output comes as the screen, in `part`s. Since version 101. */
  exec: () =>
    message("exec", {
      request: count(),
      command: shellCommandSchema(),
      timeoutMs: z.optional(count()),
      isLive: z.boolean(),
    }),
  /** What a supervisor of version 100 takes in its place. Later ones do not. */
  drive: () =>
    message("drive", {
      request: count(),
      text: z.string(),
      paste: z.boolean(),
      keys: z.array(strings()),
      until: z.optional(untilSchema()),
      timeoutMs: z.optional(count()),
      print: z.boolean(),
    }),
  peek: () =>
    message("peek", {
      request: count(),
      format: z.enum(PEEK_FORMATS),
      history: z.boolean(),
      /** Since version 101. */
      join: z.optional(z.boolean()),
    }),
  /** Answered with `lines` until `done`. Since version 101. */
  read: () =>
    message("read", {
      request: count(),
      since: z.optional(count()),
      tail: z.optional(count()),
      follow: z.boolean(),
    }),
  /** Answered with `subscribed`, then each `event` until `done`. Since version 101. */
  events: () => message("events", { request: count(), fromStart: z.boolean() }),
  /** Resizes a session that no terminal is attached to. Since version 101. */
  setSize: () => message("setSize", { request: count(), size: size() }),
  /** Since version 102. */
  rename: () => message("rename", { request: count(), name: startShape().name }),
  detach: () =>
    message("detach", {
      request: count(),
      /** Whether only the terminal that typed last is meant. Since version 102. */
      leadOnly: z.optional(z.boolean()),
    }),
  /** Has the terminal that typed last sent `move`. Since version 102. */
  switch: () => message("switch", { request: count(), to: z.optional(z.string()) }),
  status: () =>
    message("status", {
      request: count(),
      /** Whether to give the session's facts too. Since version 102. */
      facts: z.optional(z.boolean()),
    }),
  cancel: () => message("cancel", { request: count() }),
};

const TO_CLIENT = {
  started: () =>
    message("started", {
      record: z.string(),
      tie: z.string(),
      /** Since version 101. */
      consoleHost: z.optional(
        z.object({ kind: startShape().consoleHost, reason: z.string(), isFallback: z.boolean() }),
      ),
    }),
  committed: () => message("committed", {}),
  /** The start failed and has been undone, or the connection is not taken. */
  failed: () => message("failed", { step: z.optional(z.string()), reason: z.string() }),

  attached: () => message("attached", { id: count(), warnings: strings() }),
  warning: () => message("warning", { text: z.string() }),
  /** Output was skipped. Blank the screen and reset the modes: the whole picture follows. */
  repaint: () => message("repaint", {}),
  /** All output from before `away` has been sent. Since version 102. */
  paused: () => message("paused", {}),
  /** Go to the session with this address, or else let the user choose. Since version 102. */
  move: () => message("move", { to: z.optional(z.string()) }),
  // One of these three ends an attachment.
  displaced: () => message("displaced", {}),
  detached: () => message("detached", {}),
  exited: () => message("exited", { code: count() }),

  /** A long screen comes in parts, of which `done` has the last. Since version 101. */
  part: () => message("part", { request: count(), screen: z.string() }),
  // These three are since version 101.
  /** `text` may end within a line. `cursor` is the number of the first line that has not ended. */
  lines: () =>
    message("lines", { request: count(), text: z.string(), cursor: count(), dropped: count() }),
  subscribed: () => message("subscribed", { request: count() }),
  event: () => message("event", { request: count(), time: z.number(), event: happeningSchema() }),
  done: () =>
    message("done", {
      request: count(),
      screen: z.optional(z.string()),
      exitCode: z.optional(count()),
      wasAttached: z.optional(z.boolean()),
      /** The addresses of the sessions that this one is being shown in. */
      shownIn: z.optional(strings()),
      // Since version 101.
      outcome: z.optional(outcome()),
      /** What the mouse was waiting for when time ran out. */
      awaited: z.optional(z.string()),
      ran: z.optional(execEndingSchema()),
      /** The status of the shell's last command, if its prompt was waited for. */
      lastStatus: z.optional(count()),
      /** How many lines the limits of the history that was asked for have dropped. */
      dropped: z.optional(count()),
      /** Since version 102. */
      facts: z.optional(facts()),
    }),
  refused: () =>
    message("refused", {
      request: count(),
      why: z.enum(["usage", "timeout", "failure"]),
      reason: z.string(),
      screen: z.optional(z.string()),
    }),
};

type Schemas = Readonly<Record<string, () => z.ZodMiniType>>;

/** Input on its way to the app, or output on its way to a terminal. */
export interface Bytes {
  readonly type: "bytes";
  readonly bytes: Uint8Array;
}

export type ToSupervisor =
  | Bytes
  | z.output<ReturnType<typeof TO_SUPERVISOR[keyof typeof TO_SUPERVISOR]>>;
export type ToClient = Bytes | z.output<ReturnType<typeof TO_CLIENT[keyof typeof TO_CLIENT]>>;
export type Message<T extends (ToSupervisor | ToClient)["type"]> = Extract<
  ToSupervisor | ToClient,
  { type: T }
>;

/** A message that gets `done` or `refused`. */
export type Request = Message<
  | "perform"
  | "exec"
  | "drive"
  | "peek"
  | "read"
  | "events"
  | "setSize"
  | "rename"
  | "detach"
  | "status"
  | "switch"
>;

function reader<M>(schemas: Schemas): (frame: WireFrame) => M | Bytes {
  const built = new Map<string, z.ZodMiniType>();
  return ({ kind, body }) => {
    if (kind === BYTES_FRAME) return { type: "bytes", bytes: body };
    if (kind !== JSON_FRAME) throw new ProtocolError(`A frame is of the unknown kind ${kind}`);
    const value = parseJsonBody(body) as { type?: unknown } | null;
    const type = value?.type;
    if (typeof type !== "string" || !Object.hasOwn(schemas, type)) {
      throw new ProtocolError("A message is of an unknown type");
    }
    if (!built.has(type)) built.set(type, schemas[type]());
    const { success, data, error } = z.safeParse(built.get(type)!, value);
    if (success) return data as M;
    throw new ProtocolError(`A ${type} message has a bad ${error.issues[0].path.join(".")}`);
  };
}

export const readToSupervisor: (frame: WireFrame) => ToSupervisor = reader(TO_SUPERVISOR);
export const readToClient: (frame: WireFrame) => ToClient = reader(TO_CLIENT);
