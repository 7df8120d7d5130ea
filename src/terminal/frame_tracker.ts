import type { Clock } from "../ports/clock.ts";
import { Listeners } from "../support/listeners.ts";
import type { ScreenModel } from "./screen_model.ts";

/** A synchronized update that its app never ends is over after this long. */
export const FRAME_TIMEOUT_MS = 1000;

/**
 * Tells when the screen holds a whole frame. Between the start and the end of a synchronized update
 * (mode 2026) a terminal shows nothing new, so nobody may look at the model then either.
 */
export class FrameTracker implements Disposable {
  /** Called when the screen may have changed and is whole. That can be in the middle of a write. */
  readonly changes: Listeners = new Listeners();
  #isOpen = false;
  #timeout: Disposable | undefined;

  constructor(model: ScreenModel, clock: Clock) {
    model.updates.add((isBeginning) => {
      if (!isBeginning) return this.#end();
      if (!this.#isOpen) this.changes.notify();
      this.#isOpen = true;
    });
    model.changes.add(() => {
      if (this.#isOpen) this.#timeout ??= clock.after(FRAME_TIMEOUT_MS, () => this.#end());
      else this.changes.notify();
    });
    model.failures.add(() => this.#end());
  }

  /** Whether the app is in the middle of a frame. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Calls `action` at once, or else when the open frame ends. */
  whenWhole(action: () => void): void {
    if (this.#isOpen) this.changes.once(action);
    else action();
  }

  /** Ends the open frame, since no more of it will come. */
  [Symbol.dispose](): void {
    this.#end();
  }

  #end(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#timeout?.[Symbol.dispose]();
    this.#timeout = undefined;
    this.changes.notify();
  }
}
