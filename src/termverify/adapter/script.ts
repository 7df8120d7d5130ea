import { DureError } from "../../support/errors.ts";
import type { Input } from "./input.ts";
import type { RunOptions } from "./options.ts";
import type { Outcome } from "./run_recorder.ts";
import type { TerminalAdapter } from "./terminal_adapter.ts";

export type ScriptInput = Input | { readonly stop: true };

export type ScriptErrorCode =
  | "script-not-terminated"
  | "invalid-source"
  | "replay-redacted"
  | "replay-needs-markers"
  | "replay-unsupported-input"
  | "replay-not-terminated";

/** A script or a replay could not be carried through. Programs branch on `code`. */
export class ScriptError extends DureError {
  override name = "ScriptError";

  constructor(readonly code: ScriptErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
  }
}

export interface ScriptResult {
  readonly outcome: Outcome;
  /** How many inputs were carried out. Those after the end of the run are skipped. */
  readonly dispatched: number;
}

/**
 * Runs an adapter from start to end. The transcript is then the adapter's to give.
 *
 * @throws {ScriptError} If the inputs run out while the app runs. The app is then ended.
 */
export async function runScript(
  adapter: TerminalAdapter,
  start: RunOptions,
  inputs: readonly ScriptInput[],
): Promise<ScriptResult> {
  await using _owned = adapter;
  let { outcome } = await adapter.start(start);
  let dispatched = 0;
  while (!outcome && dispatched < inputs.length) {
    const input = inputs[dispatched++];
    ({ outcome } = await ("stop" in input ? adapter.stop() : adapter.send(input)));
  }
  if (outcome) return { outcome, dispatched };
  throw new ScriptError(
    "script-not-terminated",
    "The inputs ran out while the app was running\nEnd them with a stop, or with what quits the app",
  );
}
