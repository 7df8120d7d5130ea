import { type Clock, systemClock } from "../../ports/clock.ts";
import type { ExitStatus, Launch } from "../../ports/pseudoconsole.ts";
import type { Query } from "../../screen/query.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Size } from "../../support/size.ts";
import { Deadline } from "./deadline.ts";
import { EpochLog } from "./epoch_log.ts";
import { detail, during, Failure, failureDuring, missingExitStatus } from "./failure.ts";
import { outputBudget, proveSize, refuseSize, type SizeChange } from "./geometry.ts";
import { type Condition, Goal } from "./goal.ts";
import { DEFAULT_MARKER_PREFIX, MarkerScanner } from "./marker.ts";
import type { AdapterOptions } from "./options.ts";
import type { EpochOutput } from "./run_recorder.ts";
import { RunningApp } from "./running_app.ts";

/**
 * The live side of a run: the app, its screen and the deadline. Output is taken only while a step
 * waits, so the screen stands still between steps. Every method may throw a {@link Failure}.
 */
export class Terminal {
  #clock: Clock;
  /** Absent for an unmodified app. */
  #markers: MarkerScanner | undefined;
  #options: AdapterOptions;
  #deadline: Deadline;
  #closing = new AbortController();
  #closed: Promise<Failure | undefined> | undefined;
  #screen: Screen | undefined;
  #app: RunningApp | undefined;
  #startedAt = 0;
  #log: EpochLog | undefined;
  #queries: Query[] = [];
  #proving = false;
  #failure: Failure | undefined;
  #resume: (() => void) | undefined;

  constructor(options: AdapterOptions) {
    const { clock = systemClock, mode, markerPrefix = DEFAULT_MARKER_PREFIX } = options;
    this.#options = options;
    this.#clock = clock;
    this.#markers = mode === "unmodified" ? undefined : new MarkerScanner(markerPrefix);
    this.#deadline = new Deadline(clock, options.deadlineMs, this.#wake);
  }

  get screen(): Screen | undefined {
    return this.#screen;
  }

  /** Set once the app has ended. */
  get status(): ExitStatus | undefined {
    return this.#app?.status;
  }

  /** Whether the app has ended and all of its output is on the screen. */
  get over(): boolean {
    return this.status !== undefined && this.#app!.drained;
  }

  /** Makes a waiting step look again. */
  #wake = (): void => this.#resume?.();

  /** Fails the step that is waiting, or else the next one. */
  interrupt(failure: Failure): void {
    this.#failure ??= failure;
    this.#wake();
  }

  /** @param withMarker Whether the app, if it prints markers at all, owes this step one. */
  goal(until: Condition | undefined, withMarker: boolean): Goal {
    const markers = withMarker ? this.#markers : undefined;
    return new Goal(this.#screen!, { clock: this.#clock, wake: this.#wake, markers, until });
  }

  startDeadline(): void {
    this.#deadline.restart();
  }

  /** Refuses a size, or sets about proving it. No step ends before the proof is in. */
  prove(size: Size, change: SizeChange): void {
    const { geometry, record = true } = this.#options;
    refuseSize(size, change, record);
    if (!geometry) return;
    this.#proving = true;
    proveSize(geometry, size, change, this.#closing.signal).then(() => {
      this.#proving = false;
      this.#wake();
    }, (failure) => this.interrupt(failure));
  }

  async openScreen(size: Size): Promise<Screen> {
    const options = { size, scrollback: 0, onQuery: (query: Query) => this.#queries.push(query) };
    try {
      // Loaded only now, so that the probe runs meanwhile and other users of the library never pay.
      const screen = this.#options.createScreen?.(options) ??
        new (await import("../../screen/screen.ts")).Screen(options);
      const markers = this.#markers;
      if (markers) screen.onText((text) => markers.feed(text));
      return this.#screen = screen;
    } catch (cause) {
      throw failureDuring("normalizer", cause);
    }
  }

  spawn(launch: Omit<Launch, "command">): void {
    if (this.#failure) throw this.#failure;
    const { binding, command } = this.#options;
    this.#startedAt = this.#clock.now();
    const pseudoconsole = during("spawn", () => binding.spawn({ command, ...launch }));
    this.#app = new RunningApp(pseudoconsole, this.#wake);
  }

  /** {@link readUntil} waits for the write, so that an app which prints as it reads is drained. */
  write(text: string): void {
    void this.#app!.write(text);
  }

  async resize(size: Size): Promise<void> {
    this.prove(size, "resize");
    while (this.#proving) {
      if (this.#failure) throw this.#failure;
      if (this.#deadline.expired) throw this.#late(undefined);
      await this.#change();
    }
    this.#app!.resize(size);
    during("normalize", () => this.#screen!.resize(size));
  }

  /** Takes output until the goal is met or the app is {@link over}. */
  async readUntil(goal: Goal): Promise<void> {
    const app = this.#app!;
    const recorded = this.#options.record ?? true;
    const log = this.#log = new EpochLog(
      goal,
      recorded ? outputBudget(this.#screen!.size) : undefined,
    );
    goal.update();
    for (;;) {
      const failure = this.#failure ?? app.failure;
      if (failure) throw failure;
      if (goal.recheckWanted) goal.update();
      if (this.over && !this.#proving) return;
      if (this.#deadline.expired) {
        throw app.drained && !app.status ? missingExitStatus() : this.#late(goal);
      }
      const satisfied = goal.met && !app.writing;
      if (satisfied && !this.#proving) return;
      const output = satisfied ? undefined : app.takeOutput();
      if (output === undefined) {
        await this.#change();
      } else if (output !== "") {
        log.addOutput(output);
        this.#show(output, log);
        goal.update();
      }
    }
  }

  /** What the current epoch has gathered, if it has begun to read. */
  get findings(): EpochOutput | undefined {
    return this.#log?.findings;
  }

  endEpoch(): void {
    this.#log = undefined;
  }

  /** Ends the app, its tree and any probe. Gives the failure, if that cannot be done. */
  close(): Promise<Failure | undefined> {
    this.#deadline[Symbol.dispose]();
    this.#closing.abort();
    return this.#closed ??= this.#app?.close(this.#clock) ?? Promise.resolve(undefined);
  }

  #show(output: string, log: EpochLog): void {
    this.#options.onOutput?.(output, this.#clock.now() - this.#startedAt);
    try {
      this.#screen!.write(output);
    } catch (cause) {
      throw failureDuring("normalize", cause, { sequence: detail(output) });
    }
    if (output.includes(">")) this.#markers?.lookAt(this.#screen!);
    const asked = this.#queries.splice(0).filter(({ answer }) => answer !== undefined);
    if (asked.length > 0 && this.#app!.answer(asked.map(({ answer }) => answer).join(""))) {
      log.addAnswers(asked);
    }
  }

  #change(): Promise<void> {
    return new Promise((resolve) => this.#resume = resolve);
  }

  #late(goal: Goal | undefined): Failure {
    const { ms } = this.#deadline;
    const [step, awaited] = this.#app!.writing
      ? ["write", "the app to take its input"]
      : goal && !goal.met && !(this.#proving && this.over)
      ? ["read", goal.description]
      : ["probe", "the size probe"];
    return new Failure(`Timed out after ${ms} ms waiting for ${awaited}`, {
      "abort-deadline-ms": ms,
      // Silence is a read that never returned. Otherwise it was the epoch that went on too long.
      "bound": this.#log?.heardOutput ? "epoch" : "read",
      "during": step,
    });
  }
}
