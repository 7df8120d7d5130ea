import type { Frame } from "../../screen/frame.ts";
import type { RestoreOptions } from "../../screen/screen_options.ts";
import { BLANK_SCREEN } from "../../console/terminal_output.ts";
import { CSI, ESC, osc, setMode } from "../../screen/sequences.ts";
import type { Size } from "../../support/size.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { FRAME_MS, gapLine, WindowPainter } from "./window_painter.ts";

/** The history that a terminal lacks. */
export interface MissedHistory {
  readonly bounds: RestoreOptions;
  /** How many rows of it are no longer kept. */
  readonly lostRows: number;
}

/** Draws a session on a terminal that shares it and does not lead. The model must be ready. */
export class LivePicture implements Disposable {
  #terminal: Terminal;
  #painter: WindowPainter;
  #onDue: () => void;
  #subscription: Disposable;
  /** Present while the last picture is too recent for another. */
  #rest: Disposable | undefined;
  #isStale = true;
  #isFinal = false;
  /** The last sequence that the terminal was sent for each setting. */
  #settings = new Map<string, string>();

  /** @param onDue Called when {@link isDue} may have become true, which can be within a write. */
  constructor(terminal: Terminal, size: Size, onDue: () => void) {
    this.#terminal = terminal;
    this.#painter = new WindowPainter(size);
    this.#onDue = onDue;
    this.#subscription = terminal.frames.changes.add(() => this.#invalidate());
  }

  get isDue(): boolean {
    return this.#isStale && !this.#rest && !this.#terminal.frames.isOpen;
  }

  /** Whether the last picture has been taken. */
  get isFinal(): boolean {
    return this.#isFinal;
  }

  resize(size: Size): void {
    this.#painter = new WindowPainter(size);
    this.#invalidate();
  }

  /**
   * The output that adds the missed history to the terminal's own, and shows the screen.
   *
   * @param isFinal Wraps the screen in place of cropping it, since the session may then be collected.
   */
  take({ bounds, lostRows }: MissedHistory, isFinal: boolean): Uint8Array[] {
    const { clock, model } = this.#terminal;
    [this.#isStale, this.#isFinal] = [false, isFinal];
    this.#rest ??= clock.after(FRAME_MS, () => {
      this.#rest = undefined;
      this.#onDue();
    });
    const encode = (text: string) => new TextEncoder().encode(text);
    return model.use((screen) => {
      const history = [
        ...lostRows > 0 ? [encode(`${gapLine(lostRows)}\r\n`)] : [],
        ...bounds.content === false ? [] : screen.historyPieces(bounds),
      ];
      if (isFinal) {
        const rows = [...screen.peek({ format: "ansi", join: true })].join("");
        return [encode(BLANK_SCREEN), ...history, encode(`${rows.replaceAll("\n", "\r\n")}\r\n`)];
      }
      const frame = screen.frame();
      const change = this.#changeSettings(frame);
      if (history.length === 0) return [encode(change + this.#painter.paint(frame, 0))];
      return [encode(change + BLANK_SCREEN), ...history, encode(this.#painter.paintBelow(frame))];
    }) ?? [];
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
    this.#rest?.[Symbol.dispose]();
  }

  #invalidate(): void {
    this.#isStale = true;
    if (this.isDue) this.#onDue();
  }

  /**
   * The key or the paste that takes the lead is sent before the terminal has the app's modes, so it
   * has to have these already. The mouse stays the terminal's own: a picture may be cropped.
   */
  #changeSettings({ modes, title }: Frame): string {
    const { applicationCursorKeys, applicationKeypad, bracketedPaste, win32Input } = modes;
    const change = (name: string, isUsed: unknown, sequence: string) => {
      // A terminal that does not know a sequence may misread it, so a default is not spelled out.
      const last = this.#settings.get(name) ?? (isUsed ? "" : sequence);
      this.#settings.set(name, sequence);
      return sequence === last ? "" : sequence;
    };
    return [
      change("cursor keys", applicationCursorKeys, setMode("?1", applicationCursorKeys)),
      change("keypad", applicationKeypad, ESC + (applicationKeypad ? "=" : ">")),
      change("paste", bracketedPaste, setMode("?2004", bracketedPaste)),
      change("key records", win32Input, setMode("?9001", win32Input)),
      change("kitty", modes.kittyFlags, `${CSI}=${modes.kittyFlags};1u`),
      change("other keys", modes.modifyOtherKeys, `${CSI}>4;${modes.modifyOtherKeys}m`),
      change("title", title, osc(`2;${title}`)),
    ].join("");
  }
}
