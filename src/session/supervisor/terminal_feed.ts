import type { RestoreOptions } from "../../screen/screen_options.ts";
import type { Size } from "../../support/size.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import type { Message } from "../protocol/messages.ts";
import { LivePicture, type MissedHistory } from "./live_picture.ts";

export interface TerminalFeedOptions {
  readonly channel: SupervisorChannel;
  readonly terminal: Terminal;
  readonly size: Size;
  /** How much of the screen and the history to start with. */
  readonly start: RestoreOptions;
  /** How long it may now take no output before it counts as frozen. */
  readonly stallMs: () => number;
  /** Called when it has stopped reading, and so is no longer sent the app's bytes. */
  readonly onFreeze: () => void;
  /** Called when it begins to be sent the app's bytes, at first or again. */
  readonly onLive: () => void;
}

/**
 * - `lead`: it is to get the app's own bytes.
 * - `follower`: it is to get pictures, since the session has another terminal's size.
 * - `away`: it is to get nothing.
 */
export type FeedRole = "lead" | "follower" | "away";

/**
 * - `live`: it is sent every byte, and the app is paced to it.
 * - `behind`: it has missed output, which is made up from the model once its pipe has room.
 * - `finished`: it has been sent the app's status.
 * - `dismissed`: it has left or has been sent away.
 */
type FeedState = "live" | "behind" | "finished" | "dismissed";

type Output = Message<"bytes" | "repaint" | "paused" | "exited">;

/**
 * What an attached terminal is sent. Whatever is queued is always sent in full, and what it missed
 * after that is counted in rows, so it gets each line of history once however its role changes.
 */
export class TerminalFeed {
  #options: TerminalFeedOptions;
  #size: Size;
  #role: FeedRole = "away";
  #state: FeedState = "behind";
  /** While behind: how many rows had scrolled off in what it was sent. Undefined if nothing was. */
  #sentRows: number | undefined;
  /** Present while the terminal shows pictures. */
  #picture: LivePicture | undefined;
  /** What is left of a restore or a picture. It goes ahead of the queue. */
  #pieces: Iterator<Uint8Array> | undefined;
  #queue: Output[] = [];
  #isSending = false;
  /** Present while the app has to wait for this client. */
  #backlog: PromiseWithResolvers<void> | undefined;
  #lastProgress = 0;
  /** Left running between sends: a timer for each would cost every key a system call or two. */
  #watchdog: Disposable | undefined;
  #exit: Message<"exited"> | undefined;
  #done = Promise.withResolvers<void>();

  constructor(options: TerminalFeedOptions) {
    this.#options = options;
    this.#size = options.size;
  }

  get isLive(): boolean {
    return this.#state === "live";
  }

  get size(): Size {
    return this.#size;
  }

  /** Resolves when the client has taken the status or has gone, however long it is frozen first. */
  get done(): Promise<void> {
    return this.#done.promise;
  }

  /** The model must be current, and for any role but the lead it must be ready. */
  assume(role: FeedRole): void {
    if (role === this.#role) return;
    this.#role = role;
    this.#fallBehind();
    this.#stopPictures();
    this.#send();
  }

  resize(size: Size): void {
    this.#size = size;
    this.#picture?.resize(size);
  }

  show(output: Uint8Array): void {
    if (this.isLive) this.#enqueue({ type: "bytes", bytes: output });
  }

  /** Tells the client where the output that it was owed has ended. */
  confirmPause(): void {
    this.#enqueue({ type: "paused" });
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
    this.#lastProgress = this.#options.terminal.clock.now();
  }

  /** Resolves when the client has taken everything, or no longer sets the app's pace. */
  caughtUp(): Promise<void> | undefined {
    return this.#backlog?.promise;
  }

  /** Sends nothing further, apart from the reason. */
  dismiss(why?: "displaced" | "detached"): void {
    const { channel } = this.#options;
    this.#state = "dismissed";
    this.#queue = [];
    this.#pieces = undefined;
    this.#stopPictures();
    this.#watchdog?.[Symbol.dispose]();
    this.#releaseApp();
    this.#done.resolve();
    if (why) channel.send({ type: why }).then(() => channel.close());
  }

  #enqueue(message: Output): void {
    this.#queue.push(message);
    this.#send();
  }

  async #send(): Promise<void> {
    if (this.#isSending) return;
    const { channel, terminal: { clock }, stallMs } = this.#options;
    this.#isSending = true;
    for (let message; (message = this.#next());) {
      const taken = channel.send(message);
      this.noteProgress();
      if (this.isLive) {
        this.#backlog ??= Promise.withResolvers();
        this.#watchdog ??= clock.after(stallMs(), () => this.#checkForStall());
      }
      await taken;
    }
    this.#isSending = false;
    this.#releaseApp();
    if (this.#state === "finished") this.#done.resolve();
  }

  #checkForStall(): void {
    const { terminal: { clock }, stallMs, onFreeze } = this.#options;
    this.#watchdog = undefined;
    if (!this.#backlog) return;
    const patience = this.#lastProgress + stallMs() - clock.now();
    if (patience > 0) this.#watchdog = clock.after(patience, () => this.#checkForStall());
    else {
      this.#fallBehind();
      onFreeze();
    }
  }

  #fallBehind(): void {
    if (this.isLive) [this.#state, this.#sentRows] = ["behind", this.#scrolled];
    this.#releaseApp();
  }

  #next(): Output | undefined {
    if (this.#state === "finished" || this.#state === "dismissed") return undefined;
    const bytes = this.#pieces?.next().value;
    if (bytes) return { type: "bytes", bytes };
    this.#pieces = undefined;
    if (this.#queue.length > 0) return this.#queue.shift();
    if (this.#role === "away") return undefined;
    if (this.#state === "behind") return this.#role === "lead" ? this.#goLive() : this.#follow();
    return this.#finish();
  }

  #goLive(): Output | undefined {
    const isFirst = this.#sentRows === undefined;
    const { bounds, lostRows } = this.#takeMissed();
    if (lostRows > 0) {
      this.warn(`${lostRows} rows left the history while this terminal was taking no output`);
    }
    this.#pieces = this.#options.terminal.model.restore(bounds);
    this.#state = "live";
    this.#options.onLive();
    return isFirst ? this.#next() : { type: "repaint" };
  }

  #follow(): Output | undefined {
    if (!this.#picture) {
      this.#picture = new LivePicture(this.#options.terminal, this.#size, () => this.#send());
      if (this.#sentRows !== undefined) return { type: "repaint" };
    }
    if (this.#exit && this.#picture.isFinal) return this.#finish();
    if (!this.#exit && !this.#picture.isDue) return undefined;
    this.#pieces = this.#picture.take(this.#takeMissed(), this.#exit !== undefined).values();
    return this.#next();
  }

  #finish(): Output | undefined {
    if (!this.#exit) return undefined;
    this.#state = "finished";
    this.#stopPictures();
    return this.#exit;
  }

  /** The history that the terminal lacks, which the caller has to send. */
  #takeMissed(): MissedHistory {
    const { terminal: { model }, start } = this.#options;
    const since = this.#sentRows;
    this.#sentRows = this.#scrolled;
    if (since === undefined) return { bounds: start, lostRows: 0 };
    const lostRows =
      model.use(({ scrolled, historyRows, droppedLines }) =>
        droppedLines > 0 ? scrolled - historyRows - since : 0
      ) ?? 0;
    return { bounds: { since }, lostRows };
  }

  get #scrolled(): number {
    return this.#options.terminal.model.scrolled;
  }

  #stopPictures(): void {
    this.#picture?.[Symbol.dispose]();
    this.#picture = undefined;
  }

  #releaseApp(): void {
    this.#backlog?.resolve();
    this.#backlog = undefined;
  }
}
