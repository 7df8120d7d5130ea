import { type Clock, LATE, within } from "../ports/clock.ts";
import type { InputState, Pseudoconsole } from "../ports/pseudoconsole.ts";
import { Listeners } from "../support/listeners.ts";
import { TerminalError } from "./terminal_error.ts";

/** With more than this waiting for the app, clients are asked to wait in turn. */
const HIGH_WATER_BYTES = 1024 * 1024;
/** An app that asks without end and reads no answer must not fill our memory with them. */
const MAX_UNREAD_ANSWER_BYTES = 64 * 1024;
/** How long the system may take to tell the state of the input. After that it is unknown. */
export const INPUT_STATE_MS = 5000;

/** Ctrl+C as a byte, a key record, a kitty key and a modifyOtherKeys key. */
// deno-lint-ignore no-control-regex
const INTERRUPT = /\x03|\x1b\[(67;\d*;3;1;|99;5[u:]|27;5;99~)/;

/** Whether `input` has Ctrl+C in it, in any encoding. */
export function pressesInterrupt(input: string): boolean {
  return INTERRUPT.test(input);
}

/** The app's input. A console that takes none must hold up nobody but the one who is typing. */
export class AppInput {
  /** Each input as it is queued. */
  readonly writes: Listeners<[bytes: Uint8Array]> = new Listeners();
  #app: Pseudoconsole;
  #clock: Clock;
  #onWrite: () => void;
  #encoder = new TextEncoder();
  #waitingBytes = 0;
  #answerBytes = 0;
  /** Present while one writer has the input to itself. */
  #reservation: { waiting: (() => void)[]; onInterrupt: () => void } | undefined;

  constructor(app: Pseudoconsole, clock: Clock, onWrite: () => void) {
    this.#app = app;
    this.#clock = clock;
    this.#onWrite = onWrite;
  }

  get isCongested(): boolean {
    return this.#waitingBytes > HIGH_WATER_BYTES;
  }

  /** Whether input is known to go to the console's own line editor, which needs no pauses. */
  get readsPlainLines(): boolean {
    return this.#app.readsPlainLines?.() ?? false;
  }

  get echoesTypeAhead(): boolean {
    return this.#app.echoesTypeAhead ?? false;
  }

  /** Undefined if the system cannot tell. */
  async state(): Promise<InputState | undefined> {
    const asked = Promise.try(() => this.#app.inputState?.()).catch(() => undefined);
    const state = await within(this.#clock, INPUT_STATE_MS, asked);
    return state === LATE ? undefined : state;
  }

  /** Whether the app may be at work on its input. False if the system cannot tell. */
  async isBusy(): Promise<boolean> {
    return await Promise.try(() => this.#app.isBusy?.()).catch(() => false) ?? false;
  }

  /**
   * Queues the input at once, and resolves when the console has taken it.
   *
   * @throws {TerminalError} If the console has closed.
   */
  async write(input: Uint8Array | string): Promise<void> {
    const bytes = this.#encode(input);
    this.#waitingBytes += bytes.length;
    this.#onWrite();
    this.writes.notify(bytes);
    try {
      await this.#app.write(bytes);
    } catch (cause) {
      throw new TerminalError("write", cause);
    } finally {
      this.#waitingBytes -= bytes.length;
    }
  }

  /** For keys and replies from outside: they wait out a reservation, and a failure is dropped. */
  offer(input: Uint8Array | string): Promise<void> {
    const bytes = this.#encode(input);
    if (this.#reservation && pressesInterrupt(new TextDecoder().decode(bytes))) this.interrupt();
    const send = () => this.write(bytes).catch(() => {});
    const reservation = this.#reservation;
    if (!reservation) return send();
    this.#waitingBytes += bytes.length;
    return new Promise((resolve) =>
      reservation.waiting.push(() => {
        this.#waitingBytes -= bytes.length;
        resolve(send());
      })
    );
  }

  /** Replies to a query. False if the app has left too many replies unread. */
  answer(reply: string): boolean {
    if (this.#answerBytes > MAX_UNREAD_ANSWER_BYTES) return false;
    this.#answerBytes += reply.length;
    this.offer(reply).then(() => this.#answerBytes -= reply.length);
    return true;
  }

  /**
   * Keeps what is offered out of a long text that is written in pieces, until disposed.
   *
   * @param onInterrupt Called for Ctrl+C. It must dispose of the reservation.
   */
  reserve(onInterrupt: () => void): Disposable {
    const reservation = { waiting: [] as (() => void)[], onInterrupt };
    this.#reservation = reservation;
    return {
      [Symbol.dispose]: () => {
        if (this.#reservation === reservation) this.#reservation = undefined;
        for (const send of reservation.waiting.splice(0)) send();
      },
    };
  }

  /** Stops the long text that is being written. False if there is none. */
  interrupt(): boolean {
    const reservation = this.#reservation;
    reservation?.onInterrupt();
    return reservation !== undefined;
  }

  #encode(input: Uint8Array | string): Uint8Array {
    return typeof input === "string" ? this.#encoder.encode(input) : input;
  }
}
