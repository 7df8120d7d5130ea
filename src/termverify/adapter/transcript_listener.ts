import type { GeometryProbe } from "../../ports/geometry.ts";
import type { Size } from "../../support/size.ts";
import type { TerminalRequest, WaitOutcome } from "../../terminal/request.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { RunConfig, Transcript } from "../transcript/record.ts";
import { type ConstraintPorts, negotiate } from "./constraints.ts";
import { describeSubject } from "./defaults.ts";
import { EpochLog } from "./epoch_log.ts";
import { Failure, failureOf } from "./failure.ts";
import { proveSize, refuseSize, type SizeChange } from "./geometry.ts";
import { entryOf, textEntry } from "./input.ts";
import { forcedStop, RunRecorder } from "./run_recorder.ts";

export interface ListenerOptions {
  readonly runId: string;
  readonly config: RunConfig;
  /** They give the receipts. The run's owner has to deliver what those say. */
  readonly ports: ConstraintPorts;
  readonly geometry?: GeometryProbe;
  /** Whether the app prints markers, and so gets its input in the fixed encoding. */
  readonly isCooperative: boolean;
}

/**
 * Writes the transcript of a run that someone else drives, with one input a request. It takes no
 * part in the run, except to fail the terminal when something cannot be recorded.
 */
export class TranscriptListener {
  #options: ListenerOptions;
  #recorder: RunRecorder;
  #terminal: Terminal | undefined;
  #log: EpochLog | undefined;
  #proofs: Promise<void>[] = [];
  #closing = new AbortController();
  /** Whether the exit has ended an epoch, which then stays in the log to be recorded with it. */
  #hasEnded = false;
  /** Why the run cannot go on, and the app's status by then. */
  #failure: Parameters<RunRecorder["failed"]> | undefined;

  constructor(options: ListenerOptions) {
    const { runId, config } = options;
    this.#options = options;
    this.#recorder = new RunRecorder(runId, { config, subject: describeSubject() }, true);
  }

  get records(): Transcript {
    return this.#recorder.recorder.records;
  }

  serialize(): Uint8Array {
    return this.#recorder.recorder.serialize();
  }

  /**
   * Records the run's constraints. Call it before the app starts.
   *
   * @throws {Failure} If the run cannot be recorded.
   */
  open(): void {
    const { runId, config, ports } = this.#options;
    const accept = this.#recorder.applied.bind(this.#recorder);
    const agreed = negotiate({ runId, config, ports, hasTerminal: () => true, accept });
    if (!Array.isArray(agreed)) {
      throw new Failure(agreed.message, { constraint: agreed.constraint });
    }
    this.#prove(config.terminal, "spawn");
  }

  /** The model must be ready, and the terminal must have had no request. */
  listenTo(terminal: Terminal): void {
    this.#terminal = terminal;
    this.#recorder.capture(terminal.model.screen);
    let isFirst = true;
    // Ahead of the log's own listener, so that an input which is refused begins no epoch.
    terminal.requests.add((request) => {
      if (!isFirst && this.#isOpen) this.#recordInput(request);
      isFirst = false;
    });
    this.#log = new EpochLog(terminal, true);
    terminal.outcomes.add((request, outcome) => this.#isOpen && this.#endEpoch(request, outcome));
  }

  /** Takes note that the run has failed. The first cause is the one that is recorded. */
  fail(error: unknown): void {
    if (this.#recorder.outcome) return;
    this.#failure ??= [failureOf(error), this.#log?.epoch, this.#terminal?.status];
  }

  /**
   * Ends the transcript. Call it once the terminal has been closed.
   *
   * @throws {Failure} If that is where the run turns out to have failed.
   */
  async finish(): Promise<void> {
    const hadFailed = this.#failure !== undefined;
    if (hadFailed) this.#closing.abort();
    await Promise.all(this.#proofs);
    try {
      if (!this.#failure) this.#recordEnd(this.#terminal!, this.#log!);
    } catch (error) {
      this.fail(error);
    }
    if (!this.#failure) return;
    this.#recorder.failed(...this.#failure);
    if (!hadFailed) throw this.#failure[0];
  }

  get #isOpen(): boolean {
    return !this.#failure && !this.#hasEnded;
  }

  #recordInput({ inputs: [input] = [] }: TerminalRequest): void {
    const { time } = this.#recorder;
    const { modes } = this.#terminal!.model.screen;
    const fixed = this.#options.isCooperative;
    this.#recorder.input(input ? entryOf(input, { time, modes, fixed }) : textEntry("", time));
    if (input && "resize" in input) this.#prove(input.resize, "resize");
  }

  #endEpoch({ timeoutMs }: TerminalRequest, outcome: WaitOutcome): void {
    const [terminal, log] = [this.#terminal!, this.#log!];
    if (outcome.kind === "timeout") {
      return this.fail(log.late(timeoutMs!, outcome.typed === undefined ? "read" : "write"));
    }
    this.#hasEnded = terminal.hasExited;
    if (this.#hasEnded) return;
    this.#recorder.capture(terminal.model.screen);
    this.#recorder.ready(log.epoch!);
    log.endEpoch();
  }

  #recordEnd(terminal: Terminal, log: EpochLog): void {
    if (!this.#hasEnded) this.#recorder.stop();
    this.#recorder.capture(terminal.model.screen);
    this.#recorder.finished(this.#hasEnded ? log.epoch! : forcedStop(log.output), terminal.status);
  }

  /** A proof costs a process start, so the run goes on beside it. */
  #prove({ columns, rows }: Size, change: SizeChange): void {
    const { geometry } = this.#options;
    refuseSize({ columns, rows }, change, true);
    if (!geometry) return;
    const proof = proveSize(geometry, { columns, rows }, change, this.#closing.signal);
    this.#proofs.push(proof.catch((failure) => {
      // A terminal that is still running takes the failure to whoever drives it.
      if (this.#terminal?.isRunning) this.#terminal.fail(failure);
      this.fail(failure);
    }));
  }
}
