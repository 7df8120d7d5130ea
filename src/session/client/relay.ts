import { sizeOf } from "../../console/console_checks.ts";
import { readTerminal } from "../../console/terminal_input.ts";
import { TerminalOutput } from "../../console/terminal_output.ts";
import type { Chord } from "../../keys/chord.ts";
import type { Piece } from "../../keys/input_scanner.ts";
import { type Clock, sleep, within } from "../../ports/clock.ts";
import type { Console, RawConsole } from "../../ports/console.ts";
import { setMode } from "../../screen/sequences.ts";
import { messageOf } from "../../support/errors.ts";
import { sameSize, type Size } from "../../support/size.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { TerminalProbe } from "./terminal_probe.ts";

/** Why a terminal stopped showing a session. */
export type Ending =
  /** `wasSeen` says that the last output is known to have reached the terminal. */
  | { readonly kind: "exited"; readonly code: number; readonly wasSeen: boolean }
  | { readonly kind: "detached" | "displaced" }
  | { readonly kind: "lost"; readonly reason?: string };

export interface RelayOptions {
  readonly channel: ClientChannel;
  readonly console: Console;
  readonly clock: Clock;
  /** The size that the supervisor has been told. */
  readonly size: Size;
  readonly detachKey?: Chord;
  /** Whether the terminal's input is kept from the session. */
  readonly readOnly: boolean;
  /** Whether the session wants to know what the terminal says of itself. */
  readonly describes: boolean;
  /** Takes what cannot be shown while the app has the screen. */
  readonly onWarning: (text: string) => void;
}

/** Joins the user's console to a session until that ends, and however it ends gives it back usable. */
export async function relay(options: RelayOptions): Promise<Ending> {
  const raw = options.console.takeOver();
  let ending: Ending | undefined;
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
  #encoder = new TextEncoder();
  #size: Size;
  /** Set by whichever side ends it first. */
  #ending: Ending | undefined;
  #failure: { error: unknown } | undefined;

  constructor(raw: RawConsole, options: RelayOptions) {
    const { clock } = options;
    this.#raw = raw;
    this.#options = options;
    this.#size = options.size;
    this.#output = new TerminalOutput(raw, clock);
  }

  async run(): Promise<Ending> {
    const { channel, clock, detachKey, readOnly, describes } = this.#options;
    this.#output.makeRoom(this.#size.rows);
    using probe = this.#probe = readOnly ? undefined : new TerminalProbe({
      clock,
      write: (text) => this.#raw.write(text),
      onDescribed: describes ? (replies) => channel.send({ type: "describe", replies }) : undefined,
    });
    // A terminal may print the end of a query that it does not know.
    if (probe) this.#output.clear();
    // A change before the takeover raised no event.
    this.#checkSize();
    readTerminal(this.#raw, clock, detachKey, {
      onPiece: (piece) => this.#forward(piece),
      onResize: () => this.#checkSize(),
      onBurst: (isUnderway) => this.#askForKeyRecords(!isUnderway),
    }).catch((error) => this.#fail(error));

    let ending: Ending;
    try {
      ending = await this.#showOutput();
      ending = this.#ending ??= ending;
    } finally {
      this.#output.resetModes();
    }
    if (this.#failure) throw this.#failure.error;
    if (ending.kind === "exited" && probe) {
      return { ...ending, wasSeen: await probe.confirm(ending.code === 0) };
    }
    this.#output.startLine();
    await probe?.settle();
    return ending;
  }

  async #showOutput(): Promise<Ending> {
    const { channel, clock, onWarning } = this.#options;
    for (;;) {
      let message;
      try {
        message = channel.receiveNow();
      } catch (error) {
        message = { type: "failed", reason: messageOf(error) } as const;
      }
      while (message?.type !== "bytes" && !this.#ending && !this.#output.flush()) {
        channel.send({ type: "progress" });
        await sleep(clock, 0);
      }
      // A supervisor that dies in mid-frame is as lost as one that dies between two.
      message ??= await channel.receive().catch(() => null);
      switch (message?.type) {
        case "bytes":
          this.#output.add(message.bytes);
          break;
        case "repaint":
          this.#output.clear();
          break;
        case "warning":
          onWarning(message.text);
          break;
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

  #forward(piece: Piece): void {
    const { channel, readOnly } = this.#options;
    if (this.#probe?.take(piece) || this.#ending) return;
    if (piece.kind === "detach") this.#detach();
    else if (readOnly) return;
    else if (piece.kind === "reply") channel.send({ type: "reply", text: piece.text });
    else channel.send({ type: "bytes", bytes: this.#encoder.encode(piece.text) });
  }

  /** What was typed before the key still goes to the app, unless the supervisor has stopped. */
  async #detach(): Promise<void> {
    const { channel, clock } = this.#options;
    this.#ending = { kind: "detached" };
    await within(clock, PROMPT_MS, channel.flushed());
    await channel.close();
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
    this.#options.channel.close();
  }

  #checkSize(): void {
    const size = sizeOf(this.#options.console);
    if (sameSize(size, this.#size)) return;
    this.#size = size;
    this.#options.channel.send({ type: "resize", size });
  }
}
