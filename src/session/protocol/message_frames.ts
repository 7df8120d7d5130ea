import type { WireFrame } from "./frames.ts";
import type { ToClient, ToSupervisor } from "./messages.ts";

/** The terminal's own bytes travel bare. Everything else is JSON. */
export const BYTES_FRAME = 100;
export const JSON_FRAME = 101;

const encoder = new TextEncoder();

export function toFrame(message: ToSupervisor | ToClient): WireFrame {
  return message.type === "bytes"
    ? { kind: BYTES_FRAME, body: message.bytes }
    : { kind: JSON_FRAME, body: encoder.encode(JSON.stringify(message)) };
}
