import type { Clock } from "../../ports/clock.ts";
import type { RestoreOptions } from "../../screen/screen_options.ts";
import type { ScreenModel } from "../../terminal/screen_model.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";

export interface AttachedTerminalOptions {
  readonly channel: SupervisorChannel;
  readonly clock: Clock;
  readonly model: ScreenModel;
  /** The address of the session that the client runs in. */
  readonly within?: string;
  /** Called when output stops being sent to it. */
  readonly onFreeze: () => void;
  /** Called when it is sent output again. */
  readonly onWake: () => void;
}

/**
 * - `live`: it is sent every byte.
 * - `frozen`: it has stopped reading, and is owed a repaint.
 * - `finished`: it has been sent the app's status.
 * - `dismissed`: it has left or has been sent away.
 */
export type AttachmentState = "live" | "frozen" | "finished" | "dismissed";

/**
 * The output side of the attached client. While it reads, it gets every byte and the app is paced
 * to it. If it stops, it is sent nothing more, and is repainted from the model when it wakes.
 */
export class AttachedTerminal {
  readonly within: string | undefined;
  #state: AttachmentState = "live";
  #options: AttachedTerminalOptions;
  /** What is left of a restore. It goes ahead of the queue. */
  #picture: Iterator<Uint8Array> | undefined;
  #queue: Uint8Array[] = [];
  #isSending = false;
  /** Present while the app has to wait for this client. */
  #behind: PromiseWithResolvers<void> | undefined;
  #lastProgress = 0;
  /** Left running between sends: a timer for each would cost every key a system call or two. */
  #watchdog: Disposable | undefined;
  /** While frozen: how many rows had scrolled off in the last output that it was sent. */
  #frozenAt = 0;
  #exit: Message<"exited"> | undefined;
  #done = Promise.withResolvers<void>();
  #onDismiss: (() => void) | undefined;

  constructor(options: AttachedTerminalOptions) {
    this.#options = options;
    this.within = options.within;
  }

  get state(): AttachmentState {
    return this.#state;
  }

  /** Starts it off with the screen as it is now. The model must be current. */
  restore(options: RestoreOptions): void {
    this.#picture = this.#options.model.restore(options);
    this.#send();
  }

  show(output: Uint8Array): void {
    if (this.#state !== "live") return;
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

  /** Resolves when the client has taken the status or has gone, however long it is frozen first. */
  get done(): Promise<void> {
    return this.#done.promise;
  }

  /** Waits for `work`, but not past its dismissal. One call at a time. */
  whileOwner(work: Promise<void>): Promise<void> {
    return Promise.race([work, new Promise<void>((resolve) => this.#onDismiss = resolve)]);
  }

  /** Sends nothing further, apart from the reason. */
  dismiss(why?: "displaced" | "detached"): void {
    const { channel } = this.#options;
    this.#state = "dismissed";
    this.#queue = [];
    this.#picture = undefined;
    this.#watchdog?.[Symbol.dispose]();
    this.#releaseApp();
    this.#onDismiss?.();
    this.#done.resolve();
    if (why) channel.send({ type: why }).then(() => channel.close());
  }

  async #send(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let message; (message = this.#next());) {
      const taken = this.#options.channel.send(message);
      this.noteProgress();
      if (this.#state !== "frozen") this.#behind ??= Promise.withResolvers();
      this.#watchdog ??= this.#options.clock.after(STALL_MS, () => this.#checkForStall());
      await taken;
    }
    this.#isSending = false;
    this.#releaseApp();
    if (this.#state === "finished") this.#done.resolve();
  }

  #checkForStall(): void {
    const { clock, model, onFreeze } = this.#options;
    this.#watchdog = undefined;
    if (!this.#behind) return;
    const patience = this.#lastProgress + STALL_MS - clock.now();
    if (patience > 0) this.#watchdog = clock.after(patience, () => this.#checkForStall());
    else {
      if (this.#state === "live") [this.#state, this.#frozenAt] = ["frozen", model.scrolled];
      this.#releaseApp();
      onFreeze();
    }
  }

  #next(): Message<"bytes" | "repaint" | "exited"> | undefined {
    if (this.#state === "finished" || this.#state === "dismissed") return undefined;
    const painted = this.#picture?.next().value;
    if (!painted) this.#picture = undefined;
    const bytes = painted ?? this.#queue.shift();
    if (bytes) return { type: "bytes", bytes };
    if (this.#state === "frozen") return this.#wake();
    if (this.#exit) this.#state = "finished";
    return this.#exit;
  }

  #wake(): Message<"repaint"> {
    const { model, onWake } = this.#options;
    const since = this.#frozenAt;
    const lost =
      model.use(({ scrolled, historyRows, droppedLines }) =>
        droppedLines > 0 ? scrolled - historyRows - since : 0
      ) ?? 0;
    if (lost > 0) {
      this.warn(`${lost} rows left the history while this terminal was taking no output`);
    }
    this.#picture = model.restore({ since });
    this.#state = "live";
    onWake();
    return { type: "repaint" };
  }

  #releaseApp(): void {
    this.#behind?.resolve();
    this.#behind = undefined;
  }
}
