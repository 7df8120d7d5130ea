import { sleep } from "../../ports/clock.ts";
import type { Size } from "../../support/size.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { failureText } from "./failure_text.ts";
import { FRAME_MS, WindowPainter } from "./window_painter.ts";

/** The most history for one picture. A faster flood is shown with counted gaps, and is not slowed. */
export const MAX_ROWS_PER_FRAME = 1000;

/**
 * A client that only watches. It is sent pictures of the model and never the app's own bytes, so it
 * may have any size and any speed, and its terminal is asked nothing and put into no mode.
 */
export class WatchingTerminal implements Disposable {
  #channel: SupervisorChannel;
  #terminal: Terminal;
  #painter: WindowPainter;
  #subscription: Disposable;
  /** How many rows had scrolled off at the last picture. */
  #scrolled: number | undefined;
  #isStale = false;
  #painting: Promise<void> | undefined;
  #exitSent: Promise<unknown> | undefined;

  /** @param within The address of the session that the client runs in. */
  constructor(
    options: { channel: SupervisorChannel; terminal: Terminal; size: Size },
    readonly within?: string,
  ) {
    this.#channel = options.channel;
    this.#terminal = options.terminal;
    this.#painter = new WindowPainter(options.size);
    this.#subscription = options.terminal.frames.changes.add(() => this.#refresh());
    this.#refresh();
  }

  resize(size: Size): void {
    this.#painter = new WindowPainter(size);
    this.#refresh();
  }

  /** The status follows a whole picture, since the client may have drawn over the last one. */
  showExit(code: number): void {
    this.#exitSent = Promise.resolve(this.#painting).then(async () => {
      this.#channel.send({ type: "repaint" });
      this.#painter.forget();
      await this.#sendPicture().catch(() => {});
      await this.#channel.send({ type: "exited", code });
    });
  }

  /** Resolves once the status, if there is one, is on its way. */
  async flushed(): Promise<void> {
    await this.#exitSent;
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
    this.#isStale = false;
  }

  #refresh(): void {
    if (this.#exitSent) return;
    this.#isStale = true;
    // Without a model there is nothing to watch, and that must cost the session nothing.
    this.#painting ??= this.#paint().catch(async (error) => {
      await this.#channel.send({ type: "failed", reason: failureText(error) });
      await this.#channel.close();
    });
  }

  async #paint(): Promise<void> {
    while (this.#isStale) {
      await this.#sendPicture();
      await sleep(this.#terminal.clock, FRAME_MS);
    }
    this.#painting = undefined;
  }

  async #sendPicture(): Promise<void> {
    const picture = await this.#terminal.look(() => this.#picture());
    await this.#channel.send({ type: "bytes", bytes: new TextEncoder().encode(picture) });
  }

  #picture(): string {
    const { screen } = this.#terminal.model;
    const since = Math.max(this.#scrolled ?? 0, screen.scrolled - MAX_ROWS_PER_FRAME);
    const frame = screen.frame({ history: true, since });
    const first = Math.max(since, screen.scrolled - screen.historyRows);
    const skipped = first - (this.#scrolled ?? first);
    this.#isStale = false;
    this.#scrolled = screen.scrolled;
    return this.#painter.paint(frame, frame.history!.length > 0 ? skipped : 0);
  }
}
