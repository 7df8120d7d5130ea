// How a caller of exec waits.

import { onAbort } from "../../support/abort.ts";
import { BUSY_SHELL_MS } from "../../terminal/prompt_tracker.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { busyShell } from "./refusals.ts";

/** How long exec waits for a prompt to be drawn, for others' typing to stop, and for a command to end. */
export const PATIENCE_MS = { prompt: 60_000, typing: 10_000, running: BUSY_SHELL_MS };

/** What one caller sleeps on: the shell's changes, its own deadline and its withdrawal. */
export class Call {
  isLate = false;
  #signal: AbortSignal | undefined;
  #wake: (() => void) | undefined;

  constructor(terminal: Terminal, scope: DisposableStack, signal?: AbortSignal) {
    this.#signal = signal;
    const wake = () => this.wake();
    for (const events of [terminal.prompts.changes, terminal.exits, terminal.failures]) {
      scope.use(events.add(wake));
    }
    scope.use(onAbort(signal, wake));
  }

  /** Resolves when anything may have changed. */
  async next(): Promise<void> {
    this.throwIfWithdrawn();
    await new Promise<void>((resolve) => this.#wake = resolve);
    this.throwIfWithdrawn();
  }

  wake(): void {
    this.#wake?.();
  }

  timeOut(): void {
    this.isLate = true;
    this.wake();
  }

  throwIfWithdrawn(): void {
    this.#signal?.throwIfAborted();
  }
}

/** Waits for a shell to come to its prompt, for as long as what it is doing deserves. */
export class Patience {
  #terminal: Terminal;
  #call: Call;
  #since: number;

  constructor(terminal: Terminal, call: Call) {
    this.#terminal = terminal;
    this.#call = call;
    this.#since = terminal.clock.now();
  }

  /** @throws {DureError} When it has run out. */
  async wait(): Promise<void> {
    const { prompts, clock } = this.#terminal;
    const { phase } = prompts;
    const what = phase === "running" ? phase : phase === "prompt" ? "typing" : "prompt";
    const left = this.#since + PATIENCE_MS[what] - clock.now();
    if (left <= 0) throw busyShell(this.#terminal);
    using _timer = clock.after(left, () => this.#call.wake());
    prompts.confirm();
    await this.#call.next();
  }
}
