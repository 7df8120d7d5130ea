// deno-lint-ignore-file no-control-regex

/**
 * Our reply to DA1. Console hosts from 1.22 hold the app for 3 s unless it has level 61 and a
 * feature. Feature 28 would make the host use rectangle operations.
 */
export const PRIMARY_ATTRIBUTES = "\x1b[?61;22c";

/** A question in an app's output, which the app may be waiting on. */
export interface Query {
  /** The same for a query and the reply to it: see {@linkcode replyKind}. */
  readonly kind: string;
  /** The model's reply. Undefined where only a real terminal could know. */
  readonly answer: string | undefined;
  /** Every terminal answers it, so silence means that the terminal is gone. */
  readonly universal: boolean;
}

/** The kind of the query that dure always answers itself, since dure is who reads the reports. */
export const STATUS_SUPPORT = "program-status";

/** Each kind of reply. What a pattern captures tells apart queries that can be open together. */
const REPLIES: readonly [kind: string, pattern: RegExp][] = [
  ["primary-attributes", /^\x1b\[\?[\d;]*c$/],
  ["secondary-attributes", /^\x1b\[>[\d;]*c$/],
  ["tertiary-attributes", /^\x1bP!\|/],
  ["status", /^\x1b\[[03]n$/],
  ["cursor-position", /^\x1b\[\d+;\d+R$/],
  ["extended-cursor-position", /^\x1b\[\?\d+;\d+(?:;\d+)?R$/],
  ["color-scheme", /^\x1b\[\?997;\d+n$/],
  ["mode", /^\x1b\[(\??\d+);\d+\$y$/],
  ["setting", /^\x1bP[01]\$r/],
  ["capability", /^\x1bP[01]\+r/],
  ["version", /^\x1bP>\|/],
  ["kitty-flags", /^\x1b\[\?\d+u$/],
  ["key-modifiers", /^\x1b\[>\d+;\d+m$/],
  ["color", /^\x1b\](4;\d+|1\d);/],
  ["clipboard", /^\x1b\]52;/],
  [STATUS_SUPPORT, /^\x1b\]7501;\?/],
  ["window", /^\x1b\[(\d)(?:;\d+;\d+)t$/],
  ["graphics", /^\x1b\[\?\d+;[\d;]+S$/],
];

/**
 * The {@linkcode Query.kind} that one complete input sequence answers, or undefined for a key, a
 * mouse or focus report, or anything else.
 *
 * F3 with a modifier is sent as `ESC [ 1 ; 2 R` by some terminals, exactly like a cursor position,
 * so take a sequence for a reply only while a query of its kind is open.
 */
export function replyKind(sequence: string): string | undefined {
  for (const [kind, pattern] of REPLIES) {
    const match = pattern.exec(sequence);
    if (match) return match[1] ? `${kind} ${match[1]}` : kind;
  }
}
