import type { Piece } from "../../keys/input_scanner.ts";
import { type Clock, LATE, within } from "../../ports/clock.ts";
import { replyKind } from "../../screen/query.ts";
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

/**
 * dure's own queries to the user's terminal. Terminals answer in order, so a reply proves that all
 * output before its query has arrived. Behind a dead SSH link, a console looks the same as ever.
 */
export class TerminalProbe {
  #clock: Clock;
  #write: (text: string) => void;
  #askedAt: number;
  #lastKeyAt: number;
  /** By kind: what to do with the replies that are ours, oldest first. */
  #awaited = new Map<string, ((reply: string) => void)[]>();
  /** Resolves with the first kind of proof that the terminal gives. */
  #proven = Promise.withResolvers<string>();
  #proofKind: string | undefined;

  /**
   * Asks at once, so make it before any of the app's output is written.
   *
   * @param others More queries to put, by kind.
   * @param onReply Takes the answers to all of these.
   */
  constructor(
    clock: Clock,
    write: (text: string) => void,
    others: ReadonlyMap<string, string>,
    onReply: (reply: string) => void,
  ) {
    this.#clock = clock;
    this.#write = write;
    this.#askedAt = this.#lastKeyAt = clock.now();
    const queries = new Map([...others, ...PROOFS]);
    for (const kind of queries.keys()) {
      this.#awaited.set(kind, [(reply) => {
        if (PROOFS.has(kind)) this.#proven.resolve(this.#proofKind ??= kind);
        onReply(reply);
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
    if (this.#clock.now() - this.#askedAt >= PROBE_MS) return;
    const kind = await this.#kindOfProof();
    if (kind !== undefined) await this.#roundTrip(kind, PROBE_MS);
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
