import type { Clock } from "../../ports/clock.ts";
import { UsageError } from "../../support/errors.ts";

/** Decides one wait as output arrives. */
export interface Watcher extends Disposable {
  /** Whether the condition has held. Call it at the start, and after each write or resize. */
  check(): boolean;
  /**
   * Says that the text is being typed and the key that submits it is still to come, so that what
   * shows beside it can only be a suggestion. Dispose of the result just before sending that key.
   */
  typing(): Disposable;
  /**
   * Resolves when the condition first holds, which can be between two checks: idle time passes, or
   * what might have been half a repaint turns out to last. Never for `{ exit }`, which is the
   * owner's to decide, and never after disposal.
   */
  readonly met: Promise<void>;
  /** Resolves, in place of `met`, if a regex proves too slow to go on with. Neither ever rejects. */
  readonly failed: Promise<UsageError>;
}

/** What one look at the screen shows. `maybe` becomes `yes` if it lasts. */
export type MatchState = "yes" | "maybe" | "no";

/** What might be half a repaint, or a passing suggestion, counts once it has lasted this long. */
export const CONFIRM_MS = 250;

/** The state that every kind of wait shares: whether it is met, and a timer that would meet it. */
export class MonitorState implements Watcher {
  onCheck = (): void => {};
  onTyping: ((typing: boolean) => void) | undefined;
  /** Disposed as soon as the wait is over. */
  readonly listeners = new DisposableStack();
  #clock: Clock;
  #met = Promise.withResolvers<void>();
  #failed = Promise.withResolvers<UsageError>();
  #isMet = false;
  #timer: Disposable | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get met(): Promise<void> {
    return this.#met.promise;
  }

  get failed(): Promise<UsageError> {
    return this.#failed.promise;
  }

  check(): boolean {
    this.attempt(this.onCheck);
    return this.#isMet;
  }

  /** Runs `step` unless the wait is over. A refusal ends the wait, not the write that it is in. */
  attempt(step: () => void): void {
    if (this.listeners.disposed) return;
    try {
      step();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.#failed.resolve(error);
      this[Symbol.dispose]();
    }
  }

  typing(): Disposable {
    this.onTyping?.(true);
    return {
      [Symbol.dispose]: () => {
        if (!this.onTyping) return;
        this.onTyping(false);
        this.check();
      },
    };
  }

  decide(verdict: MatchState): void {
    if (verdict === "yes") this.meet();
    else if (verdict === "no") this.#stopTimer();
    else if (!this.#timer) this.restart(CONFIRM_MS);
  }

  /** Meets the wait in `ms`, unless something else is decided first. */
  restart(ms: number): void {
    this.#stopTimer();
    this.#timer = this.#clock.after(ms, () => this.meet());
  }

  meet(): void {
    this.#isMet = true;
    this.#met.resolve();
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#stopTimer();
    this.listeners.dispose();
  }

  #stopTimer(): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
  }
}
