// What can be asked of a terminal, and what can come of it.

import type { TerminalInput } from "./input.ts";
import type { Typing } from "./input_queue.ts";
import type { Condition } from "./wait/monitors.ts";

/** Inputs to give to an app, and what to wait for then. */
export interface TerminalRequest extends Pick<Typing, "encode"> {
  readonly inputs?: readonly TerminalInput[];
  /** The first of these to hold ends the wait. With none, it ends when the inputs are written. */
  readonly until?: readonly Condition[];
  /** Whether what the screen shows already is old, as it always is after an input. */
  readonly onlyNew?: boolean;
  /** The condition must still hold once the screen has been still for this long. */
  readonly settleMs?: number;
  readonly timeoutMs?: number;
  /**
   * Has to hold as well. It is tried only between two pieces of output, and it alone then decides
   * whether the wait may end in the middle of a frame.
   */
  readonly gate?: () => boolean;
  /** Ends the request with the signal's reason. What has not been typed is not typed. */
  readonly signal?: AbortSignal;
}

/** How a request ended. None of these harms the app. */
export type WaitOutcome =
  /** `index` is that of the condition that held, and absent if there was none to wait for. */
  | { readonly kind: "met"; readonly index?: number }
  /** `typed` counts the characters that went out, and is present only if the inputs were cut short. */
  | { readonly kind: "timeout"; readonly typed?: number }
  /** The app ended, and that was not waited for. */
  | { readonly kind: "exited"; readonly tookInput: boolean };
