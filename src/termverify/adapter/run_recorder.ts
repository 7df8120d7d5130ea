import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import type {
  CapabilityResult,
  Entry,
  Exit,
  InputKind,
  JsonObject,
  Notice,
  Observation,
  OutcomeKind,
  Payloads,
} from "../transcript/record.ts";
import { Recorder } from "../transcript/recorder.ts";
import { during, overLimit } from "./failure.ts";

/** How a run ended: its last record. */
export type Outcome = Entry<OutcomeKind>;

/** The part of an observation that comes from the screen. */
export type ScreenObservation = Pick<Observation, "state" | "ui" | "frame">;

/** What an epoch leaves to be recorded. */
export interface EpochOutput {
  readonly diagnostics: readonly Notice[];
  /** The raw output. */
  readonly output: string;
}

type FailureNotice = Omit<Notice, "details"> & { readonly details: JsonObject };

export function exitOf({ code, signal }: ExitStatus): Exit {
  return signal === undefined ? { kind: "code", value: code } : { kind: "signal", value: signal };
}

function snapshotOf(screen: Screen): ScreenObservation {
  const { columns, rows } = screen.size;
  const { column, row, visible } = screen.cursor;
  const mode = screen.modes.alternateScreen ? "alternate" : "normal";
  return {
    state: { terminal: { columns, rows } },
    ui: { regions: [], focus: null, mode, cursor: { column, row, visible } },
    frame: { columns, rows, lines: screen.lines() },
  };
}

/**
 * Turns what happens in a run into records. A run that is not recorded still has its opening
 * records checked, so that it accepts the same configs and receipts as one that is.
 */
export class RunRecorder {
  readonly recorder: Recorder;
  #time: number;
  #snapshot: ScreenObservation | undefined;

  constructor(runId: string, started: Payloads["run.started"], readonly recorded: boolean) {
    this.recorder = new Recorder(runId, structuredClone(started));
    this.#time = started.config.clock.initial_ms;
  }

  /** The run's manual time. */
  get time(): number {
    return this.#time;
  }

  applied(payload: CapabilityResult): void {
    this.#append({ kind: "capability.result", payload });
  }

  unsupported(payload: Payloads["run.unsupported"]): Outcome {
    const { constraint, message: reason } = payload;
    const outcome = { kind: "run.unsupported", payload } as const;
    this.#append(
      { kind: "capability.result", payload: { constraint, status: "unsupported", reason } },
      outcome,
    );
    return outcome;
  }

  /** @throws {Failure} If the input does not fit. */
  input(entry: Entry<InputKind>): void {
    if (this.recorded) this.#append(entry);
    this.#time = entry.payload.at_ms;
  }

  stop(): void {
    if (this.recorded) {
      this.recorder.appendClosing({ kind: "input.stop", payload: { at_ms: this.#time } });
    }
  }

  /** Notes how the screen looks, for the records that follow. */
  capture(screen: Screen): void {
    if (this.recorded) this.#snapshot = during("snapshot", () => snapshotOf(screen));
  }

  /** @throws {Failure} If the epoch does not fit. */
  ready(findings: EpochOutput): void {
    if (this.recorded) this.#append(...this.#diagnostics(findings), this.#observation(findings));
  }

  /** @throws {Failure} If the last epoch's output does not fit. */
  finished(findings: EpochOutput, exit: Exit): Outcome {
    const outcome = { kind: "run.finished", payload: { exit } } as const;
    if (!this.recorded) return outcome;
    const close = (observation: Entry) =>
      this.recorder.appendClosing(...this.#diagnostics(findings), observation, outcome);
    let overflow = close(this.#observation(findings, exit));
    // With no output the frame is the one recorded last, so a stop can do without it and never fails.
    if (overflow && findings.output === "") {
      overflow = close(this.#observation(findings, exit, false));
    }
    if (overflow) throw overLimit(overflow);
    return outcome;
  }

  /** @param exit Given if the app had already ended, which is then observed first. */
  failed(error: FailureNotice, findings?: EpochOutput, exit?: Exit): Outcome {
    const outcomeWith = (more = {}): Outcome => ({
      kind: "run.failed",
      payload: { error: { ...error, details: { ...error.details, ...more } } },
    });
    if (!this.recorded) return outcomeWith();
    const endings: Entry[][] = [];
    if (findings) {
      const diagnostics = this.#diagnostics(findings);
      if (exit) {
        const omitted = { "observation-frame": "omitted-budget" };
        endings.push(
          [...diagnostics, this.#observation(findings, exit), outcomeWith()],
          [...diagnostics, this.#observation(findings, exit, false), outcomeWith(omitted)],
        );
      }
      endings.push([...diagnostics, outcomeWith()]);
    }
    // The fullest ending that fits. The recorder has kept room for the last.
    endings.push([outcomeWith()]);
    return endings.find((ending) => !this.recorder.appendClosing(...ending))!.at(-1) as Outcome;
  }

  #diagnostics({ diagnostics }: EpochOutput): Entry[] {
    const at_ms = this.#time;
    return diagnostics.map((notice) => ({ kind: "diagnostic", payload: { at_ms, ...notice } }));
  }

  #observation({ output }: EpochOutput, exit?: Exit, withFrame = true): Entry {
    const { state, ui, frame } = this.#snapshot!;
    const events = output === "" ? [] : [{ type: "terminal.output", data: { chunk: output } }];
    const process = exit && { process: { state: "exited", exit } } as const;
    return {
      kind: "observation",
      payload: { at_ms: this.#time, state, events, ui, ...withFrame && { frame }, ...process },
    };
  }

  #append(...entries: Entry[]): void {
    const overflow = this.recorder.append(...entries);
    if (overflow) throw overLimit(overflow);
  }
}
