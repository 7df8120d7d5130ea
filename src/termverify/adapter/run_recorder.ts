import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import type {
  CapabilityResult,
  Entry,
  Exit,
  InputKind,
  Observation,
  OutcomeKind,
  Payloads,
} from "../transcript/record.ts";
import { Recorder } from "../transcript/recorder.ts";
import { portFailure } from "./constraints.ts";
import type { EpochOutput } from "./epoch_log.ts";
import { during, type Failure, missingExitStatus, overLimit } from "./failure.ts";

/** How a run ended: its last record. */
export type Outcome = Entry<OutcomeKind>;

/** The part of an observation that comes from the screen. */
export type ScreenObservation = Pick<Observation, "state" | "ui" | "frame">;

/** The last epoch of a run that was stopped. */
export function forcedStop(output = ""): EpochOutput {
  const message = "The app and its process tree were ended";
  return { diagnostics: [{ code: "forced-termination", message }], output };
}

function exitOf({ code, signal }: ExitStatus): Exit {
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
  #wasReady = false;
  #outcome: Outcome | undefined;
  #snapshot: ScreenObservation | undefined;

  constructor(runId: string, started: Payloads["run.started"], readonly recorded: boolean) {
    this.recorder = new Recorder(runId, structuredClone(started));
    this.#time = started.config.clock.initial_ms;
  }

  /** Set once the run is over. */
  get outcome(): Outcome | undefined {
    return this.#outcome;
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
    try {
      this.#append(
        { kind: "capability.result", payload: { constraint, status: "unsupported", reason } },
        outcome,
      );
    } catch (cause) {
      throw portFailure(constraint, cause);
    }
    return this.#outcome = outcome;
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
  ready(epoch: EpochOutput): void {
    if (this.recorded) this.#append(...this.#diagnostics(epoch), this.#observation(epoch));
    this.#wasReady = true;
  }

  /** @throws {Failure} If the last epoch's output does not fit, or there is no status. */
  finished(epoch: EpochOutput, status: ExitStatus | undefined): Outcome {
    if (!status) throw missingExitStatus();
    const exit = exitOf(status);
    const outcome = { kind: "run.finished", payload: { exit } } as const;
    if (!this.recorded) return this.#outcome = outcome;
    const close = (observation: Entry) =>
      this.recorder.appendClosing(...this.#diagnostics(epoch), observation, outcome);
    let overflow = close(this.#observation(epoch, exit));
    // With no output the frame is the one recorded last, so a stop can do without it and never fails.
    if (overflow && epoch.output === "") {
      overflow = close(this.#observation(epoch, exit, false));
    }
    if (overflow) throw overLimit(overflow);
    return this.#outcome = outcome;
  }

  /**
   * @param status Given if the app had ended before the failure.
   * @param isStuck Whether the terminal could not be closed afterwards.
   */
  failed(
    { message, details }: Failure,
    epoch?: EpochOutput,
    status?: ExitStatus,
    isStuck = false,
  ): Outcome {
    const code = this.#wasReady ? "adapter-runtime-failed" : "adapter-start-failed";
    // In these two cases an app that had already ended is most likely the explanation.
    const explains = "abort-deadline-ms" in details || details.during === "normalize";
    const exit = status && explains ? exitOf(status) : undefined;
    const closing = isStuck ? { close: "failed" } : undefined;
    const outcomeWith = (more = {}): Outcome => ({
      kind: "run.failed",
      payload: { error: { code, message, details: { ...details, ...closing, ...more } } },
    });
    if (!this.recorded) return this.#outcome = outcomeWith();
    const endings: Entry[][] = [];
    if (epoch) {
      const diagnostics = this.#diagnostics(epoch);
      if (exit) {
        const omitted = { "observation-frame": "omitted-budget" };
        endings.push(
          [...diagnostics, this.#observation(epoch, exit), outcomeWith()],
          [...diagnostics, this.#observation(epoch, exit, false), outcomeWith(omitted)],
        );
      }
      endings.push([...diagnostics, outcomeWith()]);
    }
    // The fullest ending that fits. The recorder has kept room for the last.
    endings.push([outcomeWith()]);
    const ending = endings.find((ending) => !this.recorder.appendClosing(...ending))!;
    return this.#outcome = ending.at(-1) as Outcome;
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
