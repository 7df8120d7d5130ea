import type { Clock } from "../../ports/clock.ts";
import { Listeners } from "../../support/listeners.ts";
import { ProtocolError, type WireFrame } from "../protocol/frames.ts";
import type { Link } from "./link.ts";
import { MIN_WINDOW_BYTES, SendWindow } from "./send_window.ts";
import { linkFrame, type ToFarEnd, type ToLocalEnd } from "./wire.ts";

/** Well within the smallest window, and rare enough that no key has to queue behind an `ack`. */
const ACK_BYTES = MIN_WINDOW_BYTES / 4;

/**
 * Messages over one link after another, each carried out once and in order. Both ends count the
 * messages, and keep each until the peer's count includes it. A new link starts from that count.
 */
export class ResumableChannel<In extends ToFarEnd | ToLocalEnd, Out extends ToFarEnd | ToLocalEnd> {
  /** Called when an acknowledgement arrives, and when a link begins or ends. */
  readonly changes: Listeners = new Listeners();
  #read: (frame: WireFrame) => In;
  #window: SendWindow;
  #link: Link | undefined;
  #kept: WireFrame[] = [];
  #keptBytes = 0;
  #acknowledged = 0;
  #received = 0;
  #bytesToAcknowledge = 0;

  constructor(clock: Clock, read: (frame: WireFrame) => In) {
    this.#read = read;
    this.#window = new SendWindow(clock);
  }

  get received(): number {
    return this.#received;
  }

  get isLinked(): boolean {
    return this.#link !== undefined;
  }

  /** How much the peer has yet to acknowledge. */
  get keptBytes(): number {
    return this.#keptBytes;
  }

  get hasRoom(): boolean {
    return this.#keptBytes < this.#window.bytes;
  }

  send(message: Out): void {
    const frame = linkFrame(message);
    this.#kept.push(frame);
    this.#keptBytes += frame.body.length;
    this.#link?.send(frame);
  }

  /** Dropped if there is no link, and lost if the link is. */
  sendKeys(text: string, isCut: boolean): void {
    this.#link?.send(linkFrame({ type: "keys", text, isCut }));
  }

  /** Tells the peer at once how much has arrived. */
  acknowledge(): void {
    this.#bytesToAcknowledge = 0;
    this.#link?.send(linkFrame({ type: "ack", received: this.#received }));
  }

  /** Undefined if `holds` does already. */
  until(holds: () => boolean): Promise<void> | undefined {
    if (holds()) return undefined;
    return new Promise((resolve) => {
      const listening = this.changes.add(() => {
        if (!holds()) return;
        listening[Symbol.dispose]();
        resolve();
      });
    });
  }

  /**
   * Goes on over `link` until that ends. One call at a time. Nothing is read while `handle` waits.
   *
   * @param peerReceived The peer's count when the link began.
   * @throws {ProtocolError}
   */
  async run(link: Link, peerReceived: number, handle: (message: In) => unknown): Promise<void> {
    this.#forget(peerReceived);
    this.#link = link;
    try {
      this.acknowledge();
      for (const frame of this.#kept) link.send(frame);
      this.changes.notify();
      for (let frame; (frame = await link.receive());) {
        const message = this.#read(frame);
        if (message.type === "ack") {
          this.#window.acknowledged(this.#forget(message.received));
          this.changes.notify();
          continue;
        }
        const isNumbered = message.type !== "keys";
        if (isNumbered) this.#received++;
        await handle(message);
        if (isNumbered) this.#bytesToAcknowledge += frame.body.length;
        if (this.#bytesToAcknowledge >= ACK_BYTES) this.acknowledge();
      }
    } finally {
      this.#link = undefined;
      this.changes.notify();
    }
  }

  /** Lets go of the messages that the peer has, and gives their size. */
  #forget(peerReceived: number): number {
    const count = peerReceived - this.#acknowledged;
    if (count < 0 || count > this.#kept.length) {
      throw new ProtocolError("The two ends disagree on what has been sent");
    }
    const bytes = this.#kept.splice(0, count).reduce((sum, { body }) => sum + body.length, 0);
    this.#acknowledged = peerReceived;
    this.#keptBytes -= bytes;
    return bytes;
  }
}
