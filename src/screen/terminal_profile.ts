// deno-lint-ignore-file no-control-regex
import { CELL_PIXELS } from "./grid/sixel.ts";
import { MODES } from "./mode_table.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND, paletteColor } from "./palette.ts";
import { replyKind } from "./query.ts";
import { CSI } from "./sequences.ts";

/** The kinds of reply that describe the terminal itself, apart from modes. */
const LASTING =
  /^(?:\w+-attributes|version|color-scheme|kitty-flags|window 6|color (?:1\d|4;1?\d?\d|4;2[0-5]\d))$/;

/** Longer than any such reply. */
const MAX_REPLY_LENGTH = 256;

/** What the last terminal said of itself, and otherwise the defaults of a Windows console. */
export class TerminalProfile {
  /** By kind. */
  #replies = new Map<string, string>();
  #hasAnsweredAll: boolean;

  /** @param replies All that a terminal gave to `TERMINAL_QUERIES`. */
  constructor(replies: readonly string[] = []) {
    for (const reply of replies) this.learn(reply);
    this.#hasAnsweredAll = this.#replies.has("primary-attributes");
  }

  get lacksKittyKeys(): boolean {
    return this.#hasAnsweredAll && !this.#replies.has("kitty-flags");
  }

  /** A cell's size in pixels. */
  get cell(): { readonly width: number; readonly height: number } {
    const [, height, width] = this.reply("window 6")?.match(/\d+/g)?.map(Number) ?? [];
    return height > 0 && width > 0 ? { width, height } : CELL_PIXELS;
  }

  /** The report of a dark or light scheme. For a terminal that has none, it goes by the background. */
  get colorScheme(): string {
    const channels = this.color("11").match(/(?<=[:/])[\da-f]/gi) ?? [];
    const [red, green, blue] = channels.map((digit) => parseInt(digit, 16));
    const isLight = 0.3 * red + 0.59 * green + 0.11 * blue >= 8;
    return this.reply("color-scheme") ?? `${CSI}?997;${isLight ? 2 : 1}n`;
  }

  /** Takes note of one complete input sequence, if it is a reply that will still hold later. */
  learn(reply: string): void {
    const kind = replyKind(reply);
    if (kind === undefined || reply.length > MAX_REPLY_LENGTH) return;
    const isLasting = kind.startsWith("mode ") ? MODES[kind.slice(5)] : LASTING.test(kind);
    if (isLasting) this.#replies.set(kind, reply);
  }

  reply(kind: string): string | undefined {
    return this.#replies.get(kind);
  }

  /** The colour of a slot such as `4;1` or `11`, as `rgb:r/g/b` or `#rrggbb`. */
  color(slot: string): string {
    const [, reported] = /;(rgb:[\da-f]{1,4}(?:\/[\da-f]{1,4}){2})[\x07\x1b]/i
      .exec(this.reply(`color ${slot}`) ?? "") ?? [];
    if (reported) return reported;
    if (slot.startsWith("4;")) return paletteColor(Number(slot.slice(2)));
    return slot === "11" || slot === "19" ? DEFAULT_BACKGROUND : DEFAULT_FOREGROUND;
  }

  /** Undefined if the terminal has not said. */
  knowsMode(mode: string): boolean | undefined {
    const reply = this.reply(`mode ${mode}`);
    // 0 is a mode that it does not know, and 4 one that cannot be set.
    return reply === undefined ? undefined : !/;[04]\$y$/.test(reply);
  }
}
