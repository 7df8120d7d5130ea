import type { Screen } from "../../screen/screen.ts";
import { describeUntil } from "../../terminal/condition.ts";
import type { TerminalRequest, WaitOutcome } from "../../terminal/request.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { encodeFixedInput } from "./input.ts";
import { MarkerScanner } from "./marker.ts";

/** The last byte of a marker. */
const GREATER_THAN = 0x3e;

/**
 * Reads an app only while a step waits, so that the screen stands still between steps and each
 * piece of output belongs to one of them. With markers, a step also lasts until the app's next one.
 */
export class Epochs {
  #terminal: Terminal;
  #markers: MarkerScanner | undefined;
  #hold: Disposable | undefined;

  /**
   * Make it before the terminal starts.
   *
   * @param markerPrefix Absent for an unmodified app.
   */
  constructor(terminal: Terminal, screen: Screen, markerPrefix: string | undefined) {
    this.#terminal = terminal;
    this.#hold = terminal.hold();
    if (markerPrefix === undefined) return;
    const markers = this.#markers = new MarkerScanner(markerPrefix);
    let mayEndMarker = false;
    screen.onText((text) => markers.feed(text));
    terminal.output.add((chunk) => mayEndMarker = chunk.includes(GREATER_THAN));
    terminal.model.changes.add(() => mayEndMarker && markers.lookAt(screen));
  }

  /** @param withMarker Whether the app, if it prints markers at all, owes this step one. */
  async perform(request: TerminalRequest, withMarker: boolean): Promise<WaitOutcome> {
    const terminal = this.#terminal;
    const markers = withMarker ? this.#markers : undefined;
    let isMarked = markers?.take() ?? true;
    const step = {
      ...request,
      encode: this.#markers && encodeFixedInput,
      gate: () => markers ? isMarked ||= markers.take() : !terminal.frames.isOpen,
      awaitsMarker: markers !== undefined,
    };
    const release = () => {
      this.#hold?.[Symbol.dispose]();
      this.#hold = undefined;
    };
    // A surplus marker ends the step with nothing read, unless the input then has to wait for room.
    const isOwedNothing = markers !== undefined && isMarked && !request.until?.length;
    using _later = isOwedNothing ? terminal.clock.after(0, release) : void release();
    try {
      return await terminal.perform(step, (outcome) => {
        this.#hold ??= terminal.hold();
        return outcome;
      });
    } finally {
      this.#hold ??= terminal.hold();
    }
  }
}

/** A request, and whether {@link Epochs} has made it wait for a marker. */
export type EpochRequest = TerminalRequest & { readonly awaitsMarker?: boolean };

/** Words that follow "waiting for". */
export function describeEpoch({ until = [], awaitsMarker }: EpochRequest): string {
  const conditions = until.map((each) =>
    typeof each === "function" ? "the screen to match" : describeUntil(each)
  );
  return [awaitsMarker && "a readiness marker", conditions.join(" or ")].filter(Boolean)
    .join(" and ") || "nothing";
}
