/** What came of a scenario. Plain data: every report is made from this alone. */
import type { Frame } from "../../screen/frame.ts";
import type { DiffLine } from "./snapshot.ts";

export interface ScenarioResult {
  readonly name: string;
  readonly path: string;
  readonly durationMs: number;
  /** The start, as step 0, and then every step of the file. */
  readonly steps: readonly StepReport[];
  /** Absent if the scenario passed. */
  readonly failure?: ScenarioFailure;
  /** Why the scenario was not run, if it was not. */
  readonly skipped?: string;
  /** The paths of the snapshots that were written. */
  readonly updated: readonly string[];
}

export interface StepReport {
  readonly label: string;
  readonly status: "passed" | "failed" | "skipped";
  readonly durationMs: number;
  /** The screen after the step, as SVG, if pictures were asked for. */
  readonly picture?: string;
}

export interface ScenarioFailure {
  /** An index into `steps`. */
  readonly step: number;
  /** What was expected and what happened, then any next step, each on a line. */
  readonly message: string;
  /** Absent if the app never had a screen. */
  readonly frame?: Frame;
  /** If a snapshot differed. */
  readonly diff?: readonly DiffLine[];
  /** The same as two pictures of one size, after masks. They have styles if the snapshot has. */
  readonly snapshot?: { readonly expected: Frame; readonly actual: Frame };
}

export interface VerifyResult {
  readonly passed: boolean;
  /** In the order of their names, however they were run. */
  readonly scenarios: readonly ScenarioResult[];
  readonly durationMs: number;
  /** The JSON files in the folders that are no scenarios, and the links that lead nowhere. */
  readonly passedOver: readonly string[];
  /** The snapshot files that no scenario names, whether or not it ran. */
  readonly unusedSnapshots: readonly string[];
}
