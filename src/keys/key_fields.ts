// The fields that the kitty protocol, modifyOtherKeys and xterm's function keys have in common.

import { RELEASE } from "./extended_encoding.ts";

/** Caps Lock and Num Lock in a kitty modifier field. */
const LOCKS = 64 | 128;

/** After `CSI`: `code:shifted:base ; modifiers:event ; rest` and the final character. */
const KEY_FIELDS = /^(\d*)(?::(\d*))?(?::(\d*))?(?:;(\d*)(?::(\d*))?)?(?:;([\d:]*))?([u~A-S])$/;

export interface KeyFields {
  /** With the final character `u`, a code point. */
  readonly code: number;
  readonly final: string;
  /** The code point with Shift, or 0 if it is not given. */
  readonly shifted: number;
  /** The code point of the same key on a US keyboard, or 0 if it is not given. */
  readonly base: number;
  readonly modifiers: number;
  readonly down: boolean;
  /** The code points that the key types, where the terminal says. */
  readonly typed: readonly number[];
  /** Whether it is `CSI 27 ; modifiers ; code ~`, in which Shift has already changed the code. */
  readonly isOtherKey: boolean;
}

/** Undefined unless `sequence` is exactly one key in such a form. */
export function decodeKeyFields(sequence: string): KeyFields | undefined {
  const fields = sequence.startsWith("\x1b[") ? KEY_FIELDS.exec(sequence.slice(2)) : null;
  if (!fields) return undefined;
  const [, first, shifted = 0, base = 0, held, event, last, ending] = fields;
  const isOtherKey = first === "27" && ending === "~";
  return {
    code: Number(isOtherKey ? last : first || 1),
    final: isOtherKey ? "u" : ending,
    shifted: Number(shifted),
    base: Number(base),
    modifiers: (Number(held || 1) - 1) & ~LOCKS,
    down: Number(event) !== RELEASE,
    typed: isOtherKey || !last ? [] : last.split(":").map(Number),
    isOtherKey,
  };
}
