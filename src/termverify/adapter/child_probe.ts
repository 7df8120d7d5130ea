import { type Clock, LATE, systemClock, within } from "../../ports/clock.ts";
import type { GeometryProbe } from "../../ports/geometry.ts";
import type { Pseudoconsole, PseudoconsoleBinding } from "../../ports/pseudoconsole.ts";
import { onAbort } from "../../support/abort.ts";
import { DureError } from "../../support/errors.ts";
import { formatSize, type Size } from "../../support/size.ts";
import { ScreenModel } from "../../terminal/screen_model.ts";
import { Terminal } from "../../terminal/terminal.ts";
import { SIDE_VALUES } from "./size_status.ts";

const PROBE_TIMEOUT_MS = 30_000;
/** The model only answers the console host's queries, so it need not have the size under test. */
const UNSEEN = { size: { columns: 2, rows: 1 }, scrollback: 0 };

interface Measurement {
  readonly size: Promise<Size>;
  readonly abandon: () => void;
  /** Callers that still want the answer. */
  interested: number;
}

/** Measures each size once, by starting a child that exits with `sizeAsStatus`. */
export class ChildProbe implements GeometryProbe {
  #binding: PseudoconsoleBinding;
  #command: readonly string[];
  #clock: Clock;
  #measurements = new Map<string, Measurement>();

  constructor(
    binding: PseudoconsoleBinding,
    command: readonly string[],
    clock: Clock = systemClock,
  ) {
    this.#binding = binding;
    this.#command = command;
    this.#clock = clock;
  }

  async measure(size: Size, signal: AbortSignal): Promise<Size> {
    const measurement = this.#measurements.get(formatSize(size)) ?? this.#begin(size);
    measurement.interested++;
    using _abort = onAbort(signal, () => {
      if (--measurement.interested === 0) measurement.abandon();
    });
    return await measurement.size;
  }

  #begin(size: Size): Measurement {
    const key = formatSize(size);
    const app = this.#binding.spawn({ command: this.#command, size });
    const child = new Terminal({ app, model: new ScreenModel(UNSEEN), clock: this.#clock });
    // The answer is the status, so nobody waits for the console to go or minds if it will not.
    const close = () => void child.close().catch(() => {});
    // Only answers are kept: a probe that failed on a busy machine deserves another try.
    const abandon = () => {
      if (this.#measurements.get(key) === measurement) this.#measurements.delete(key);
      close();
    };
    const measurement = { size: this.#answerOf(app), abandon, interested: 0 };
    child.start();
    measurement.size.then(close, abandon);
    this.#measurements.set(key, measurement);
    return measurement;
  }

  async #answerOf(child: Pseudoconsole): Promise<Size> {
    const status = await within(this.#clock, PROBE_TIMEOUT_MS, child.exited);
    if (status === LATE) {
      throw new DureError(`the size probe did not answer in ${PROBE_TIMEOUT_MS / 1000} s`);
    }
    const columns = Math.floor(status.code / SIDE_VALUES);
    // An ordinary failure is a small number, and a crash has the top bit set.
    if (columns === 0 || columns >= SIDE_VALUES / 2) {
      throw new DureError(`the size probe failed with status 0x${status.code.toString(16)}`);
    }
    return { columns, rows: status.code % SIDE_VALUES };
  }
}
