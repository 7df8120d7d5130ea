// The user's terminal and standard streams, as the command at the far end sees them.

import type { Console, ConsoleInput, RawConsole } from "../../ports/console.ts";
import type { InputStream, OutputStream } from "../../ports/standard_streams.ts";
import { DureError } from "../../support/errors.ts";
import type { Size } from "../../support/size.ts";
import { piecesOf } from "../../terminal/strokes.ts";
import { readTypedLine } from "./line_input.ts";
import type { ResumableChannel } from "./resumable_channel.ts";
import {
  type LinkMessage,
  outOfPlace,
  TEXT_LENGTH,
  type TextMessage,
  type ToFarEnd,
  type ToLocalEnd,
} from "./wire.ts";

export type FarChannel = ResumableChannel<ToFarEnd, ToLocalEnd>;

/** Without a link, a command prints this much before it waits, so that a build goes on overnight. */
export const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

export class FarUser {
  readonly console: Console;
  readonly stdin: InputStream;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  #channel: FarChannel;
  #size: Size | undefined;
  #raw: FarRawConsole | undefined;
  #isRead = true;
  #hasPrinted = false;
  #flushes: (() => void)[] = [];

  constructor(channel: FarChannel, start: LinkMessage<"start">) {
    this.#channel = channel;
    this.#size = start.size;
    this.console = {
      isInteractive: () => start.isInteractive,
      size: () => this.#size!,
      processIds: () => [],
      within: start.within,
      takeOver: () => this.#takeOver(),
    };
    this.stdin = {
      read: inputReader(start.input),
      readLine: start.isInteractive ? () => readTypedLine(this.console) : undefined,
    };
    this.stdout = this.#output("stdout", start);
    this.stderr = this.#output("stderr", start);
  }

  /** Whether the command has taken the terminal over, and has no standard output to deliver. */
  get isOnlyOnTerminal(): boolean {
    return this.#raw !== undefined && !this.#hasPrinted;
  }

  handle(message: ToFarEnd): void {
    switch (message.type) {
      case "keys":
        return this.#raw?.push({ text: message.text, isCut: message.isCut });
      case "resize":
        this.#size = message.size;
        return this.#raw?.push({ resized: true });
      case "unread":
        return void (this.#isRead = false);
      case "flushed":
        return this.#flushes.shift()?.();
      default:
        throw outOfPlace(message);
    }
  }

  #takeOver(): RawConsole {
    if (this.#raw?.isTaken) throw new DureError("This console is already attached to a session");
    return this.#raw = new FarRawConsole(this.#channel);
  }

  #output(type: "stdout" | "stderr", { isTerminal, noColor }: LinkMessage<"start">): OutputStream {
    const channel = this.#channel;
    const isRead = () => type === "stderr" || this.#isRead;
    const hasRoom = () =>
      channel.isLinked ? channel.hasRoom : channel.keptBytes < MAX_BACKLOG_BYTES;
    return {
      noColor,
      isTerminal: () => isTerminal[type],
      columns: () => this.#size!.columns,
      write: (text) => {
        this.#hasPrinted ||= type === "stdout";
        if (isRead()) sendText(channel, { type, text });
        return isRead();
      },
      room: () => channel.until(hasRoom),
      delivered: async () => {
        channel.send({ type: "flush" });
        await new Promise<void>((resolve) => this.#flushes.push(resolve));
        return isRead();
      },
    };
  }
}

class FarRawConsole implements RawConsole {
  #channel: FarChannel;
  #inputs: ConsoleInput[] = [];
  #onInput: (() => void) | undefined;
  #isLinked = true;
  /** Absent once released. */
  #following: Disposable | undefined;

  constructor(channel: FarChannel) {
    this.#channel = channel;
    this.#following = channel.changes.add(() => this.#followLink());
    channel.send({ type: "takeOver" });
    this.#followLink();
  }

  get isTaken(): boolean {
    return this.#following !== undefined;
  }

  push(input: Partial<ConsoleInput>): void {
    if (!this.isTaken) return;
    this.#inputs.push({ text: "", resized: false, isCut: false, ...input });
    this.#onInput?.();
  }

  async read(): Promise<ConsoleInput | null> {
    if (this.isTaken && this.#inputs.length === 0) {
      await new Promise<void>((resolve) => this.#onInput = resolve);
    }
    return this.isTaken ? this.#inputs.shift()! : null;
  }

  write(text: string): void {
    if (this.isTaken) sendText(this.#channel, { type: "screen", text });
  }

  room(): Promise<void> | undefined {
    return this.#channel.until(() => this.#channel.hasRoom);
  }

  release(): Promise<void> {
    if (this.isTaken) this.#channel.send({ type: "release" });
    this.#following?.[Symbol.dispose]();
    this.#following = undefined;
    this.#onInput?.();
    return Promise.resolve();
  }

  #followLink(): void {
    const { isLinked } = this.#channel;
    if (isLinked === this.#isLinked) return;
    this.#isLinked = isLinked;
    // As after a resize, whatever has the screen draws it again: the local end has used it meanwhile.
    this.push({ isLinked, resized: isLinked });
  }
}

function sendText(channel: FarChannel, { type, text }: TextMessage): void {
  for (const piece of piecesOf(text, TEXT_LENGTH)) channel.send({ type, text: piece });
}

function inputReader(input: string | undefined): InputStream["read"] {
  // The local end has already taken off one byte order mark, and the reader will take off another.
  const parts = input === undefined ? undefined : [new TextEncoder().encode(`\ufeff${input}`)];
  return () =>
    parts ? Promise.resolve(parts.pop() ?? null) : Promise.reject(
      new DureError("The dure on your side did not send its standard input\nUpgrade it"),
    );
}
