import type { Piece } from "../../keys/input_scanner.ts";
import { type Clock, LATE, RestartableTimer, within } from "../../ports/clock.ts";
import { replyKind } from "../../screen/query.ts";
import { TERMINAL_QUERIES } from "../../screen/terminal_queries.ts";
import { STALL_MS } from "../protocol/deadlines.ts";

/** A terminal that has not answered this long after attaching answers no queries. */
export const PROBE_MS = 1500;
/** On such a terminal, a key or the attach this recently is the only sign that someone is there. */
export const RECENT_MS = 60_000;

/**
 * The queries that only the terminal itself answers, by kind: its version, its size in pixels and
 * its background. An old console host answers the usual ones in the terminal's place, even when the
 * link behind it is dead.
 */
const PROOFS: ReadonlyMap<string, string> = new Map([
  ["version", "\x1b[>q"],
  ["window 4", "\x1b[14t"],
  ["color 11", "\x1b]11;?\x1b\\"],
]);

/** Replies that come this close together are passed on together. */
export const GATHER_MS = 20;

export interface ProbeOptions {
  readonly clock: Clock;
  readonly write: (text: string) => void;
  /** If given, the terminal is also asked for its colours and features. Takes all replies so far. */
  readonly onDescribed?: (replies: string[]) => void;
}

/**
 * dure's own queries to the user's terminal. Terminals answer in order, so a reply proves that all
 * output before its query has arrived. Behind a dead SSH link, a console looks the same as ever.
 */
export class TerminalProbe implements Disposable {
  #clock: Clock;
  #write: (text: string) => void;
  #askedAt: number;
  #lastKeyAt: number;
  /** By kind: what to do with the replies that are ours, oldest first. */
  #awaited = new Map<string, ((reply: string) => void)[]>();
  /** Resolves with the first kind of proof that the terminal gives. */
  #proven = Promise.withResolvers<string>();
  #proofKind: string | undefined;
  #gathering: RestartableTimer;

  /** Asks at once, so make it before any of the app's output is written. */
  constructor({ clock, write, onDescribed }: ProbeOptions) {
    const replies: string[] = [];
    this.#clock = clock;
    this.#write = write;
    this.#askedAt = this.#lastKeyAt = clock.now();
    this.#gathering = new RestartableTimer(clock, () => onDescribed?.(replies));
    const queries = new Map([...PROOFS, ...onDescribed ? TERMINAL_QUERIES : []]);
    for (const kind of queries.keys()) {
      this.#awaited.set(kind, [(reply) => {
        if (PROOFS.has(kind)) this.#proven.resolve(this.#proofKind ??= kind);
        replies.push(reply);
        this.#gathering.restart(GATHER_MS);
      }]);
    }
    write([...queries.values()].join(""));
  }

  /** Takes a piece of the terminal's input. True if it was a reply to us, and is not the app's. */
  take({ kind, text }: Piece): boolean {
    if (kind === "input") this.#lastKeyAt = this.#clock.now();
    const handle = kind === "reply" ? this.#awaited.get(replyKind(text)!)?.shift() : undefined;
    handle?.(text);
    return handle !== undefined;
  }

  /**
   * Whether all that has been written can be taken as seen. Where no reply can prove that, only a
   * success is, and only with a recent sign of someone.
   */
  async confirm(isSuccess: boolean): Promise<boolean> {
    const kind = await this.#kindOfProof();
    if (kind !== undefined) return await this.#roundTrip(kind, STALL_MS);
    return isSuccess && this.#clock.now() - this.#lastKeyAt < RECENT_MS;
  }

  /** Waits for replies that may still be on the way, which the shell would take for typing. */
  async settle(): Promise<void> {
    if (this.#clock.now() - this.#askedAt < PROBE_MS) await this.drain();
  }

  /** Waits for the replies to all that has been written, the app's queries included. */
  async drain(): Promise<void> {
    const kind = await this.#kindOfProof();
    if (kind !== undefined) await this.#roundTrip(kind, PROBE_MS);
  }

  [Symbol.dispose](): void {
    this.#gathering[Symbol.dispose]();
  }

  async #kindOfProof(): Promise<string | undefined> {
    const left = this.#askedAt + PROBE_MS - this.#clock.now();
    if (!this.#proofKind && left > 0) await within(this.#clock, left, this.#proven.promise);
    return this.#proofKind;
  }

  async #roundTrip(kind: string, limitMs: number): Promise<boolean> {
    const reply = new Promise<string>((resolve) => this.#awaited.get(kind)!.push(resolve));
    this.#write(PROOFS.get(kind)!);
    return await within(this.#clock, limitMs, reply) !== LATE;
  }
}
