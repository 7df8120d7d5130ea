import type { Modes } from "../../screen/frame.ts";
import type { RestoreOptions } from "../../screen/screen_options.ts";
import { BLANK_SCREEN } from "../../console/terminal_output.ts";
import { CSI, ESC, osc, setMode } from "../../screen/sequences.ts";
import type { Size } from "../../support/size.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { FRAME_MS, WindowPainter } from "./window_painter.ts";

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
  #settings = "";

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
  take(missed: RestoreOptions, isFinal: boolean): Uint8Array[] {
    const { clock, model } = this.#terminal;
    [this.#isStale, this.#isFinal] = [false, isFinal];
    this.#rest ??= clock.after(FRAME_MS, () => {
      this.#rest = undefined;
      this.#onDue();
    });
    const encode = (text: string) => new TextEncoder().encode(text);
    return model.use((screen) => {
      const history = missed.content === false ? [] : screen.historyPieces(missed);
      if (isFinal) {
        const rows = [...screen.peek({ format: "ansi", join: true })].join("");
        return [encode(BLANK_SCREEN), ...history, encode(`${rows.replaceAll("\n", "\r\n")}\r\n`)];
      }
      const frame = screen.frame();
      const settings = keyModes(frame.modes) + (frame.title && osc(`2;${frame.title}`));
      const change = settings === this.#settings ? "" : this.#settings = settings;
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
}

/**
 * The key or the paste that takes the lead is sent before the terminal has the app's modes, so it
 * has to have these already. The mouse stays the terminal's own: a picture may be cropped.
 */
function keyModes(modes: Modes): string {
  return setMode("?1", modes.applicationCursorKeys) + setMode("?2004", modes.bracketedPaste) +
    setMode("?9001", modes.win32Input) + ESC + (modes.applicationKeypad ? "=" : ">") +
    `${CSI}=${modes.kittyFlags};1u${CSI}>4;${modes.modifyOtherKeys}m`;
}
