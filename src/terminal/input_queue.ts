import type { Chord } from "../keys/chord.ts";
import { encodeKey, encodePaste, encodeText } from "../keys/encode.ts";
import { type Clock, sleep } from "../ports/clock.ts";
import type { AppInput } from "./app_input.ts";
import type { ScreenModel } from "./screen_model.ts";

/** Agents' TUIs take an Enter within about 120 ms of a burst of text for part of a paste. */
export const QUIET_MS = 150;
/** How long an app may take to show text at all, or go on drawing, before Enter follows anyway. */
const PATIENCE_MS = 500;
const PATIENCE_MS_PER_CHARACTER = 0.5;
const LONGEST_PATIENCE_MS = 10_000;
/** An app that reads Escape together with the next key takes the two for an Alt chord. */
const AFTER_ESCAPE_MS = 50;

export interface Typing {
  readonly text: string;
  readonly paste: boolean;
  readonly keys: readonly Chord[];
}

export interface TypingHooks {
  /** Disposed when the request has run out of time or been withdrawn. Typing then stops. */
  readonly scope: DisposableStack;
  /** The text, if there is any, is stroke 0, and each key is another. */
  beforeStroke(index: number, isLast: boolean): Promise<void>;
}

function isBurst(stroke: string | Chord | undefined): stroke is string {
  return typeof stroke === "string" && stroke.length > 1;
}

/** Types for scripts, one request at a time, in the encoding and at the pace that the app needs. */
export class InputQueue {
  #clock: Clock;
  #mirror: ScreenModel;
  #input: AppInput;
  /** The requests that wait their turn. */
  #jobs = new Set<() => Promise<void>>();
  #isTyping = false;
  /** An app cannot tell where one request ends and the next begins, so these outlast them. */
  #escapeEndsAt = -Infinity;
  #burstEndsAt = -Infinity;

  constructor(clock: Clock, mirror: ScreenModel, input: AppInput) {
    this.#clock = clock;
    this.#mirror = mirror;
    this.#input = input;
  }

  type(typing: Typing, hooks: TypingHooks): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const job = () => this.#type(typing, hooks).then(resolve, reject);
    // Behind an app that takes no input, the text of abandoned requests would pile up.
    hooks.scope.defer(() => this.#jobs.delete(job));
    this.#jobs.add(job);
    if (!this.#isTyping) this.#work();
    return promise;
  }

  async #work(): Promise<void> {
    this.#isTyping = true;
    for (const job of this.#jobs) {
      this.#jobs.delete(job);
      await job();
    }
    this.#isTyping = false;
  }

  async #type({ text, paste, keys }: Typing, hooks: TypingHooks): Promise<void> {
    const strokes = text === "" ? keys : [text, ...keys];
    for (const [index, stroke] of strokes.entries()) {
      const previous = strokes[index - 1];
      const isEnter = stroke.at(-1) === "Enter";
      const needsQuiet = isEnter && !this.#input.takesEnterAtOnce;
      if (isEnter && isBurst(previous)) await this.#settle(previous.length, needsQuiet);
      const pause = Math.max(this.#escapeEndsAt, needsQuiet ? this.#burstEndsAt : -Infinity) -
        this.#clock.now();
      if (pause > 0) await sleep(this.#clock, pause);

      if (hooks.scope.disposed) return;
      await hooks.beforeStroke(index, index === strokes.length - 1);
      // Read for each stroke, since the one before may have changed them.
      const { modes } = this.#mirror.screen;
      await this.#input.write(
        typeof stroke !== "string"
          ? encodeKey(stroke, modes)
          : (paste ? encodePaste : encodeText)(stroke, modes),
      );
      if (stroke.at(-1) === "Escape") this.#escapeEndsAt = this.#clock.now() + AFTER_ESCAPE_MS;
      if (isBurst(stroke)) this.#burstEndsAt = this.#clock.now() + QUIET_MS;
    }
  }

  /** Waits until the app has shown the text and, if need be, gone quiet. We can see no more of it. */
  async #settle(length: number, needsQuiet: boolean): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const patience = Math.min(
      PATIENCE_MS + length * PATIENCE_MS_PER_CHARACTER,
      LONGEST_PATIENCE_MS,
    );
    let quiet: Disposable | undefined;
    using _limit = this.#clock.after(patience, resolve);
    using _output = this.#mirror.changes.add(() => {
      if (!needsQuiet) return resolve();
      quiet?.[Symbol.dispose]();
      quiet = this.#clock.after(QUIET_MS, resolve);
    });
    await promise;
    quiet?.[Symbol.dispose]();
  }
}
