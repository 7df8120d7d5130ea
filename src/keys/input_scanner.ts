// deno-lint-ignore-file no-control-regex -- the input is made of control sequences
import { replyKind } from "../screen/query.ts";
import { ALT, type Chord, CONTROL } from "./chord.ts";
import { DetachKey } from "./detach_key.ts";
import { PASTE_END, PASTE_START } from "./encode.ts";
import { decodeKeyRecord } from "./key_record.ts";

export { parseDetachKey } from "./detach_key.ts";

/** A stretch of what the user's terminal sent. */
export interface Piece {
  /**
   * - `input`: keys, mouse reports and pastes.
   * - `report`: a focus report, which is no sign that a person is there.
   * - `reply`: exactly one answer to a query.
   * - `detach`, `switch`: one of the {@link HotKeys}.
   */
  readonly kind: "input" | "report" | "reply" | "detach" | "switch";
  readonly text: string;
}

/** The keys that dure keeps from the app. */
export interface HotKeys {
  readonly detachKey?: Chord;
  readonly switchKey?: Chord;
}

/** An unfinished sequence longer than this is passed on as input. Real ones are under 100. */
export const MAX_HELD_LENGTH = 16_384;

const SEQUENCE = new RegExp(
  "\x1b(?:" + [
    /\[M[^\x00-\x1f]{3}/, // A mouse report in the default encoding.
    /\[(?!M)[ -?]*[@-~]/,
    /O[\d;]*[@-~]/,
    /[\]P_^X][^\x00-\x1f]*(?:\x07|\x1b\\)/,
    /[^\x1b[O\]P_^X\ud800-\udbff]/, // A key with Alt.
  ].map(({ source }) => source).join("|") + ")",
  "y",
);

const UNFINISHED = /\x1b(?:\[M[^\x00-\x1f]{0,2}|\[[ -?]*|O[\d;]*|[\]P_^X][^\x00-\x1f]*\x1b?)?$/y;

/** A key record with no virtual key: a bare character. */
const BARE_RECORD = /\x1b\[0?;[\d;]{0,32}_/g;
const UNFINISHED_BARE_RECORD = /\x1b(?:\[0?(?:;[\d;]{0,32})?)?$/;
const LONGEST_BARE_RECORD = 37;

/** Splits the text read from a terminal, in any chunking, into pieces of whole sequences. */
export class InputScanner {
  #hotKeys: (readonly [kind: "detach" | "switch", key: DetachKey])[];
  /** Finds the next character that is not plain input. */
  #special: RegExp;
  /** The end of the raw text, when it may yet become a bare record. */
  #heldRaw = "";
  /** The end of the unwrapped text, when it is an unfinished sequence. */
  #held = "";
  #pasting = false;
  /** The start of what may be the paste's end marker, if a flush has already passed it on. */
  #flushedMarker = "";
  #pieces: Piece[] = [];

  constructor({ detachKey, switchKey }: HotKeys = {}) {
    this.#hotKeys = ([["detach", detachKey], ["switch", switchKey]] as const)
      .flatMap(([kind, chord]) => chord ? [[kind, new DetachKey(chord)] as const] : []);
    const characters = this.#hotKeys.map(([, { legacy }]) => legacy.length === 1 ? legacy : "");
    this.#special = new RegExp(`[\x1b${characters.join("")}]`, "g");
  }

  /** Whether an unfinished sequence is held back. If no more comes soon, call {@link flush}. */
  get holding(): boolean {
    return this.#heldRaw !== "" || this.#held !== "";
  }

  /** Whether what is held is a whole key as it stands: Escape, or Alt+[ and its like. */
  get holdingKey(): boolean {
    const held = this.#held + this.#heldRaw;
    return !this.#pasting && held.length <= 2 && held[0] === "\x1b";
  }

  push(text: string): Piece[] {
    const raw = this.#heldRaw + text;
    this.#heldRaw = UNFINISHED_BARE_RECORD.exec(raw.slice(-LONGEST_BARE_RECORD))?.[0] ?? "";
    this.#scan(raw.slice(0, raw.length - this.#heldRaw.length).replace(BARE_RECORD, unwrap));
    return this.#pieces.splice(0);
  }

  /** Gives up waiting, and passes on what is held as input. A lone ESC is the Escape key. */
  flush(): Piece[] {
    this.#scan(this.#heldRaw);
    this.#emit("input", this.#held);
    if (this.#pasting) this.#flushedMarker += this.#held;
    this.#heldRaw = this.#held = "";
    return this.#pieces.splice(0);
  }

  #scan(more: string): void {
    const text = this.#held + more;
    // Half a surrogate pair would be written as a replacement character.
    const whole = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(0, -1) : text;
    let at = 0;
    while (at < whole.length) {
      const next = this.#pasting ? this.#scanPaste(whole, at) : this.#scanKeys(whole, at);
      if (next === at) break;
      at = next;
    }
    this.#held = text.slice(at);
  }

  /** Takes plain input or one sequence, and returns where it ends: `at` if it is unfinished. */
  #scanKeys(text: string, at: number): number {
    this.#special.lastIndex = at;
    const special = this.#special.exec(text)?.index ?? text.length;
    if (special > at) {
      this.#emit("input", text.slice(at, special));
      return special;
    }

    const complete = sequenceAt(text, at);
    UNFINISHED.lastIndex = at;
    if (!complete && text.length - at <= MAX_HELD_LENGTH && UNFINISHED.test(text)) return at;
    const sequence = complete ?? text[at];

    const kind = this.#kindOf(sequence);
    if (kind) this.#emit(kind, sequence);
    this.#pasting = sequence === PASTE_START;
    return at + sequence.length;
  }

  /** Undefined for the release of a hot key. */
  #kindOf(sequence: string): Piece["kind"] | undefined {
    for (const [kind, key] of this.#hotKeys) {
      const stroke = key.read(sequence);
      if (stroke) return stroke === "press" ? kind : undefined;
    }
    return kindOf(sequence);
  }

  #scanPaste(text: string, at: number): number {
    const flushed = this.#flushedMarker;
    const rest = flushed + text.slice(at);
    const marker = rest.indexOf(PASTE_END);
    let end = marker + PASTE_END.length;
    if (marker < 0) {
      const escape = rest.lastIndexOf("\x1b");
      end = escape >= 0 && PASTE_END.startsWith(rest.slice(escape)) ? escape : rest.length;
    }
    if (end <= flushed.length) {
      if (end > 0) this.#flushedMarker = "";
      return at;
    }
    this.#emit("input", rest.slice(flushed.length, end));
    this.#flushedMarker = "";
    this.#pasting = marker < 0;
    return at + end - flushed.length;
  }

  #emit(kind: Piece["kind"], text: string): void {
    if (text === "") return;
    const merges = kind === "input" && this.#pieces.at(-1)?.kind === "input";
    this.#pieces.push({ kind, text: merges ? this.#pieces.pop()!.text + text : text });
  }
}

/** The whole escape sequence that starts at `at`, if one does. */
export function sequenceAt(text: string, at: number): string | undefined {
  SEQUENCE.lastIndex = at;
  return SEQUENCE.exec(text)?.[0];
}

function kindOf(sequence: string): Piece["kind"] {
  if (sequence === "\x1b[I" || sequence === "\x1b[O") return "report";
  // Key records are nearly all of the input, and none is a reply.
  return sequence.endsWith("_") || replyKind(sequence) === undefined ? "input" : "reply";
}

/** Older console hosts wrap each character of a reply, mouse report or paste marker in a record. */
function unwrap(sequence: string): string {
  const { unit, down, modifiers, repeats } = decodeKeyRecord(sequence)!;
  if (unit === 0 || unit > 0xffff || modifiers & (ALT | CONTROL) || repeats > 1) return sequence;
  return down ? String.fromCharCode(unit) : "";
}
