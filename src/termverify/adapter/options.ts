import type { Clock } from "../../ports/clock.ts";
import type { GeometryProbe } from "../../ports/geometry.ts";
import type { Environment, PseudoconsoleBinding } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import type { ScreenOptions } from "../../screen/screen_options.ts";
import { UsageError } from "../../support/errors.ts";
import type { Condition } from "../../terminal/wait/monitors.ts";
import type { RunConfig, Subject } from "../transcript/record.ts";
import type { ConstraintPorts } from "./constraints.ts";
import { checkPositive } from "./input.ts";
import { checkMarkerPrefix } from "./marker.ts";

export interface AdapterOptions {
  /** The program and its arguments. No shell reads them. */
  readonly command: readonly string[];
  readonly binding: PseudoconsoleBinding;
  /** Whether the binding can work on this system. If not, the run is refused. */
  readonly hasTerminal?: () => boolean;
  /** The longest that one step may take, with its size probe, write and reads together. */
  readonly deadlineMs: number;
  /** The default refuses every constraint, and so every run. See `cooperationPorts`. */
  readonly constraints?: ConstraintPorts;
  /** Proves each size. Without it, only the sizes that are known not to work are refused. */
  readonly geometry?: GeometryProbe;
  /**
   * With `"marker"`, the default, each step ends when the app prints a readiness marker. With
   * `"unmodified"` it ends on its condition alone, and input follows the app's key modes.
   */
  readonly mode?: "marker" | "unmodified";
  /** The default is `<<termverify.ready:`. */
  readonly markerPrefix?: string;
  /** Set for the app, and not recorded. None may be one that a constraint delivers. */
  readonly variables?: Environment;
  /** With `false` there is no transcript, and none of a transcript's limits apply. */
  readonly record?: boolean;
  /** Gets the raw output piece by piece, with the milliseconds since the app was started. */
  readonly onOutput?: (text: string, elapsedMs: number) => void;
  readonly clock?: Clock;
  /** Replaces the screen model. Give the run's subject another normalizer id to match. */
  readonly createScreen?: (options: ScreenOptions) => Screen;
}

export interface RunOptions {
  /** The default is `runConfig()`. */
  readonly config?: RunConfig;
  /** Made of `a-z`, `0-9`, dot, underscore and hyphen. The default is `run`. */
  readonly runId?: string;
  /** The default is `describeSubject()`. */
  readonly subject?: Subject;
  /** What shows that the app has started. */
  readonly until?: Condition;
}

/** @throws {UsageError} */
export function checkOptions(
  { command, binding, deadlineMs, mode, markerPrefix }: AdapterOptions,
): void {
  const isWord = (word: unknown) => typeof word === "string" && word !== "";
  if (!Array.isArray(command) || command.length === 0 || !command.every(isWord)) {
    throw new UsageError(
      `${JSON.stringify(command)} is not a command\n` +
        "Give an array of the program and its arguments, none of them empty",
    );
  }
  if (typeof binding?.spawn !== "function") {
    throw new UsageError("The adapter has no binding\nPass one, or use createAdapter()");
  }
  checkPositive("deadline in milliseconds", deadlineMs);
  if (mode !== undefined && mode !== "marker" && mode !== "unmodified") {
    throw new UsageError(`${JSON.stringify(mode)} is not a mode\nUse "marker" or "unmodified"`);
  }
  if (markerPrefix !== undefined) checkMarkerPrefix(markerPrefix);
}
