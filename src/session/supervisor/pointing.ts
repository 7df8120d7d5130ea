// Carries out a request that uses the mouse. Where a click goes is decided when its turn comes,
// on the screen that the inputs before it have led to.

import { type CellPosition, type Gesture, isReported, reportsOf } from "../../keys/mouse.ts";
import { sleep } from "../../ports/clock.ts";
import type { Screen } from "../../screen/screen.ts";
import { DureError } from "../../support/errors.ts";
import {
  isTyped,
  lengthOfInputs,
  type Pointing,
  type TerminalInput,
  type Typed,
} from "../../terminal/input.ts";
import { ScreenCopy } from "../../terminal/locate/screen_copy.ts";
import { TextSearch } from "../../terminal/locate/search.ts";
import {
  cellTarget,
  describeAmbiguity,
  type Target,
  textTarget,
} from "../../terminal/locate/target.ts";
import type { WaitOutcome } from "../../terminal/request.ts";
import type { Terminal } from "../../terminal/terminal.ts";

/** How long a target must stay in one place, so that no click lands on a half-drawn screen. */
export const AIM_MS = 100;
/** Time for the app to act on the move that comes before a click. */
export const HOVER_MS = 50;

const MIDDLE: Target = {
  description: "the middle of the screen",
  locate: ({ size }) => [{ column: size.columns >> 1, row: size.rows >> 1 }],
};

/** A request that ended before its last input. `awaited` follows "waiting for". */
export interface CutShort {
  readonly outcome: WaitOutcome;
  readonly awaited?: string;
}

interface Limits {
  /** The time that the request has left. */
  timeoutMs(): number | undefined;
  readonly signal: AbortSignal;
}

/**
 * Gives the app all inputs up to the last use of the mouse. The result is that one and the inputs
 * after it, which the caller gives together with its conditions.
 *
 * @throws {DureError} If a text to click on is in several places.
 */
export async function leadUpToLastPointing(
  terminal: Terminal,
  inputs: readonly (Typed | Pointing)[],
  limits: Limits,
): Promise<TerminalInput[] | CutShort> {
  let pending: TerminalInput[] = [];
  let typed = 0;
  let lastClick: Target | undefined;
  const give = async (inputs: TerminalInput[]): Promise<CutShort | undefined> => {
    const request = { inputs, timeoutMs: limits.timeoutMs(), signal: limits.signal };
    const outcome = await terminal.perform(request, (outcome) => outcome);
    if (outcome.kind === "met") return void (typed += lengthOfInputs(inputs));
    return cutShort(outcome, typed);
  };
  for (const input of inputs) {
    if (isTyped(input)) {
      pending.push(input);
      continue;
    }
    const [gesture, target]: [Gesture, Target] = "click" in input
      ? [{ kind: "click" }, await targetOf(input.click)]
      : [{ kind: "scroll", notches: input.scroll }, lastClick ?? MIDDLE];
    const cell = await give(pending) ?? await aim(terminal, gesture, target, limits, typed);
    if ("outcome" in cell) return cell;
    const [move, action] = reportsOf(gesture, [cell]);
    const failed = await give([{ mouse: move }]);
    if (failed) return failed;
    if (isReported({ kind: "hover" }, terminal.model.screen.modes)) {
      await sleep(terminal.clock, HOVER_MS);
    }
    pending = [{ mouse: action }];
    lastClick = cellTarget(cell);
  }
  return pending;
}

async function targetOf(place: string | CellPosition): Promise<Target> {
  if (typeof place !== "string") return cellTarget(place);
  return textTarget(await TextSearch.for({ text: place }));
}

/** Waits until the app listens to the mouse, and the target has come to rest. */
async function aim(
  terminal: Terminal,
  gesture: Gesture,
  target: Target,
  { timeoutMs, signal }: Limits,
  typed: number,
): Promise<CellPosition | CutShort> {
  const { readingClock: clock } = terminal;
  using timers = new DisposableStack();
  let seen: { place: string; since: number } | undefined;
  let awaited = target.description;
  const isAtRest = (screen: Screen, recheck: () => void): boolean => {
    const found = target.locate(ScreenCopy.of(screen));
    const listens = isReported(gesture, screen.modes);
    if (!listens || typeof found === "string") {
      awaited = listens
        ? target.description + (found && `. ${found}`)
        : "the app to ask for mouse reports";
      return (seen = undefined, false);
    }
    awaited = `${target.description} to stop moving`;
    const place = JSON.stringify(found);
    if (seen?.place === place) return clock.now() - seen.since >= AIM_MS;
    seen = { place, since: clock.now() };
    // A timer may fire a little early by the clock.
    timers.use(clock.after(AIM_MS + 2, recheck));
    return false;
  };
  const request = { until: [isAtRest], timeoutMs: timeoutMs(), signal };
  return await terminal.perform(request, (outcome) => {
    if (outcome.kind !== "met") return { ...cutShort(outcome, typed), awaited };
    const screen = ScreenCopy.of(terminal.model.screen);
    const cells = target.locate(screen);
    if (typeof cells === "string") throw new DureError(`The app took ${target.description} away`);
    if (cells.length === 1) return cells[0];
    const advice = "Nothing was clicked. Give more of the text, or a column and row";
    throw new DureError(describeAmbiguity(target, cells, screen, advice));
  });
}

function cutShort(outcome: WaitOutcome, typed: number): CutShort {
  return {
    outcome: outcome.kind === "timeout"
      ? { kind: "timeout", typed: typed + (outcome.typed ?? 0) }
      : { kind: "exited", tookInput: false },
  };
}
