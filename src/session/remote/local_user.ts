// All that the far end can have done on this machine: write to the terminal and the two output
// streams, and be sent what is typed at that terminal.

import { sizeOf } from "../../console/console_checks.ts";
import { type Clock, RestartableTimer } from "../../ports/clock.ts";
import type { Console, ConsoleInput, RawConsole } from "../../ports/console.ts";
import { ModeTracker } from "../../screen/mode_tracker.ts";
import { Listeners } from "../../support/listeners.ts";
import { sameSize, type Size } from "../../support/size.ts";
import type { ResumableChannel } from "./resumable_channel.ts";
import { outOfPlace, type ToFarEnd, type ToLocalEnd } from "./wire.ts";

export type LocalChannel = ResumableChannel<ToLocalEnd, ToFarEnd>;

/** Standard output or standard error. */
export interface LocalStream {
  readonly isTerminal: boolean;
  /** Resolves false if nobody reads it any more. */
  write(text: string): Promise<boolean>;
}

export interface LocalUserOptions {
  readonly clock: Clock;
  readonly console: Console;
  readonly stdout: LocalStream;
  readonly stderr: LocalStream;
}

/** Once the link is back, input is dropped until there has been none for this long. */
const QUIET_INPUT_MS = { keys: 50, paste: 1000 } as const;
/** A read of this length is part of a paste, whose rest must not arrive as typing. */
const PASTE_LENGTH = 128;

export class LocalUser {
  /** Called if the terminal can no longer be read. */
  readonly failures: Listeners<[error: unknown]> = new Listeners();
  #channel: LocalChannel;
  #options: LocalUserOptions;
  #tracker = new ModeTracker();
  #raw: RawConsole | undefined;
  #size: Size | undefined;
  #isRead = true;
  /** While a notice has the terminal: what gives it back to the command. */
  #afterNotice: string | undefined;
  #lastPasteAt = -Infinity;
  #onInput: (() => void) | undefined;

  constructor(channel: LocalChannel, options: LocalUserOptions) {
    this.#channel = channel;
    this.#options = options;
  }

  /** Whether keys go to the command, Ctrl+C among them. */
  get isTakingKeys(): boolean {
    return this.#raw !== undefined;
  }

  async handle(message: ToLocalEnd): Promise<void> {
    switch (message.type) {
      case "takeOver":
        if (this.#raw || !this.#options.console.isInteractive()) throw outOfPlace(message);
        return this.#takeOver();
      case "screen":
        if (!this.#raw) throw outOfPlace(message);
        this.#tracker.observe(message.text);
        return this.#raw.write(message.text);
      case "release":
        return await this.#release(this.#tracker.leave());
      case "stdout":
      case "stderr":
        return await this.#print(message.type, message.text);
      case "flush":
        return this.#channel.send({ type: "flushed" });
      default:
        throw outOfPlace(message);
    }
  }

  /**
   * If the command has the terminal, shows `text` on the alternate screen and gives up raw mode, so
   * that ssh can ask for a password and Ctrl+C interrupts. Gives whether it did.
   */
  async showNotice(text: string): Promise<boolean> {
    if (!this.#raw) return false;
    const { before, after } = this.#tracker.interrupt();
    this.#afterNotice = after;
    await this.#release(`${before}${text}\r\n`);
    return true;
  }

  /** Drops what was typed meanwhile, and puts the terminal back as the command had it. */
  async hideNotice(): Promise<void> {
    const after = this.#afterNotice;
    if (after === undefined) return;
    this.#takeOver();
    await this.#quietInput();
    // On a busy machine a read can be slower than that. Releasing drops what is still queued.
    await this.#release("");
    this.#takeOver();
    this.#afterNotice = undefined;
    this.#raw!.write(after);
  }

  /** Undoes whatever the other machine has left changed in the terminal. */
  async close(): Promise<void> {
    const undo = (this.#afterNotice ?? "") + this.#tracker.leave();
    if (this.#afterNotice !== undefined) this.#raw ??= this.#options.console.takeOver();
    this.#afterNotice = undefined;
    if (this.#raw) return await this.#release(`${undo}\r\n\x1b[J`);
    const { stdout, stderr } = this.#options;
    if (undo) await (stdout.isTerminal ? stdout : stderr).write(undo);
  }

  async #print(type: "stdout" | "stderr", text: string): Promise<void> {
    const stream = this.#options[type];
    if (stream.isTerminal) this.#tracker.observe(text);
    if (await stream.write(text) || type === "stderr" || !this.#isRead) return;
    this.#isRead = false;
    this.#channel.send({ type: "unread" });
  }

  #takeOver(): void {
    const raw = this.#raw = this.#options.console.takeOver();
    // A change before the takeover raised no event.
    this.#checkSize();
    const read = async () => {
      for (let input; (input = await raw.read());) this.#forward(input);
    };
    read().catch((error) => this.failures.notify(error));
  }

  async #release(lastOutput: string): Promise<void> {
    const raw = this.#raw;
    this.#raw = undefined;
    try {
      if (lastOutput) raw?.write(lastOutput);
    } finally {
      await raw?.release();
    }
  }

  #forward({ text, resized, isCut }: ConsoleInput): void {
    if (resized) this.#checkSize();
    if (text === "") return;
    if (text.length >= PASTE_LENGTH) this.#lastPasteAt = this.#options.clock.now();
    this.#onInput?.();
    this.#channel.sendKeys(text, isCut);
  }

  #checkSize(): void {
    const size = sizeOf(this.#options.console);
    if (this.#size && sameSize(size, this.#size)) return;
    this.#size = size;
    this.#channel.send({ type: "resize", size });
  }

  async #quietInput(): Promise<void> {
    const { clock } = this.#options;
    const { keys, paste } = QUIET_INPUT_MS;
    const quiet = Promise.withResolvers<void>();
    using timer = new RestartableTimer(clock, quiet.resolve);
    this.#onInput = () => timer.restart(Math.max(keys, this.#lastPasteAt + paste - clock.now()));
    this.#onInput();
    await quiet.promise;
    this.#onInput = undefined;
  }
}
