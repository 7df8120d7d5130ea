import { type Clock, RestartableTimer } from "../ports/clock.ts";
import type { InputState } from "../ports/pseudoconsole.ts";
import type { AppInput } from "./app_input.ts";
import type { FrameTracker } from "./frame_tracker.ts";
import { type TerminalInput, textOfInput, type Typed } from "./input.ts";
import type { ScreenModel } from "./screen_model.ts";
import { isEnter } from "./strokes.ts";
import { ScreenText } from "./wait/screen_text.ts";
import { TypedLine } from "./wait/typed_line.ts";

/** How long an app must have written nothing before Enter follows. */
export const QUIET_MS = {
  /** The echo has ended, and only suggestions may follow it. */
  ended: 25,
  /** Agents' TUIs take an Enter within about 120 ms of a burst of text for part of a paste. */
  burst: 150,
  /** The echo has begun and not ended, as when a completion or a slow machine holds it up. */
  unfinished: 400,
};

/** How long an app may take to show input at all, or go on drawing, before Enter follows anyway. */
export const ECHO_LIMIT_MS = { least: 500, perCharacter: 0.5, most: 10_000 };
/** With no echo by then, the system is asked whether anything has read the text. */
const ASK_AFTER_MS = 250;
/** On a terminal that echoes type-ahead, a line that is unread this long after Enter is that. */
const READ_WITHIN_MS = 25;

export interface EchoWaitTarget {
  readonly clock: Clock;
  readonly readingClock: Clock;
  readonly model: ScreenModel;
  readonly frames: FrameTracker;
  readonly input: AppInput;
}

/** Follows the line that scripts are typing, and holds its Enter back until its echo has ended. */
export class EchoWait {
  #target: EchoWaitTarget;
  #line: TypedLine | undefined;
  #lastLine: TypedLine | undefined;
  /** By the reading clock. */
  #inputAt = -Infinity;
  #outputAt = -Infinity;
  #hasOutputSinceInput = false;
  /** The length of the last input, if it was text. */
  #textLength = 0;

  constructor(target: EchoWaitTarget) {
    this.#target = target;
    target.frames.changes.add(() => {
      if (!this.#line) return;
      this.#outputAt = target.readingClock.now();
      this.#hasOutputSinceInput = true;
    });
  }

  /** The last line that was entered, of those that had any text. */
  get lastLine(): TypedLine | undefined {
    return this.#lastLine;
  }

  /**
   * Waits, within a limit, until the app has acted on the last Enter. A line editor takes text that
   * comes together with an Enter into a queue of its own, where the system no longer counts it as
   * unread.
   */
  async beforeText(scope: DisposableStack): Promise<void> {
    const { clock, readingClock, model, frames } = this.#target;
    const line = this.#lastLine;
    const leftMs = this.#inputAt + ECHO_LIMIT_MS.least - readingClock.now();
    const isHeld = () => line!.holdsCursor(new ScreenText(model.screen));
    if (this.#line || !line || leftMs <= 0 || scope.disposed || !isHeld()) return;
    const waiting = scope.use(new DisposableStack());
    const limit = waiting.use(new RestartableTimer(clock, () => waiting.dispose()));
    limit.restart(leftMs);
    waiting.use(frames.changes.add(() => {
      if (!isHeld()) waiting.dispose();
      else if (line.isUnfinished) limit.restart(ECHO_LIMIT_MS.least);
    }));
    await new Promise<void>((resolve) => waiting.defer(resolve));
  }

  /** Call it just before each input is written. */
  beforeInput(input: Typed, isBracketed: boolean): void {
    const text = textOfInput(input);
    const enters = isEnter(input) || (!isBracketed && /[\r\n]$/.test(text.slice(-1)));
    if (!isEnter(input)) {
      this.#line ??= new TypedLine(this.#target.model.screen, this.#lastLine);
      if ("key" in input) this.#line.addKey();
      else this.#line.addText(text, isBracketed);
    }
    this.#textLength = text.length;
    this.#hasOutputSinceInput = false;
    if (!enters) return;
    const line = this.enteredLine();
    if (line?.sent) this.#lastLine = line;
    this.#line = undefined;
  }

  afterInput(): void {
    this.#inputAt = this.#target.readingClock.now();
  }

  /** The line that is being typed, as it stands now that Enter is about to be pressed. */
  enteredLine(): TypedLine | undefined {
    this.#line?.enter();
    return this.#line;
  }

  /**
   * Waits, within a limit, until the app has shown what was typed and has gone quiet.
   *
   * @param isAnswered Whether a wait will take all that follows this Enter as the app's answer.
   */
  async beforeEnter(
    enter: TerminalInput,
    scope: DisposableStack,
    isAnswered: boolean,
  ): Promise<void> {
    const { clock, model, input } = this.#target;
    const line = this.#line;
    const isBurst = this.#textLength > 1 && ("key" in enter || model.screen.modes.bracketedPaste);
    if (!line || !(isAnswered || (isBurst && "key" in enter))) return;

    // Asked early, since the answer takes a while and an app with no echo would pay for both waits.
    let state: Promise<InputState | undefined> | undefined;
    {
      using _asking = clock.after(ASK_AFTER_MS, () => {
        if (isAnswered && line.isUnseen) state = input.state();
      });
      const endedMs = input.readsPlainLines ? 0 : isBurst ? QUIET_MS.burst : QUIET_MS.ended;
      await this.#echoEnd(line, endedMs, scope);
    }
    if (!isAnswered || scope.disposed) return;
    if (line.isUnseen) line.isTypeAhead = (await (state ?? input.state()))?.unread !== 0;
    // A slow line editor has taken all of the text from the system long before it has shown it.
    if (line.echo === "begun") line.isTypeAhead ||= line.isUnfinished;
    if (!input.echoesTypeAhead || scope.disposed) return;
    scope.use(clock.after(READ_WITHIN_MS, async () => {
      if ((await input.state())?.unread) line.expectEchoAgain();
    }));
  }

  /** @param endedMs How long the app has to be quiet after the whole echo. */
  async #echoEnd(line: TypedLine, endedMs: number, scope: DisposableStack): Promise<void> {
    const { clock, readingClock, model, frames } = this.#target;
    const { least, perCharacter, most } = ECHO_LIMIT_MS;
    const limitMs = Math.min(least + this.#textLength * perCharacter, most);
    const leftMs = this.#inputAt + limitMs - readingClock.now();
    const { promise, resolve } = Promise.withResolvers<void>();
    using waiting = new DisposableStack();
    scope.use(waiting).defer(resolve);
    const limit = waiting.use(new RestartableTimer(clock, resolve));
    const quiet = waiting.use(new RestartableTimer(readingClock, resolve));
    let lastEcho: string | undefined;

    const look = (): void => {
      const page = new ScreenText(model.screen);
      const range = line.look(page);
      const echo = range && page.text.slice(range.start, range.end);
      // The limit is for an app that shows nothing or never rests, and not for one that is slow.
      if (echo !== lastEcho && line.echo === "begun") limit.restart(limitMs);
      lastEcho = echo;
      if (!this.#hasOutputSinceInput) return;
      const needed =
        { none: QUIET_MS.burst, begun: QUIET_MS.unfinished, ended: endedMs }[line.echo];
      const quietLeftMs = this.#outputAt + needed - readingClock.now();
      if (quietLeftMs > 0) quiet.restart(quietLeftMs);
      else resolve();
    };
    limit.restart(leftMs);
    waiting.use(frames.changes.add(look));
    if (!frames.isOpen) look();
    if (leftMs > 0) await promise;
  }
}
