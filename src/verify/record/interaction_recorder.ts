import { sizeOf } from "../../console/console_checks.ts";
import { readTerminal } from "../../console/terminal_input.ts";
import { TerminalOutput } from "../../console/terminal_output.ts";
import type { Chord } from "../../keys/chord.ts";
import { encodeKey, encodePaste, encodeText } from "../../keys/encode.ts";
import type { Piece } from "../../keys/input_scanner.ts";
import { encodeMouse } from "../../keys/mouse.ts";
import { sleep } from "../../ports/clock.ts";
import type { Console, RawConsole } from "../../ports/console.ts";
import { setMode } from "../../screen/sequences.ts";
import { sameSize } from "../../support/size.ts";
import { HostHandshake } from "../../terminal/host_handshake.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Recording, Turn } from "./compose.ts";
import { InputDecoder, isPointerMove, type UserInput } from "./input_decoder.ts";
import { ScreenWatcher } from "./screen_watcher.ts";

/** A longer pause in the input ends a turn: the user may have been waiting for the app. */
const PAUSE_MS = 300;
const SAMPLE_MS = 25;
/** For the terminal's last replies and key releases, which the shell would show as text. */
const LINGER_MS = 150;

/**
 * Joins the user's console to an app, and notes what they do and see. The app gets each input as a
 * replay will send it, and the model's answers to its queries in place of the terminal's.
 */
export class InteractionRecorder {
  #terminal: Terminal;
  #console: Console;
  #decoder = new InputDecoder();
  #watcher: ScreenWatcher;
  #turns: Turn[] = [];
  #inputs: UserInput[] = [];
  #inputAt = -Infinity;
  #sampling: Disposable | undefined;
  #ended = Promise.withResolvers<void>();
  #wantsPixels = false;
  #isOver = false;

  /** @param terminal One that has not been started, with a model that is ready. */
  constructor(terminal: Terminal, console: Console) {
    this.#terminal = terminal;
    this.#console = console;
    this.#watcher = new ScreenWatcher(terminal.clock.now());
  }

  /** Runs until the app exits, `stopKey` is pressed or the console goes. It leaves the console usable. */
  async run(stopKey: Chord): Promise<Recording> {
    const raw = this.#console.takeOver();
    const output = new TerminalOutput(raw, this.#terminal.clock);
    try {
      return await this.#relay(raw, output, stopKey);
    } finally {
      this.#isOver = true;
      this.#sampling?.[Symbol.dispose]();
      // A console that has gone cannot be restored, which must not cost the recording.
      await Promise.try(() => (output.resetModes(), output.startLine())).catch(() => {});
      await sleep(this.#terminal.clock, LINGER_MS);
      await raw.release().catch(() => {});
    }
  }

  async #relay(raw: RawConsole, output: TerminalOutput, stopKey: Chord): Promise<Recording> {
    const terminal = this.#terminal;
    const { clock, model } = terminal;
    const end = () => this.#ended.resolve();
    const handshake = new HostHandshake(() => {});
    const show = (chunk: Uint8Array) => {
      output.add(handshake.filter(chunk));
      while (!output.flush());
    };
    using listening = new DisposableStack();
    listening.use(terminal.output.add((chunk) => void Promise.try(show, chunk).catch(end)));
    listening.use(model.changes.add(() => this.#sampleSoon()));
    listening.use(model.changes.add(() => this.#keepMouseInCells(output)));
    listening.use(terminal.exits.add(end));
    listening.use(terminal.failures.add(this.#ended.reject));
    output.makeRoom(model.screen.size.rows);
    terminal.start();
    readTerminal(raw, clock, { detachKey: stopKey }, {
      onPiece: (piece) => this.#take(piece),
      onResize: () => this.#checkSize(),
      onBurst() {},
    }).then(end, end);

    await this.#ended.promise;
    this.#isOver = true;
    await terminal.look(() => this.#endTurn());
    return { turns: this.#turns, exit: terminal.hasExited ? terminal.status : undefined };
  }

  #take({ kind, text }: Piece): void {
    if (kind === "detach") this.#ended.resolve();
    else if (kind === "input") { for (const input of this.#decoder.push(text)) this.#send(input); }
  }

  /** A scenario gives the mouse's place in cells. The app gets the pixels that a replay will send. */
  #keepMouseInCells(output: TerminalOutput): void {
    const wantsPixels = this.#terminal.model.modes?.mouseEncoding === "sgr-pixels";
    if (wantsPixels && !this.#wantsPixels) {
      output.interject(setMode("?1016", false) + setMode("?1006", true));
    }
    this.#wantsPixels = wantsPixels;
  }

  #checkSize(): void {
    const resize = sizeOf(this.#console);
    if (!sameSize(resize, this.#terminal.model.screen.size)) this.#send({ resize });
  }

  #send(input: UserInput): void {
    const terminal = this.#terminal;
    if (this.#isOver || terminal.status) return;
    const now = terminal.clock.now();
    if (!isPointerMove(input)) {
      if (now - this.#inputAt >= PAUSE_MS) this.#endTurn();
      this.#inputAt = now;
      this.#watcher.noteInput(now);
    }
    this.#inputs.push(input);
    const { modes } = terminal.model.screen;
    if ("resize" in input) terminal.resize(input.resize);
    else if ("mouse" in input) terminal.input.offer(encodeMouse([input.mouse], modes));
    else if ("key" in input) terminal.input.offer(encodeKey(input.key, modes));
    else if ("paste" in input) terminal.input.offer(encodePaste(input.paste, modes));
    else terminal.input.offer(encodeText(input.text, modes));
  }

  #endTurn(): void {
    if (this.#sampling) this.#sample();
    const view = this.#watcher.view(this.#terminal.clock.now());
    this.#turns.push({ inputs: this.#inputs.splice(0), view });
  }

  #sampleSoon(): void {
    this.#sampling ??= this.#terminal.clock.after(SAMPLE_MS, () => this.#sample());
  }

  #sample(): void {
    const { frames, model, clock } = this.#terminal;
    this.#sampling?.[Symbol.dispose]();
    this.#sampling = undefined;
    frames.whenWhole(() => this.#watcher.sample(model.screen, clock.now()));
  }
}
