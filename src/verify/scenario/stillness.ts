import type { Clock } from "../../ports/clock.ts";

export interface Patience {
  /** How long a picture must last to count as still. */
  readonly quietMs: number;
  /** When to stop waiting for that. */
  readonly giveUpMs: number;
}

/**
 * Tells when a screen has stopped changing. A wait for silence would not do: many apps paint the
 * same picture again on every tick.
 */
export class Stillness implements Disposable {
  /** Set when the picture has lasted, or when patience has run out. */
  state: "waiting" | "still" | "gave up" = "waiting";
  #clock: Clock;
  #patience: Patience;
  #picture: string | undefined;
  #quiet: Disposable | undefined;
  #giveUp: Disposable | undefined;

  constructor(clock: Clock, patience: Patience) {
    this.#clock = clock;
    this.#patience = patience;
  }

  /**
   * Whether the wait is over, given the screen now.
   *
   * @param onOver Called when time alone ends the wait.
   */
  look(picture: string, onOver: () => void): boolean {
    const endAfter = (ms: number, state: Stillness["state"]) =>
      this.#clock.after(ms, () => {
        this[Symbol.dispose]();
        this.state = state;
        onOver();
      });
    if (this.state !== "waiting") return true;
    this.#giveUp ??= endAfter(this.#patience.giveUpMs, "gave up");
    if (picture !== this.#picture) {
      this.#picture = picture;
      this.#quiet?.[Symbol.dispose]();
      // A blank screen is that of an app that has yet to draw, however long it has lasted.
      if (picture.trim() !== "") this.#quiet = endAfter(this.#patience.quietMs, "still");
    }
    return false;
  }

  [Symbol.dispose](): void {
    this.#quiet?.[Symbol.dispose]();
    this.#giveUp?.[Symbol.dispose]();
  }
}
