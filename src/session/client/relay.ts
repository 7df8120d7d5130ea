import { sizeOf } from "../../console/console_checks.ts";
import { readTerminal } from "../../console/terminal_input.ts";
import { TerminalOutput } from "../../console/terminal_output.ts";
import type { HotKeys, Piece } from "../../keys/input_scanner.ts";
import { type Clock, sleep, within } from "../../ports/clock.ts";
import type { Console, RawConsole } from "../../ports/console.ts";
import { setMode } from "../../screen/sequences.ts";
import { messageOf } from "../../support/errors.ts";
import { sameSize, type Size } from "../../support/size.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import type { ToClient } from "../protocol/messages.ts";
import { ReadOnlyNotice } from "./read_only_notice.ts";
import { TerminalProbe } from "./terminal_probe.ts";

/** Why a terminal stopped showing a session. */
export type Ending =
  /** `wasSeen` says that the last output is known to have reached the terminal. */
  | { readonly kind: "exited"; readonly code: number; readonly wasSeen: boolean }
  | { readonly kind: "detached" | "displaced" }
  | { readonly kind: "lost"; readonly reason?: string };

/** The terminal is wanted for another session. */
export interface Switching {
  readonly kind: "switching";
  /** That session's address, unless the user is to choose. */
  readonly to?: string;
  /** Whether the channel is still open, and the supervisor keeps the terminal's place. */
  readonly isPaused: boolean;
}

export interface RelayOptions {
  readonly channel: ClientChannel;
  readonly console: Console;
  readonly clock: Clock;
  /** The size that the supervisor has been told. */
  readonly size: Size;
  readonly keys: HotKeys;
  /** Whether the terminal's input is kept from the session. */
  readonly readOnly: boolean;
  /** Whether the terminal already shows this session, which is about to repaint it. */
  readonly isReturning?: boolean;
  /** The supervisor's. */
  readonly protocolVersion: number;
  /** Takes what cannot be shown while the app has the screen. */
  readonly onWarning: (text: string) => void;
}

/** Joins the user's console to a session until that ends, and however it ends gives it back usable. */
export async function relay(options: RelayOptions): Promise<Ending | Switching> {
  const raw = options.console.takeOver();
  let ending: Ending | Switching | undefined;
  try {
    return ending = await new Relay(raw, options).run();
  } finally {
    await raw.release().catch((error) => {
      // Only a warning if the app has exited, since throwing would lose its status.
      if (ending && ending.kind !== "exited") throw error;
      options.onWarning(messageOf(error));
    });
  }
}

class Relay {
  #raw: RawConsole;
  #options: RelayOptions;
  #output: TerminalOutput;
  /** Absent while only watching, which asks the terminal nothing. */
  #probe: TerminalProbe | undefined;
  #notice: ReadOnlyNotice | undefined;
  #encoder = new TextEncoder();
  #size: Size;
  /** Set by whichever side ends it first. */
  #ending: Ending | Switching | undefined;
  /** Present from the wish to switch until the supervisor has paused. */
  #switch: { readonly to?: string; readonly deadline: Disposable } | undefined;
  #isAway = false;
  /** How many `away` messages the supervisor has yet to answer. */
  #pausesDue = 0;
  #stopWaitingForRoom: (() => void) | undefined;
  #failure: { error: unknown } | undefined;

  constructor(raw: RawConsole, options: RelayOptions) {
    const { clock } = options;
    this.#raw = raw;
    this.#options = options;
    this.#size = options.size;
    this.#output = new TerminalOutput(raw, clock);
  }

  async run(): Promise<Ending | Switching> {
    const { channel, clock, keys, readOnly, isReturning, protocolVersion } = this.#options;
    if (!isReturning) this.#output.makeRoom(this.#size.rows);
    using probe = this.#probe = readOnly ? undefined : new TerminalProbe({
      clock,
      write: (text) => this.#raw.write(text),
      onDescribed: protocolVersion > 100
        ? (replies) => channel.send({ type: "describe", replies })
        : undefined,
    });
    using notice = this.#notice = readOnly
      ? new ReadOnlyNotice(this.#output, clock, () => this.#sendSize())
      : undefined;
    // A terminal may print the end of a query that it does not know.
    if (probe) this.#output.clear();
    // A change before the takeover raised no event.
    this.#checkSize();
    notice?.show(this.#size);
    readTerminal(this.#raw, clock, keys, {
      onPiece: (piece) => this.#forward(piece),
      onResize: () => this.#checkSize(),
      onBurst: (isUnderway) => this.#askForKeyRecords(!isUnderway),
      onLink: (isUp) => isUp ? this.#comeBack() : this.#goAway(),
    }).catch((error) => this.#fail(error));

    let ending: Ending | Switching;
    try {
      ending = await this.#showOutput();
      ending = this.#ending ??= ending;
    } finally {
      this.#switch?.deadline[Symbol.dispose]();
      this.#output.resetModes();
    }
    if (this.#failure) throw this.#failure.error;
    if (ending.kind === "exited" && probe) {
      return { ...ending, wasSeen: await probe.confirm(ending.code === 0) };
    }
    // The next app must not get a reply that was meant for this one.
    if (ending.kind === "switching") await probe?.drain();
    else {
      this.#output.startLine();
      await probe?.settle();
    }
    return ending;
  }

  async #showOutput(): Promise<Ending | Switching> {
    for (;;) {
      const message = await this.#receive();
      switch (message?.type) {
        case "bytes":
          this.#output.add(message.bytes);
          break;
        case "repaint":
          // A watcher gets this only ahead of its last picture, which has to stay whole.
          this.#notice?.[Symbol.dispose]();
          this.#output.clear();
          break;
        case "warning":
          this.#options.onWarning(message.text);
          break;
        case "move":
          this.#beginSwitch(message.to);
          break;
        case "paused":
          if (--this.#pausesDue > 0 || !this.#switch) break;
          return { kind: "switching", to: this.#switch.to, isPaused: true };
        case "exited":
          return { kind: "exited", code: message.code, wasSeen: false };
        case "detached":
        case "displaced":
          return { kind: message.type };
        default:
          return { kind: "lost", reason: message?.type === "failed" ? message.reason : undefined };
      }
    }
  }

  /** The next message. Unless that is more output and is here already, what is held is written first. */
  async #receive(): Promise<ToClient | null> {
    const { channel, clock } = this.#options;
    let message: ToClient | undefined;
    try {
      message = channel.receiveNow();
    } catch (error) {
      message = { type: "failed", reason: messageOf(error) };
    }
    if (message?.type === "bytes") return message;
    while (!this.#ending && !this.#output.flush()) {
      channel.send({ type: "progress" });
      await sleep(clock, 0);
    }
    if (message) return message;
    if (!this.#ending) this.#notice?.redraw(this.#size);
    // While away, little more comes, and that may be the news of a takeover.
    for (let room; !this.#ending && !this.#isAway && (room = this.#raw.room?.());) {
      const { promise, resolve } = Promise.withResolvers<void>();
      room.then(this.#stopWaitingForRoom = resolve);
      await promise;
      channel.send({ type: "progress" });
    }
    // A supervisor that dies in mid-frame is as lost as one that dies between two.
    return await channel.receive().catch(() => null);
  }

  #forward(piece: Piece): void {
    const { channel } = this.#options;
    const { kind, text } = piece;
    if (this.#probe?.take(piece) || this.#ending) return;
    if (this.#canPause && (kind === "detach" || kind === "switch")) channel.send({ type: "seen" });
    if (kind === "detach") this.#leave({ kind: "detached" });
    else if (kind === "switch") this.#beginSwitch();
    else if (this.#notice) kind === "input" && this.#notice.show(this.#size);
    else if (kind === "reply") channel.send({ type: "reply", text });
    else if (!this.#switch) channel.send({ type: "bytes", bytes: this.#encoder.encode(text) });
  }

  /** What was typed before the key still goes to the app, unless the supervisor has stopped. */
  async #leave(ending: Ending | Switching): Promise<void> {
    const { channel, clock } = this.#options;
    this.#ending ??= ending;
    this.#stopWaitingForRoom?.();
    await within(clock, PROMPT_MS, channel.flushed());
    await channel.close();
  }

  get #canPause(): boolean {
    return this.#options.protocolVersion >= 102 && !this.#options.readOnly;
  }

  #beginSwitch(to?: string): void {
    if (this.#switch) return;
    const leave = () => this.#leave({ kind: "switching", to, isPaused: false });
    // A supervisor that hangs must not keep the user from their other sessions.
    this.#switch = { to, deadline: this.#options.clock.after(PROMPT_MS, leave) };
    if (this.#canPause) this.#pause();
    else leave();
  }

  #goAway(): void {
    if (this.#canPause) this.#pause();
  }

  #pause(): void {
    this.#isAway = true;
    this.#pausesDue++;
    this.#options.channel.send({ type: "away" });
    this.#stopWaitingForRoom?.();
  }

  /** The news of the lost link has been drawn over the session's screen. */
  #comeBack(): void {
    const { channel, readOnly } = this.#options;
    if (this.#switch) return;
    this.#isAway = false;
    this.#checkSize();
    if (this.#canPause) return void channel.send({ type: "back" });
    // An earlier supervisor cannot repaint, but a full-screen app does when its size changes.
    if (!readOnly) this.#sendSize({ ...this.#size, rows: Math.max(this.#size.rows - 1, 1) });
    this.#sendSize();
  }

  /**
   * An old console host spells each pasted character as key records, forty times its length, which
   * makes a paste ten times slower. Without them the app's own host makes the same keys of the text.
   */
  #askForKeyRecords(isWanted: boolean): void {
    if (this.#ending) return;
    try {
      this.#output.interject(setMode("?9001", isWanted));
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.#stopWaitingForRoom?.();
    this.#options.channel.close();
  }

  #checkSize(): void {
    const size = sizeOf(this.#options.console);
    if (!sameSize(size, this.#size)) this.#sendSize(this.#size = size);
  }

  /** A watcher gets a whole picture for it, even if the size is the same. */
  #sendSize(size = this.#size): void {
    this.#options.channel.send({ type: "resize", size });
  }
}
