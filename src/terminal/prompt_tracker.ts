import { type Clock, sleep } from "../ports/clock.ts";
import type { PromptMark } from "../screen/prompt_marks.ts";
import { Listeners } from "../support/listeners.ts";
import type { AppInput } from "./app_input.ts";
import { MarkFilter, markParameter, type MarkSignature } from "./mark_filter.ts";
import type { ScreenModel } from "./screen_model.ts";

/** How long a busy process tree is given to act on its input. A background job may never rest. */
export const BUSY_SHELL_MS = 1000;
const POLL_MS = 5;
/** One look may fall between two steps of a program, while it waits for the system. */
const CALM_LOOKS = 3;

/** Enter as a character, as a key record of a press, and as a kitty key. */
// deno-lint-ignore no-control-regex
const ENTER = /[\r\n]|\x1b\[(13;\d*;\d*;1;[\d;]*_|13(;\d+)?u)/;

/** A shell has started a command, or has finished it. `command` is known only for a command that dure has entered itself. */
export type CommandEvent =
  | { readonly type: "command"; readonly command?: string }
  | { readonly type: "finished"; readonly command?: string; readonly exitCode?: number };

/**
 * - `starting`: no prompt has shown yet.
 * - `prompting`: the next prompt is on its way.
 * - `prompt`: one has shown. It may yet turn out to be used up by type-ahead, or to be output.
 * - `running`: a line has been entered.
 */
export type ShellPhase = "starting" | "prompting" | "prompt" | "running";

export interface PromptSource {
  readonly clock: Clock;
  readonly model: ScreenModel;
  readonly input: AppInput;
  readonly isRunning: boolean;
}

/** Follows a shell from prompt to prompt, by its marks and by what is typed into it. */
export class PromptTracker {
  readonly commands: Listeners<[event: CommandEvent]> = new Listeners();
  /** Called within a write, for each mark that is the shell's own. */
  readonly marks: Listeners<[mark: PromptMark]> = new Listeners();
  /** Called when any of its properties may have changed. */
  readonly changes: Listeners = new Listeners();
  /** Called with each input that is not dure's own command, and whether it presses Enter. */
  readonly typing: Listeners<[text: string, entersLine: boolean]> = new Listeners();
  #source: PromptSource;
  #filter: MarkFilter | undefined;
  #phase: ShellPhase = "starting";
  #count = 0;
  #exitCode: number | undefined;
  /** The line where input starts, as it was then. */
  #prompt: { readonly line: number; readonly text: string } | undefined;
  #isConfirmed = false;
  #confirming: Promise<void> | undefined;
  /** Counts of inputs: all, those known to have been read, and those before the last empty line. */
  #inputs = { written: 0, read: 0, cleared: 0 };
  #isOwnInput = false;
  #claim: string | undefined;
  #hasStarted = false;

  /** @param signature If given, marks without it are ignored. */
  constructor(source: PromptSource, signature?: MarkSignature) {
    this.#source = source;
    this.#filter = signature && new MarkFilter(signature);
    const decoder = new TextDecoder();
    source.model.marks.add((mark) => this.#onMark(mark));
    source.input.writes.add((bytes) => this.#isOwnInput || this.#onInput(decoder.decode(bytes)));
  }

  get phase(): ShellPhase {
    return this.#phase;
  }

  /** How many prompts have shown. */
  get count(): number {
    return this.#count;
  }

  /** The last command's status, if the shell has told it. */
  get exitCode(): number | undefined {
    return this.#exitCode;
  }

  /** The command that dure has entered, until it has ended. */
  get claim(): string | undefined {
    return this.#claim;
  }

  /** Whether the shell is known to be reading a line. If not, {@link confirm} may find it out. */
  get isAtPrompt(): boolean {
    const { written, read } = this.#inputs;
    return this.#phase === "prompt" && this.#isConfirmed && read === written;
  }

  /** Whether anything has been typed after the prompt. For use while {@link isAtPrompt}. */
  hasTypedText(): boolean {
    const inputs = this.#inputs;
    if (inputs.cleared !== inputs.written && this.#cursorLine() !== this.#prompt?.text) return true;
    inputs.cleared = inputs.written;
    return false;
  }

  /** Finds out whether the prompt that shows is being read from. Never rejects. */
  confirm(): Promise<void> {
    if (this.#phase !== "prompt" || this.isAtPrompt || !this.#source.isRunning) {
      return Promise.resolve();
    }
    return this.#confirming ??= this.#confirm().catch(() => {}).then(() => {
      this.#confirming = undefined;
      this.changes.notify();
    });
  }

  /** Spares {@link confirm} its wait, for a caller who knows that the last prompt is real. */
  markConfirmed(): void {
    this.#isConfirmed = true;
  }

  /** Says that the prompts from now on belong to `command`, until {@link endCommand}. */
  claimFor(command: string): void {
    this.#claim = command;
  }

  /** Writes input for the claimed command, which the shell is known to be waiting for. */
  write(text: string, { entersLine }: { entersLine: boolean }): Promise<void> {
    if (entersLine) this.#phase = "running";
    this.#isOwnInput = true;
    const written = this.#source.input.write(text);
    this.#isOwnInput = false;
    return written;
  }

  /** Ends the claim, and the command if it has started. */
  endCommand(exitCode?: number): void {
    const [command, hasStarted] = [this.#claim, this.#hasStarted];
    this.#claim = undefined;
    this.#hasStarted = false;
    if (hasStarted || exitCode !== undefined) this.#exitCode = exitCode;
    if (hasStarted) this.commands.notify({ type: "finished", command, exitCode });
    this.changes.notify();
  }

  #onInput(text: string): void {
    this.#inputs.written++;
    const entersLine = ENTER.test(text);
    if (entersLine && this.#phase === "prompt") this.#phase = "running";
    this.typing.notify(text, entersLine);
    this.changes.notify();
  }

  #onMark(mark: PromptMark): void {
    if (this.#filter?.accepts(mark) === false) return;
    // A reply is for the command that is being entered, and is no step of the shell's.
    if (markParameter(mark, "reply") === undefined) this.#advance(mark);
    this.marks.notify(mark);
    this.changes.notify();
  }

  #advance({ kind, parameters: [status] }: PromptMark): void {
    if (kind === "C") {
      this.#phase = "running";
      if (!this.#hasStarted) this.commands.notify({ type: "command", command: this.#claim });
      this.#hasStarted = true;
    } else if (kind === "D") {
      this.#phase = "prompting";
      this.endCommand(/^-?\d+$/.test(status) ? Number(status) >>> 0 : undefined);
    } else if (!this.#filter?.isRedraw || this.#phase === "prompt" || this.#phase === "prompting") {
      this.#showPrompt(kind);
    }
  }

  #showPrompt(kind: "A" | "B"): void {
    const isCounted = this.#filter?.isCounted ?? false;
    // Only a shell that counts its prompts is sure to have told of each command's end.
    if (this.#phase === "running" && !isCounted && this.#claim === undefined) {
      this.endCommand();
      this.#exitCode = undefined;
    }
    // Some shells mark only the start of a prompt. dure's own marks always include the end.
    if (kind === "A" && this.#filter) return void (this.#phase = "prompting");
    const isRedraw = this.#filter?.isRedraw;
    if (!isRedraw) this.#count++;
    this.#phase = "prompt";
    this.#isConfirmed = isCounted;
    const { lineNumber: line } = this.#source.model.screen;
    // A prompt may be redrawn in front of text that has been typed.
    const text = isRedraw && this.#prompt ? this.#prompt.text : this.#cursorLine();
    this.#prompt = kind === "B" ? { line, text } : undefined;
  }

  /** Lets the shell read its input and print what it has to. A prompt that is still last is real. */
  async #confirm(): Promise<void> {
    const { input, model, clock } = this.#source;
    const [count, { written, read }] = [this.#count, this.#inputs];
    const isCurrent = () =>
      this.#phase === "prompt" && this.#count === count && this.#inputs.written === written;
    const rest = async () => {
      const deadline = clock.now() + BUSY_SHELL_MS;
      for (let calm = 0; isCurrent() && clock.now() < deadline; await sleep(clock, POLL_MS)) {
        calm = await input.isBusy() ? 0 : calm + 1;
        if (calm === CALM_LOOKS) return;
      }
    };
    await rest();
    if (read !== written && isCurrent()) {
      if ((await input.state())?.unread) return await sleep(clock, 10 * POLL_MS);
      await rest();
    }
    if (!isCurrent()) return;
    this.#inputs.read = written;
    this.#isConfirmed = !this.#prompt || this.#prompt.line === model.screen.lineNumber;
    if (!this.#isConfirmed) this.#phase = "running";
  }

  #cursorLine(): string {
    const { screen } = this.#source.model;
    const { pieces } = screen.readLines({ since: screen.lineNumber, unfinished: true });
    return pieces.reduce((line, { text }) => line + text, "").trimEnd();
  }
}
