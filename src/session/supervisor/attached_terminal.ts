import type { Clock } from "../../ports/clock.ts";
import type { ScreenModel } from "../../terminal/screen_model.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";

export interface AttachedTerminalOptions {
  readonly channel: SupervisorChannel;
  readonly clock: Clock;
  readonly mirror: ScreenModel;
  /** The address of the session that the client runs in. */
  readonly within?: string;
  /** Called when output stops being sent to it. */
  readonly onFreeze: () => void;
}

/**
 * The output side of the attached client. While it reads, it gets every byte and the app is paced
 * to it. If it stops, it is sent nothing more, and is repainted from the model when it wakes.
 */
export class AttachedTerminal {
  readonly within: string | undefined;
  #options: AttachedTerminalOptions;
  /** What is left of a restore. It goes ahead of the queue. */
  #picture: Iterator<Uint8Array, undefined> | undefined;
  #queue: Uint8Array[] = [];
  #isSending = false;
  /** Present while the app has to wait for this client. */
  #behind: PromiseWithResolvers<void> | undefined;
  #lastProgress = 0;
  /** Left running between sends: a timer for each would cost every key a system call or two. */
  #watchdog: Disposable | undefined;
  /** While frozen: how many rows had scrolled off in the last output that it was sent. */
  #frozenAt: number | undefined;
  #exit: Message<"exited"> | undefined;
  #hasSentExit = false;
  #onDismiss: (() => void) | undefined;

  constructor(options: AttachedTerminalOptions) {
    this.#options = options;
    this.within = options.within;
  }

  get isFrozen(): boolean {
    return this.#frozenAt !== undefined;
  }

  /** Starts it off with the screen as it is now. The mirror must be current. */
  restore(content: boolean): void {
    this.#picture = this.#options.mirror.restore({ content });
    this.#send();
  }

  show(output: Uint8Array): void {
    if (this.isFrozen) return;
    this.#queue.push(output);
    this.#send();
  }

  warn(text: string): void {
    this.#options.channel.send({ type: "warning", text });
  }

  /** The status follows the last output, and the repaint if one is owed. */
  showExit(code: number): void {
    this.#exit = { type: "exited", code };
    this.#send();
  }

  noteProgress(): void {
    this.#lastProgress = this.#options.clock.now();
  }

  /** Resolves when the client has taken everything, has gone, or has been given up as frozen. */
  caughtUp(): Promise<void> | undefined {
    return this.#behind?.promise;
  }

  /** Waits for `work`, but not past its dismissal. One call at a time. */
  whileOwner(work: Promise<void>): Promise<void> {
    return Promise.race([work, new Promise<void>((resolve) => this.#onDismiss = resolve)]);
  }

  /** Sends nothing further, apart from a last word on why. */
  dismiss(why?: "displaced" | "detached"): void {
    const { channel } = this.#options;
    this.#queue = [];
    this.#picture = this.#frozenAt = this.#exit = undefined;
    this.#watchdog?.[Symbol.dispose]();
    this.#releaseApp();
    this.#onDismiss?.();
    if (why) channel.send({ type: why }).then(() => channel.close());
  }

  async #send(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let message; (message = this.#next());) {
      const taken = this.#options.channel.send(message);
      this.noteProgress();
      if (!this.isFrozen) this.#behind ??= Promise.withResolvers();
      this.#watchdog ??= this.#options.clock.after(STALL_MS, () => this.#checkForStall());
      await taken;
    }
    this.#isSending = false;
    this.#releaseApp();
  }

  #checkForStall(): void {
    const { clock, mirror, onFreeze } = this.#options;
    this.#watchdog = undefined;
    if (!this.#behind) return;
    const patience = this.#lastProgress + STALL_MS - clock.now();
    if (patience > 0) this.#watchdog = clock.after(patience, () => this.#checkForStall());
    else {
      this.#frozenAt = mirror.scrolled;
      this.#releaseApp();
      onFreeze();
    }
  }

  #next(): Message<"bytes" | "repaint" | "exited"> | undefined {
    if (this.#hasSentExit) return undefined;
    const painted = this.#picture?.next().value;
    if (!painted) this.#picture = undefined;
    const bytes = painted ?? this.#queue.shift();
    if (bytes) return { type: "bytes", bytes };
    if (this.isFrozen) {
      this.#picture = this.#options.mirror.restore({ since: this.#frozenAt });
      this.#frozenAt = undefined;
      return { type: "repaint" };
    }
    this.#hasSentExit = this.#exit !== undefined;
    return this.#exit;
  }

  #releaseApp(): void {
    this.#behind?.resolve();
    this.#behind = undefined;
  }
}
