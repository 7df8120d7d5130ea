import type { Clock } from "../../ports/clock.ts";
import { type Query, replyKind, STATUS_SUPPORT } from "../../screen/query.ts";

/** Longer than a round trip on a bad link, and shorter than apps wait before they give up. */
export const SILENCE_MS = 1000;
/** More unanswered queries than this come from a file of noise, not from an app that waits. */
const MAX_OPEN = 1024;

interface Open {
  readonly query: Query;
  readonly timer: Disposable;
}

/**
 * Sees to it that each of the app's queries gets exactly one answer: one terminal's while it
 * leads and speaks, and otherwise the model's.
 */
export class QueryRouter {
  #clock: Clock;
  #tellApp: (reply: string) => void;
  /** Sent to the terminal and not answered by anyone, oldest first. */
  #open: Open[] = [];
  /** By kind: how many of the terminal's replies to drop, because the model has given them. */
  #owed = new Map<string, { count: number; universal: boolean }>();

  constructor(clock: Clock, tellApp: (reply: string) => void) {
    this.#clock = clock;
    this.#tellApp = tellApp;
  }

  /** @param wasRelayed Whether a terminal was sent the query too. */
  asked(query: Query, wasRelayed: boolean): void {
    if (query.answer === undefined) return;
    if (!wasRelayed || query.kind === STATUS_SUPPORT) return this.#tellApp(query.answer);
    const open = { query, timer: this.#clock.after(SILENCE_MS, () => this.#expire(open)) };
    if (this.#open.push(open) > MAX_OPEN || this.#isSilent) this.terminalSilent();
  }

  /** Takes a reply from the terminal while it leads. */
  replied(reply: string): void {
    const kind = replyKind(reply) ?? "";
    if (kind === STATUS_SUPPORT || this.dropLate(reply)) return;
    // Terminals answer in order, so earlier queries are ones that this terminal does not know.
    this.#take(this.#open.findIndex(({ query }) => query.kind === kind) + 1);
    this.#tellApp(reply);
  }

  /** Takes note of a reply that the app does not get. True if the model has given it already. */
  dropLate(reply: string): boolean {
    const kind = replyKind(reply) ?? "";
    const owed = this.#owed.get(kind);
    if (owed && --owed.count === 0) this.#owed.delete(kind);
    return owed !== undefined;
  }

  /** The terminal has stopped or has lost the lead, but may answer after all. */
  terminalSilent(): void {
    for (const { kind, answer, universal } of this.#take(this.#open.length)) {
      this.#tellApp(answer!);
      const count = (this.#owed.get(kind)?.count ?? 0) + 1;
      if (count > 1 || this.#owed.size < MAX_OPEN) this.#owed.set(kind, { count, universal });
    }
  }

  /** It has yet to answer something that every terminal answers. */
  get #isSilent(): boolean {
    return this.#owed.values().some(({ universal }) => universal);
  }

  #expire(open: Open): void {
    if (open.query.universal) return this.terminalSilent();
    // A terminal may just not know this one. The app has moved on, and would take an answer now for
    // keys. Only a universal query behind it can still show that the terminal is gone.
    if (this.#open.some(({ query }) => query.universal)) return;
    this.#open = this.#open.filter((other) => other !== open);
  }

  #take(count: number): Query[] {
    return this.#open.splice(0, count).map(({ query, timer }) => {
      timer[Symbol.dispose]();
      return query;
    });
  }
}
