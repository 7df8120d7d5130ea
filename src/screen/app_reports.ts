import type { OscSubject } from "./mode_table.ts";
import { type ProgramStatus, StatusRecords } from "./program_status.ts";
import { osc } from "./sequences.ts";

/** A directory as the app names it. It is the app's claim, and may not exist. */
export interface ReportedDirectory {
  readonly path: string;
  /** The machine, where the report is a URL that names one. */
  readonly host?: string;
}

/** What a terminal shows on its tab or in the taskbar: OSC 9;4. */
export interface ReportedProgress {
  readonly state: "normal" | "error" | "indeterminate" | "paused";
  readonly percent: number;
}

const PROGRESS_STATES = [undefined, "normal", "error", "indeterminate", "paused"] as const;

/** What shells and programs have told the terminal about themselves. */
export class AppReports {
  progress: ReportedProgress | undefined;
  /** By the start of the command that reported each, since a terminal knows only some. Latest last. */
  #directories = new Map<string, string>();
  #status = new StatusRecords();
  /** The command of the last prompt mark, while that says that a shell is at its prompt. */
  #promptCommand: number | undefined;

  get directory(): ReportedDirectory | undefined {
    const [start, value] = [...this.#directories].at(-1) ?? [];
    if (value === undefined) return undefined;
    if (start === "7;") return directoryOfUrl(value);
    if (start === "9;9;") return { path: value.replace(/^"(.*)"$/, "$1") };
    return { path: start === "633;P;Cwd=" ? unescapeVsCode(value) : value };
  }

  get status(): ProgramStatus[] {
    return this.#status.all;
  }

  apply(subject: OscSubject, command: number, data: string): void {
    if (subject === "status") this.#status.apply(data);
    else if (subject === "progress") this.#setProgress(data);
    else if (subject === "prompt") {
      this.#promptCommand = data[0] === "A" || data[0] === "B" ? command : undefined;
      if (data[0] === "A") this.#status.endPrograms();
    } else if (subject === "directory") {
      const [, start, value] = /^(7;|9;9;|.*?=)(.*)$/s.exec(`${command};${data}`)!;
      this.#directories.delete(start);
      if (value !== "") this.#directories.set(start, value);
    }
  }

  clearStatus(): void {
    this.#status.clear();
  }

  /** Prompt marks are left out: they are restored with their rows. */
  replay(): string {
    const { progress } = this;
    return Array.from(this.#directories, ([start, value]) => osc(start + value)).join("") +
      (progress ? osc(`9;4;${PROGRESS_STATES.indexOf(progress.state)};${progress.percent}`) : "") +
      this.#status.replay();
  }

  undo(): string {
    return Array.from(this.#directories.keys(), osc).join("") +
      (this.progress ? osc("9;4;0;0") : "") + this.#status.undo() +
      // To the terminal's own shell, all of this was the output of one command.
      (this.#promptCommand ? osc(`${this.#promptCommand};C`) : "");
  }

  #setProgress(data: string): void {
    const [, number = 0, given = 0] = data.split(";").map(Number);
    if (!(number in PROGRESS_STATES) || !(Number.isInteger(given) && given >= 0)) return;
    const state = PROGRESS_STATES[number];
    // An error or a pause without a figure leaves the bar where it was.
    const percent = given === 0 && number > 1 ? this.progress?.percent ?? 0 : Math.min(given, 100);
    this.progress = state && { state, percent };
  }
}

/** Not parsed as a URL, since shells leave `#`, `?` and `%` in a path as they are. */
function directoryOfUrl(url: string): ReportedDirectory | undefined {
  const [, scheme, host, rest] = /^(file|kitty-shell-cwd):\/\/([^/]*)(\/.*)$/s.exec(url) ?? [];
  if (rest === undefined) return undefined;
  const decoded = scheme !== "file" ? rest : rest.replace(
    /(?:%[\da-f]{2})+/gi,
    (run) => new TextDecoder().decode(Uint8Array.fromHex(run.replaceAll("%", ""))),
  );
  const path = decoded.replace(/^\/(?=[a-z]:)/i, "");
  return host ? { path, host } : { path };
}

function unescapeVsCode(value: string): string {
  return value.replace(
    /\\(?:\\|x([\da-f]{2}))/gi,
    (_, hex) => hex ? String.fromCharCode(parseInt(hex, 16)) : "\\",
  );
}
