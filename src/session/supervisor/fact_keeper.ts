import type { Terminal } from "../../terminal/terminal.ts";
import type { SessionFacts } from "../protocol/facts.ts";
import { isShellName, programName, programRunBy } from "./foreground.ts";
import type { SessionParts } from "./session_parts.ts";
import { isThisMachine } from "./this_machine.ts";

/** The notice for a bell, which has no text of its own. */
export const BELL_NOTICE = "Bell";

/** Keeps what `list` shows of a session beyond its record. */
export class FactKeeper {
  #terminal: Terminal;
  #parts: Pick<SessionParts, "host" | "record" | "app">;
  #notice: string | undefined;
  #lastOutputAt: number;

  constructor(terminal: Terminal, parts: SessionParts) {
    this.#terminal = terminal;
    this.#parts = parts;
    this.#lastOutputAt = terminal.clock.now();
    terminal.output.add(() => this.#lastOutputAt = terminal.clock.now());
    terminal.model.notices.add(({ title, body }) => {
      // Apps often ring after a notification, and the text says more.
      this.#notice = [title, body].filter(Boolean).join(": ") || (this.#notice ?? BELL_NOTICE);
    });
  }

  get hasNotice(): boolean {
    return this.#notice !== undefined;
  }

  /** For when a person has shown that they are at the session. A link may be dead and look alive. */
  markSeen(): void {
    this.#notice = undefined;
  }

  read(): Omit<SessionFacts, "terminals"> {
    const { model, clock, activity: { state: { activity, detail } } } = this.#terminal;
    return {
      title: model.use((screen) => screen.title) || undefined,
      activity,
      detail,
      notice: this.#notice,
      idleSeconds: Math.floor((clock.now() - this.#lastOutputAt) / 1000),
      currentDirectory: this.#directory(),
      foreground: this.#foreground(),
    };
  }

  #directory(): string | undefined {
    const { path, host } = this.#terminal.model.use((screen) => screen.directory) ?? {};
    return isThisMachine(this.#parts.host, host) ? path : `${host}:${path}`;
  }

  #foreground(): string | undefined {
    const { isRunning, prompts } = this.#terminal;
    const { host, app: pseudoconsole, record: { app, command } } = this.#parts;
    if (!isRunning) return undefined;
    const name = programName(command[0]);
    // At a prompt, a shell's children are background jobs.
    if (!app || !isShellName(name) || prompts.phase === "prompt") return name;
    // The process table grows with the number of sessions, and `list` asks them all at once.
    return !pseudoconsole.isAlone?.() && programRunBy(app, host.processes.list()) || name;
  }
}
