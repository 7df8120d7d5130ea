import type { Clock } from "../../ports/clock.ts";
import type { Screen } from "../../screen/screen.ts";
import type { FrameTracker } from "../frame_tracker.ts";

/** What one look at the screen shows. `maybe` becomes `yes` if it lasts. */
export type MatchState = "yes" | "maybe" | "no";

/** What might be half a repaint, or a passing suggestion, counts once it has lasted this long. */
export const CONFIRM_MS = 250;

export interface MonitorContext {
  readonly screen: Screen;
  /** Stands still while the app's output is not being read. */
  readonly clock: Clock;
  readonly frames: Pick<FrameTracker, "isOpen" | "whenWhole">;
  /** Holds the monitor's listeners and timers. */
  readonly scope: DisposableStack;
  /** Runs a step of the wait. What that throws fails the wait, and not the write that it is in. */
  attempt(step: () => void): void;
  /** Called each time that the condition is found to hold. */
  onMet(): void;
}

/** Follows one condition as output arrives. */
export class Monitor {
  /** Looks at the screen. It is called at the start, and after each whole frame. */
  check = (): void => {};
  /** Whether the condition held at the last look. */
  holds = false;
  /** Whether it has held at any time. */
  hasHeld = false;
  /** Whether it only needs time to hold, which is so once no more output can speak against it. */
  holdsAtExit = (): boolean => this.#timer !== undefined;
  #context: MonitorContext;
  #timer: Disposable | undefined;

  constructor(context: MonitorContext) {
    this.#context = context;
    context.scope.defer(() => this.#timer?.[Symbol.dispose]());
  }

  /** Takes the result of a look. */
  decide(state: MatchState): void {
    if (state === "maybe") {
      if (this.holds) return;
      const { clock, attempt } = this.#context;
      this.#timer ??= clock.after(CONFIRM_MS, () => attempt(() => this.decide("yes")));
      return;
    }
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
    this.holds = state === "yes";
    this.hasHeld ||= this.holds;
    if (this.holds) this.#context.onMet();
  }
}
