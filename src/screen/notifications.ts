import { MAX_TITLE_LENGTH } from "./limits.ts";
import { decodeText } from "./program_status.ts";

/** An app's call for the user's attention. A bell has no text. */
export interface AppNotice {
  readonly title: string;
  readonly body: string;
}

/** Finds the notifications among OSC commands: 9, 777 and kitty's 99. Their texts are cut like titles. */
export class NoticeReader {
  /** The parts so far of a notification that kitty's protocol sends in several. */
  #partial = { id: "", title: "", body: "" };

  read(command: number, data: string): AppNotice | undefined {
    // OSC 9 with a number from 1 to 12 is one of ConEmu's commands.
    if (command === 9 && !/^(?:\d|1[012])(?:;|$)/.test(data)) return notice("", data);
    if (command === 99) return this.#readKitty(data);
    const [, title, body] = command === 777 && /^notify;([^;]*);?(.*)$/s.exec(data) || [];
    return title === undefined ? undefined : notice(title, body);
  }

  #readKitty(data: string): AppNotice | undefined {
    const [, metadata, payload] = /^([^;]*);?(.*)$/s.exec(data)!;
    const keys = Object.fromEntries(metadata.split(":").map((pair) => pair.split("=")));
    const { i: id = "", p: part = "title", d: isDone = "1", e: isEncoded } = keys;
    if (["?", "close", "alive"].includes(part)) return undefined;
    const parts = this.#partial.id === id ? this.#partial : { id, title: "", body: "" };
    const text = isEncoded === "1" ? decodeText(payload) : payload;
    const whole = notice(
      parts.title + (part === "title" ? text : ""),
      parts.body + (part === "body" ? text : ""),
    );
    this.#partial = isDone === "0" ? { id, ...whole } : { id, title: "", body: "" };
    return isDone === "0" ? undefined : whole;
  }
}

function notice(title: string, body: string): AppNotice {
  const cut = (text: string) => text.slice(0, MAX_TITLE_LENGTH).toWellFormed();
  return { title: cut(title), body: cut(body) };
}
