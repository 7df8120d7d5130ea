// What the two ends of `--host` say to each other, in frames on ssh's standard input and output.
//
// The two may be of different releases. `hello` and `join` never change, so that they can agree on
// a version or say which to upgrade. Readers ignore fields that they do not know.

import * as z from "zod/mini";
import { sizeSchema } from "../../support/size.ts";
import { parseJsonBody, ProtocolError, type WireFrame } from "../protocol/frames.ts";
import { message } from "../protocol/message_schema.ts";

/** The hidden command that ssh runs. */
export const FAR_END_ROLE = "__remote";

/** The far end writes this before its first frame. What comes earlier is from the login shell. */
export const GREETING: Uint8Array = new TextEncoder().encode("\ndure: frames follow\n");

/** The versions of this protocol that this dure speaks. */
export const LINK_VERSIONS = { oldest: 1, newest: 1 } as const;

/** Frames with no body, which the two ends of one connection exchange. */
export const HEARTBEAT_FRAME = 1;
export const GOODBYE_FRAME = 2;
const MESSAGE_FRAME = 3;
/** Output travels as bare UTF-8, in a frame of this kind plus its place in the list. */
const FIRST_TEXT_FRAME = 4;
const TEXT_TYPES = ["screen", "stdout", "stderr"] as const;

/** The most output in one message, in UTF-16 code units. */
export const TEXT_LENGTH = 64 * 1024;

const count = () => z.int().check(z.gte(0));
/** The pipe on which a far end waits for its next link. */
const place = () => ({ address: z.string().check(z.maxLength(256)), pid: count() });
/** How many of the peer's numbered messages have been carried out. */
const ack = () => message("ack", { received: count() });

const toFarEnd = z.discriminatedUnion("type", [
  /** The first message on each link. It is answered with `ack`, or with `gone`. */
  message("join", { ...place(), version: count(), received: count() }),
  ack(),
  /** Not numbered, and so never sent again: a key that is late does more harm than a lost one. */
  message("keys", { text: z.string(), isCut: z.boolean() }),

  // The rest are numbered.
  message("start", {
    args: z.array(z.string()),
    /** All of standard input, if the command line asks for it. */
    input: z.optional(z.string()),
    /** How the user would begin another command for the same machine. */
    prefix: z.string(),
    /** How long to wait for the next link. */
    reconnectMs: z.number().check(z.gte(0)),
    size: z.optional(sizeSchema()),
    /** Whether both standard input and output are a terminal. */
    isInteractive: z.boolean(),
    isTerminal: z.object({ stdout: z.boolean(), stderr: z.boolean() }),
    noColor: z.boolean(),
    /** The session that the local end runs in. It may be on the far end's machine. */
    within: z.optional(z.string()),
  }),
  message("resize", { size: sizeSchema() }),
  /** Nobody reads standard output any more. */
  message("unread", {}),
  message("flushed", {}),
  /** The user has interrupted the command. */
  message("quit", {}),
]);

const toLocalEnd = z.discriminatedUnion("type", [
  message("hello", { ...place(), release: z.string(), oldest: count(), newest: count() }),
  /** The far end that was to be joined has ended. */
  message("gone", {}),
  /** The far end cannot go on, and another link would not help. */
  message("failed", { reason: z.string() }),
  ack(),

  // The rest are numbered, as is output.
  message("takeOver", {}),
  message("release", {}),
  /** Answered with `flushed`, once all output before it has been written. */
  message("flush", {}),
  message("exit", { status: z.int().check(z.gte(-(2 ** 31)), z.lt(2 ** 32)) }),
]);

export interface TextMessage {
  readonly type: typeof TEXT_TYPES[number];
  readonly text: string;
}

export type ToFarEnd = z.output<typeof toFarEnd>;
export type ToLocalEnd = z.output<typeof toLocalEnd> | TextMessage;
export type LinkMessage<T extends (ToFarEnd | ToLocalEnd)["type"]> = Extract<
  ToFarEnd | ToLocalEnd,
  { type: T }
>;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function linkFrame(message: ToFarEnd | ToLocalEnd): WireFrame {
  const index = (TEXT_TYPES as readonly string[]).indexOf(message.type);
  return index < 0
    ? { kind: MESSAGE_FRAME, body: encoder.encode(JSON.stringify(message)) }
    : { kind: FIRST_TEXT_FRAME + index, body: encoder.encode((message as TextMessage).text) };
}

/** @throws {ProtocolError} */
export function readToFarEnd(frame: WireFrame): ToFarEnd {
  return readMessage(toFarEnd, frame);
}

/** @throws {ProtocolError} */
export function readToLocalEnd(frame: WireFrame): ToLocalEnd {
  const type = TEXT_TYPES[frame.kind - FIRST_TEXT_FRAME];
  return type ? { type, text: decoder.decode(frame.body) } : readMessage(toLocalEnd, frame);
}

export function outOfPlace({ type }: { readonly type: string }): ProtocolError {
  return new ProtocolError(`The message "${type}" came out of place`);
}

function readMessage<M>(schema: z.ZodMiniType<M>, { kind, body }: WireFrame): M {
  if (kind !== MESSAGE_FRAME) throw new ProtocolError(`A frame is of the unknown kind ${kind}`);
  const { success, data, error } = z.safeParse(schema, parseJsonBody(body));
  if (success) return data;
  throw new ProtocolError(`A message has a bad ${error.issues[0].path.join(".") || "form"}`);
}
