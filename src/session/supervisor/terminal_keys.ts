import { completeEscape, PASTE_START, withoutKeyProtocols } from "../../keys/encode.ts";
import { OpenInput } from "../../keys/open_input.ts";
import type { TerminalChange } from "../../screen/subscriptions.ts";
import type { Terminal } from "../../terminal/terminal.ts";

/** What the app gets from one attached terminal: its typing, and news of its coming and going. */
export class TerminalKeys {
  #terminal: Terminal;
  /** What the terminal has begun to send and not finished. */
  #open = new OpenInput();
  #isPresent = false;
  /** Whether it lost the lead within a paste, whose rest must not reach the app as keys. */
  #isPasteCut = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Resolves when the console has taken the input, of which `text` is the decoded form. */
  type(text: string, bytes: Uint8Array): Promise<void> {
    if (this.#isPasteCut) {
      this.#open.observe(PASTE_START);
      this.#terminal.input.offer(PASTE_START);
      this.#isPasteCut = false;
    }
    this.#open.observe(text);
    const endsInEscape = text.slice(-2).includes("\x1b");
    const modes = endsInEscape ? this.#terminal.model.modes : undefined;
    // As a key record: had the terminal used the app's key protocol, it would not have sent ESC.
    const plain = modes && withoutKeyProtocols(modes);
    return this.#terminal.input.offer(plain ? completeEscape(text, plain) : bytes);
  }

  /** For a terminal that has taken the lead or has woken. */
  arrive(): void {
    this.#isPresent = true;
    this.#report("attached");
  }

  /** For a terminal that has stopped reading, and may still be typing. */
  freeze(): void {
    if (this.#isPresent) this.#report("gone");
    this.#isPresent = false;
  }

  /** For a terminal that has lost the lead, or has gone. */
  leave(): void {
    this.#isPasteCut ||= this.#open.isPasting;
    // First, or all that follows would be part of a paste that it has left open.
    const closing = this.#open.close(this.#terminal.model.modes);
    if (closing) this.#terminal.input.offer(closing);
    this.#open = new OpenInput();
    this.freeze();
  }

  /** For a terminal that will never send the rest of a paste. */
  forgetPaste(): void {
    this.#isPasteCut = false;
  }

  /** Takes the terminal's replies to dure's own queries. The model must be ready. */
  describe(replies: readonly string[]): void {
    const { model } = this.#terminal;
    const before = model.reportsOf("attached");
    model.use((screen) => screen.setTerminal(replies));
    if (this.#isPresent && model.reportsOf("attached") !== before) this.#report("attached");
  }

  #report(change: TerminalChange): void {
    const reports = this.#terminal.model.reportsOf(change);
    if (reports && !this.#open.isPasting) this.#terminal.input.answer(reports);
  }
}
