import type { Chord } from "../keys/chord.ts";
import {
  encodeKey,
  encodePaste,
  encodePasteContent,
  encodeText,
  PASTE_END,
  PASTE_START,
  withoutKeyProtocols,
} from "../keys/encode.ts";
import { encodeMouse } from "../keys/mouse.ts";
import { sleep } from "../ports/clock.ts";
import type { Modes } from "../screen/frame.ts";
import { DureError } from "../support/errors.ts";
import type { Size } from "../support/size.ts";
import { EchoWait, type EchoWaitTarget } from "./echo_wait.ts";
import { lengthOfInputs, type TerminalInput, textOfInput, type Typed } from "./input.ts";
import { isEnter, isInterrupt, PIECE_LENGTH, piecesOf, splitFinalLineEnd } from "./strokes.ts";
import type { SentText } from "./wait/new_text.ts";
import type { TypedLine } from "./wait/typed_line.ts";

/** An app that reads Escape together with the next key takes the two for an Alt chord. */
export const AFTER_ESCAPE_MS = 50;

/** The keys that a terminal in line mode acts on itself, and only in their plain form. */
const LINE_MODE_KEYS = /^(Control,[cdz\\]|Enter)$/;

export interface InputTarget extends EchoWaitTarget {
  resize(size: Size): void;
}

/** The inputs of one request. */
export interface Typing {
  readonly inputs: readonly TerminalInput[];
  /** Gives the bytes of each input, which are then written at once and with no pauses. */
  readonly encode?: (input: Typed, modes: Modes) => string;
  /** Disposed when the request is over. Typing then stops. */
  readonly scope: DisposableStack;
  /**
   * Given if the app's answer is awaited. Called just before the input that it answers: the last
   * Enter, once the echo before it has ended, or else the first input.
   */
  readonly beforeAnswer?: (sent: SentText) => void;
  readonly beforeLast?: () => void;
  /** How many characters of text have gone to the console. */
  typed: number;
}

/** Types for scripts, one request at a time, in the encoding and at the pace that the app needs. */
export class InputQueue {
  #target: InputTarget;
  #echo: EchoWait;
  #jobs: (() => Promise<void>)[] = [];
  #isTyping = false;
  /** An app cannot tell where one request ends and the next begins, so this outlasts them. */
  #escapeEndsAt = -Infinity;

  constructor(target: InputTarget) {
    this.#target = target;
    this.#echo = new EchoWait(target);
  }

  /** The last line that was typed and entered. */
  get lastLine(): TypedLine | undefined {
    return this.#echo.lastLine;
  }

  /** Resolves when all is written. Never settles if the request is over before its turn. */
  type(typing: Typing): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const job = () => this.#type(typing).then(resolve, reject);
    // Behind an app that takes no input, the text of abandoned requests would pile up.
    typing.scope.defer(() => this.#jobs = this.#jobs.filter((other) => other !== job));
    if (isInterrupt(typing.inputs[0]) && this.#target.input.interrupt()) this.#jobs.unshift(job);
    else this.#jobs.push(job);
    if (!this.#isTyping) this.#work();
    return promise;
  }

  async #work(): Promise<void> {
    this.#isTyping = true;
    for (let job; (job = this.#jobs.shift());) await job();
    this.#isTyping = false;
  }

  /** Read for each input, since the one before may have changed them. */
  get #modes(): Modes {
    return this.#target.model.screen.modes;
  }

  async #type(typing: Typing): Promise<void> {
    const { scope, beforeAnswer, encode } = typing;
    const { frames } = this.#target;
    const waitsForEcho = beforeAnswer !== undefined && !encode;
    const inputs = waitsForEcho ? splitFinalLineEnd(typing.inputs, this.#modes) : typing.inputs;
    const lastEnter = waitsForEcho ? inputs.findLastIndex(isEnter) : -1;
    for (const [index, input] of inputs.entries()) {
      const pause = encode ? 0 : this.#escapeEndsAt - this.#target.clock.now();
      if (pause > 0) await sleep(this.#target.clock, pause);
      if (!encode && isEnter(input)) {
        await this.#echo.beforeEnter(input, scope, index === lastEnter);
      } else if (!encode && textOfInput(input) !== "") await this.#echo.beforeText(scope);
      const isPlain = !encode && "key" in input && this.#isAmbiguous(input.key) &&
        await this.#isInLineMode();
      const isAnswered = index === Math.max(lastEnter, 0);
      // The rest of an open frame was drawn before this input, and must not pass for its answer.
      if (isAnswered && waitsForEcho && frames.isOpen) {
        await new Promise<void>((resolve) => frames.whenWhole(resolve));
      }
      if (scope.disposed) return;

      if (isAnswered) {
        const text = inputs.slice(lastEnter + 1).map(textOfInput).join("");
        const line = beforeAnswer && lastEnter >= 0 ? this.#echo.enteredLine() : undefined;
        beforeAnswer?.({ text, line, isBeingEntered: true });
      }
      if (index === inputs.length - 1) typing.beforeLast?.();
      const modes = isPlain ? withoutKeyProtocols(this.#modes) : this.#modes;
      if ("resize" in input) this.#target.resize(input.resize);
      else await this.#send(input, typing, modes);
    }
  }

  /** Whether a key protocol that an app may only have left on would keep this key from working. */
  #isAmbiguous(key: Chord): boolean {
    const modes = this.#modes;
    return encodeKey(key, modes) !== encodeKey(key, withoutKeyProtocols(modes)) &&
      (LINE_MODE_KEYS.test(String(key)) || this.#target.input.readsPlainLines);
  }

  /** Where that cannot be told, the plain form is the safe one: every app takes it. */
  async #isInLineMode(): Promise<boolean> {
    const { input } = this.#target;
    return input.readsPlainLines || ((await input.state())?.isLineMode ?? true);
  }

  #send(input: Exclude<TerminalInput, { resize: Size }>, typing: Typing, modes: Modes) {
    if ("mouse" in input) return this.#target.input.write(encodeMouse(input.mouse, modes));
    if (typing.encode) return this.#target.input.write(typing.encode(input, modes));
    return this.#write(input, modes, typing);
  }

  async #write(input: Typed, modes: Modes, typing: Typing): Promise<void> {
    const text = textOfInput(input);
    const isBracketed = "paste" in input && modes.bracketedPaste;
    this.#echo.beforeInput(input, isBracketed);
    if (text.length > PIECE_LENGTH) await this.#writeInPieces(text, isBracketed, typing);
    else {
      typing.typed += text.length;
      const encode = isBracketed ? encodePaste : encodeText;
      await this.#target.input.write(
        "key" in input ? encodeKey(input.key, modes) : encode(text, modes),
      );
    }
    this.#echo.afterInput();
    if ("key" in input && input.key.at(-1) === "Escape") {
      this.#escapeEndsAt = this.#target.clock.now() + AFTER_ESCAPE_MS;
    }
  }

  async #writeInPieces(text: string, isBracketed: boolean, typing: Typing): Promise<void> {
    const { input } = this.#target;
    using writing = new DisposableStack();
    typing.scope.use(writing);
    writing.use(input.reserve(() => writing.dispose()));
    // Also after a stop: inside an open paste, Ctrl+C and every later key would be text.
    if (isBracketed) writing.defer(() => void input.write(PASTE_END).catch(() => {}));

    let marker = isBracketed ? PASTE_START : "";
    for (const piece of piecesOf(text)) {
      if (writing.disposed) throw interrupted(typing);
      typing.typed += piece.length;
      const bytes = isBracketed ? encodePasteContent(piece) : encodeText(piece, this.#modes);
      await input.write(marker + bytes);
      marker = "";
    }
    if (writing.disposed) throw interrupted(typing);
  }
}

function interrupted({ typed, inputs }: Typing): DureError {
  return new DureError(
    `Ctrl+C stopped the typing after ${typed} of ${lengthOfInputs(inputs)} characters`,
  );
}
