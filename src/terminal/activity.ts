// What an app is doing, by its own status reports (OSC 7501) or its shell's prompt marks.

import type { Modes } from "../screen/frame.ts";
import type { ProgramStatus } from "../screen/program_status.ts";
import { Listeners } from "../support/listeners.ts";
import type { PromptTracker } from "./prompt_tracker.ts";
import type { ScreenModel } from "./screen_model.ts";

/** The activities that can be reported, and so waited for. */
export const KNOWN_ACTIVITIES = ["blocked", "working", "done", "error", "idle"] as const;
export const ACTIVITIES = [...KNOWN_ACTIVITIES, "unknown"] as const;

/** What a session is doing. `blocked` means that it needs the user. */
export type SessionActivity = typeof ACTIVITIES[number];

export interface ActivityState {
  readonly activity: SessionActivity;
  /** The app's own words for it. */
  readonly detail?: string;
  /** Whether all that is known is that a shell has shown its prompt. */
  readonly isPrompt?: boolean;
}

export interface ActivitySource {
  readonly model: ScreenModel;
  readonly prompts: PromptTracker;
  readonly hasExited: boolean;
  readonly exits: Listeners;
}

/** Follows an app from one activity to the next. */
export class ActivityTracker {
  /** Called for each new activity, which may be within a write. */
  readonly changes: Listeners<[state: ActivityState]> = new Listeners();
  #source: ActivitySource;
  #state: ActivityState = { activity: "unknown" };
  #count = 0;
  /** Reports that a terminal still holds, but that say nothing of the present. */
  #outdated = new WeakSet<ProgramStatus>();
  #wasAtPrompt = false;

  constructor(source: ActivitySource) {
    this.#source = source;
    const { model, prompts, exits } = source;
    for (const each of [model.statusReports, model.changes, prompts.changes, exits]) {
      each.add(() => this.#update());
    }
  }

  get state(): ActivityState {
    return this.#state;
  }

  /** How many times the activity has changed. A report that only repeats it does not count. */
  get count(): number {
    return this.#count;
  }

  #update(): void {
    const { model, prompts } = this.#source;
    const reports = model.use((screen) => screen.programStatus) ?? [];
    const isNewCommand = this.#wasAtPrompt && prompts.phase === "running";
    // A part that is done while work goes on must not pass for the result if the program then dies.
    const isAtWork = reports.some(({ state }) => state === "working" || state === "blocked");
    for (const report of reports) {
      if (isNewCommand || isAtWork && report.state === "done") this.#outdated.add(report);
    }
    this.#wasAtPrompt = prompts.phase === "prompt";

    const before = this.#state;
    const now = this.#state = this.#judge(reports.filter((each) => !this.#outdated.has(each)));
    // One question may follow another with no work between them.
    const isNextQuestion = now.activity === "blocked" && now.detail !== before.detail;
    if (now.activity === before.activity && !isNextQuestion) return;
    this.#count++;
    this.changes.notify(now);
  }

  #judge(reports: readonly ProgramStatus[]): ActivityState {
    const { model, prompts: { phase }, hasExited } = this.#source;
    const latest = (...states: SessionActivity[]) =>
      reports.findLast(({ state }) => states.includes(state));
    const report = hasExited
      ? latest("done", "error")
      : latest("blocked") ?? latest("working") ?? reports.at(-1);
    if (report) {
      return { activity: report.state, detail: report.message ?? report.title ?? report.kind };
    }
    if (hasExited || phase === "starting") return { activity: "unknown" };
    if (phase === "prompt") return { activity: "idle", isPrompt: true };
    // While a prompt is being drawn, the modes are the shell's own and say nothing.
    if (phase === "prompting") return this.#state;
    return { activity: isInteractive(model.modes) ? "unknown" : "working" };
  }
}

/** An editor or an agent runs as one long command, whether it is at work or waits for the user. */
function isInteractive(modes: Modes | undefined): boolean {
  return modes !== undefined &&
    (modes.alternateScreen || modes.bracketedPaste || modes.mouseTracking !== "none");
}
