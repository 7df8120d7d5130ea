// The one rule: a check passes when it holds after the app has taken all input, and goes on holding
// for `settleMs`.

import { sleep } from "../../ports/clock.ts";
import type { InputState, Pseudoconsole } from "../../ports/pseudoconsole.ts";
import { ScreenCopy } from "../../terminal/locate/screen_copy.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Check } from "./checks.ts";
import { type Activity, SettleWindow } from "./settle_window.ts";

export const SAMPLE_MS = 10;
/** How many samples are kept for the next check. With fewer than it needs, it only waits longer. */
const KEPT_SAMPLES = 128;
/** A check that comes later than this after the last one does not share its time. */
const IN_A_ROW_MS = 50;

interface Sample extends Activity {
  readonly screen: ScreenCopy;
}

export interface AwaitedState {
  /** Names the state that is waited for, and gives undefined for any other. */
  stateOf(screen: ScreenCopy): string | undefined | Promise<string | undefined>;
  readonly reads?: Check["reads"];
  readonly settleMs: number;
  /** Whether it takes all of its time, and shares none with the checks before it. */
  readonly isAlone?: boolean;
  /** By when the state must have begun. It then has as long as it needs to last. */
  readonly deadlineMs: number;
}

export interface Observed {
  /**
   * - `held`: the state lasted, or is that of the app's last screen.
   * - `unmet`: it is not that of a screen that will not change.
   * - `timeout`: it did not last by the deadline.
   * - `unread`: the app has not read its input.
   */
  readonly outcome: "held" | "unmet" | "timeout" | "unread";
  /** The screen that decided. */
  readonly screen: ScreenCopy;
}

/** Samples an app's screen, together with what the system knows of the app. */
export class Observer {
  #terminal: Terminal;
  #app: Pseudoconsole;
  #copy: ScreenCopy | undefined;
  /** Those since the last input, oldest first. */
  #samples: Sample[] = [];
  #isInputPending = false;
  /** How a terminal that echoes by itself took the last input. */
  #modeAtInput: Promise<InputState | undefined> | undefined;
  #failure: { error: unknown } | undefined;

  /** The terminal's model must be ready. */
  constructor(terminal: Terminal, app: Pseudoconsole) {
    this.#terminal = terminal;
    this.#app = app;
    terminal.model.changes.add(() => this.#copy = undefined);
    terminal.model.updates.add(() => this.#copy = undefined);
    terminal.model.failures.add((error) => terminal.fail(error));
    terminal.failures.add((error) => this.#failure = { error });
  }

  /** The screen now. It is the same object for as long as there is no output. */
  get screen(): ScreenCopy {
    return this.#copy ??= ScreenCopy.of(this.#terminal.model.screen);
  }

  /** Call it before each input. What was seen before it says nothing about what comes after. */
  noteInput(): void {
    const { input } = this.#terminal;
    if (input.echoesTypeAhead) this.#modeAtInput = input.state();
    this.#isInputPending = true;
    this.#samples = [];
  }

  /** Looks once, for an app whose screen is known to be complete. */
  async lookOnce({ stateOf }: Pick<AwaitedState, "stateOf">): Promise<Observed> {
    if (this.#failure) throw this.#failure.error;
    const { screen } = this;
    return { outcome: await stateOf(screen) === undefined ? "unmet" : "held", screen };
  }

  /** @throws Whatever has stopped the terminal. */
  async observe(awaited: AwaitedState): Promise<Observed> {
    const { reads, settleMs, deadlineMs, isAlone } = awaited;
    const { clock } = this.#terminal;
    const deadline = clock.now() + deadlineMs;
    const stateOf = reads === "files" ? awaited.stateOf : rememberingLast(awaited.stateOf);
    const window = new SettleWindow(settleMs);

    let isOver = false;
    for (const sample of isAlone ? [] : this.#sharedSamples(reads)) {
      const isCurrent = sample.screen === this.#copy;
      isOver = window.add(sample, await stateOf(sample.screen)) && isCurrent;
    }
    if (isOver && this.#terminal.isRunning) {
      return { outcome: "held", screen: this.#samples.at(-1)!.screen };
    }

    for (let sample; (sample = await this.#takeSample());) {
      const { screen } = sample;
      if (window.add(sample, await stateOf(screen))) return { outcome: "held", screen };
      if (sample.atMs >= deadline && window.isBroken) {
        return { outcome: sample.hasUnreadInput ? "unread" : "timeout", screen };
      }
    }
    return await this.#isOnlyEchoed()
      ? { outcome: "unread", screen: this.screen }
      : await this.lookOnce({ stateOf });
  }

  /** The samples of the checks just before, as far as they can answer this one. */
  #sharedSamples(reads: Check["reads"]): Sample[] {
    const lastMs = this.#samples.at(-1)?.atMs ?? -Infinity;
    if (this.#terminal.clock.now() - lastMs > IN_A_ROW_MS) this.#samples = [];
    if (reads === "files") return [];
    return this.#samples.filter(({ screen }) => !reads || screen === this.#copy);
  }

  /** Gives nothing once the app has ended, and all of its output is on the screen. */
  async #takeSample(): Promise<Sample | undefined> {
    const terminal = this.#terminal;
    while (!terminal.hasExited) {
      if (this.#failure) throw this.#failure.error;
      // Asking wakes the console host, so the pause comes between this and the next question.
      const unread = this.#isInputPending && this.#app.inputState
        ? (await this.#app.inputState())?.unread
        : 0;
      await sleep(terminal.clock, SAMPLE_MS);
      if (!terminal.isRunning) continue;
      const isBusy = await this.#app.isBusy?.() || unread === undefined;
      const screen = await terminal.look(() => this.screen);
      if (!terminal.isRunning) continue;
      return this.#keep({ atMs: terminal.clock.now(), isBusy, hasUnreadInput: !!unread, screen });
    }
  }

  #keep(sample: Sample): Sample {
    this.#samples = [...this.#samples.slice(1 - KEPT_SAMPLES), sample];
    // While the console host is busy, input may still be on its way to where it would be seen.
    const calm = this.#samples.slice(-2).filter((each) => !each.isBusy && !each.hasUnreadInput);
    if (calm.length === 2) this.#isInputPending = false;
    return sample;
  }

  /** Whether an app has ended without reading a line that its terminal has echoed. */
  async #isOnlyEchoed(): Promise<boolean> {
    if (!this.#isInputPending || !(await this.#modeAtInput)?.isLineMode) return false;
    return Boolean((await this.#terminal.input.state())?.unread);
  }
}

/** A screen that has not changed is not judged again. */
function rememberingLast<T>(judge: (screen: ScreenCopy) => T): (screen: ScreenCopy) => T {
  let last: { screen: ScreenCopy; result: T } | undefined;
  return (screen) => {
    if (last?.screen !== screen) last = { screen, result: judge(screen) };
    return last.result;
  };
}
