import { type Clock, within } from "../../ports/clock.ts";
import type { Screen } from "../../screen/screen.ts";
import { describeUntil, type Until } from "../../terminal/wait/until.ts";
import { CONFIRM_MS, createWatcher, type Watcher } from "../../terminal/wait/watcher.ts";
import type { MarkerScanner } from "./marker.ts";

/**
 * What a step waits for: a wait condition, or a test that is tried after each piece of output. A
 * test that depends on time can call `recheck` later, to be tried again while its step lasts.
 */
export type Condition = Until | ((screen: Screen, recheck: () => void) => boolean);

export interface GoalOptions {
  readonly clock: Clock;
  /** Called when time alone may have met the goal. */
  readonly wake: () => void;
  /** Given if the step waits for a marker. */
  readonly markers?: MarkerScanner;
  readonly until?: Condition;
}

/** What ends one epoch: a marker, a condition, both, or nothing at all. */
export class Goal implements Disposable {
  #screen: Screen;
  #clock: Clock;
  #wake: () => void;
  #markers: MarkerScanner | undefined;
  #until: Condition | undefined;
  #watcher: Watcher | undefined;
  #marked: boolean;
  #holds: boolean;
  #recheckWanted = false;

  constructor(screen: Screen, { clock, wake, markers, until }: GoalOptions) {
    this.#wake = wake;
    this.#clock = clock;
    this.#screen = screen;
    this.#markers = markers;
    this.#until = until;
    this.#marked = markers === undefined;
    this.#holds = until === undefined;
  }

  /**
   * Starts to watch for a wait condition. Gives nothing to await when there is none.
   *
   * @param echo Given if the step sends input: what the app may echo, which is not its answer.
   */
  watch(echo?: string): Promise<void> | undefined {
    if (typeof this.#until !== "object" || "exit" in this.#until) return undefined;
    const options = { clock: this.#clock, afterInput: echo === undefined ? undefined : { echo } };
    return createWatcher(this.#screen, this.#until, options).then((watcher) => {
      this.#watcher = watcher;
      watcher.met.then(() => {
        this.#holds = true;
        this.#wake();
      });
    });
  }

  get met(): boolean {
    return this.#marked && this.#holds;
  }

  /** Whether the goal is met, given that the app has ended and the screen will never change. */
  async metAtExit(): Promise<boolean> {
    const until = this.#until;
    if (typeof until === "object" && ("exit" in until || "idleMs" in until)) return true;
    // The watcher may be waiting to see whether the last thing shown is there to stay.
    if (this.#watcher && !this.#holds) await within(this.#clock, CONFIRM_MS, this.#watcher.met);
    return this.met;
  }

  /** Whether nothing but a marker ends the epoch, so that it ends at the same point in any run. */
  get repeatable(): boolean {
    return this.#markers !== undefined && this.#until === undefined;
  }

  /** Words that follow "waiting for". */
  get description(): string {
    if (this.#until === undefined) return this.#markers ? "a readiness marker" : "nothing";
    const until = typeof this.#until === "object"
      ? describeUntil(this.#until)
      : "the screen to match";
    return this.#markers ? `a readiness marker and ${until}` : until;
  }

  /** Call this as the epoch begins, and after each piece of output. */
  update(): void {
    this.#marked ||= this.#markers!.take();
    this.#recheckWanted = false;
    if (typeof this.#until === "function") this.#holds = this.#until(this.#screen, this.#recheck);
    else if (this.#watcher?.check()) this.#holds = true;
  }

  /** Whether {@link update} is due although there has been no output. */
  get recheckWanted(): boolean {
    return this.#recheckWanted;
  }

  #recheck = (): void => {
    this.#recheckWanted = true;
    this.#wake();
  };

  [Symbol.dispose](): void {
    this.#watcher?.[Symbol.dispose]();
  }
}
